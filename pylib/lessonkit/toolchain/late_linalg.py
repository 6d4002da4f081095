"""Takes the place of numpy.linalg._umath_linalg in the browser. numpy imports that at start; few lessons call it."""

from importlib import import_module


def __getattr__(name: str) -> object:
    if name.startswith("__"):  # tools look for these in every module
        raise AttributeError(name)
    return getattr(import_module("numpy.linalg._compiled._umath_linalg"), name)
