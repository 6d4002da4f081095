"""Numpy lessons that run, and are graded, in the learner's browser."""
