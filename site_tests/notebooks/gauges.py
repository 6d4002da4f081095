"""A module that lies beside a notebook."""


def to_inches(millimetres):
    return millimetres / 25.4
