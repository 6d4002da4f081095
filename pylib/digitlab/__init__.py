"""Neural networks that read digits, in plain numpy and written to be read."""
