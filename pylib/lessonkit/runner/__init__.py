"""Runs and grades lesson code: JSON in, events out. Standard library and numpy only, for it lives inside Pyodide."""
