"""A notebook page writes values as Jupyter does. IPython's own printer is the oracle."""

from collections import Counter, defaultdict, namedtuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.lib.pretty import pretty as ipython

from lessonkit.runner.pretty import pretty

KEYS = st.integers() | st.text("ab c", max_size=25)
VALUES = st.recursive(
    KEYS | st.floats() | st.none() | st.sets(st.integers()) | st.frozensets(st.text("xyz")),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(KEYS, inner),
    max_leaves=30,
)


class Plain:
    pass


class Sub(list):
    pass


@settings(derandomize=True, max_examples=200, deadline=None)
@given(VALUES)
def test_containers_break_where_ipython_breaks_them(value):
    assert pretty(value) == ipython(value)


@pytest.mark.parametrize(
    "value",
    [
        *(int, np.ndarray, Plain, Plain(), len, pretty, range(3), np.float64(6), (1,), (), set(), Sub([1, 2])),
        *([np.eye(2), np.eye(3)], (np.arange(40), 1), {"w": np.eye(2), "b": np.zeros(2)}, list(range(1_200))),
        *(Counter("abracadabra"), Counter(), defaultdict(list, a=[1]), namedtuple("Point", "x y")(1, 2)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_values(value):
    assert pretty(value) == ipython(value)


def test_a_list_that_holds_itself():
    loop = [1]
    loop.append(loop)
    assert pretty(loop) == "[1, [...]]"
