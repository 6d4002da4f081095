"""Turns a Jupyter notebook into a page of a course."""
