"""A script for %run."""

gravity = 9.81
print("Loaded as", __name__)
