"""Exercises about data frames get the right verdicts. pandas and the runner run in the host's Python here."""

import pytest

from running import run_on_host

DATA = "import numpy as np, pandas as pd\nsales = pd.DataFrame({'shop': ['a', 'b', 'a'], 'sum': [0.1, None, 0.2]})"
TOTALS = "def totals(frame):\n    return "
FRAME = "pd.DataFrame({'shop': integers('n', 0, 2), 'sum': floats('n')})"
# Each is a solution with its fences, right answers, and wrong ones.
EXERCISES = {
    "inputs": (
        {"solution": TOTALS + "frame.groupby('shop')['sum'].sum()", "inputs": f"totals({FRAME})"},
        [TOTALS + "frame[::-1].groupby('shop').sum()['sum']"],
        [TOTALS + f"frame.groupby('shop')['sum'].{rest}" for rest in ("max()", "sum().values", "sum()[::-1]")]
        + [TOTALS + "frame.groupby('shop')['sum'].sum().reset_index(drop=True)", TOTALS + "frame"],
    ),
    "check": (
        {"solution": "twice = sales['sum'].dropna() * 2", "check": "assert np.allclose(twice, [0.2, 0.4])"},
        ["twice = 2 * sales.dropna()['sum']", "twice = (sales['sum'] / 0.5).dropna().to_numpy()"],
        ["twice = sales['sum'] * 2", "twice = sales.dropna()[['sum']] * 2"],
    ),
    "in place": (
        {"solution": "def filled():\n    return sales.fillna(0)", "inputs": "filled()"},
        ["def filled():\n    return sales.assign(sum=sales['sum'].fillna(0))"],
        ["sales.fillna(7, inplace=True)\ndef filled():\n    return sales", "def filled():\n    return sales"],
    ),
    "output": ({"solution": "sales.dropna()"}, ["sales[sales['sum'] > 0]"], ["sales", "sales.head(2)"]),
}


def request(op, code, **more):
    needs = [{"id": "data", "code": DATA}]
    return {"op": op, "needs": needs, "cell": {"id": "x", "code": code}, "seed": "a", **more}


@pytest.fixture(scope="module")
def verdicts():
    usual = {"starter": "", "check": "", "inputs": "", "cases": 10, "tolerance": None}
    sources = [usual | fences | {"written": [(0, len(fences["solution"]))]} for fences, _, _ in EXERCISES.values()]
    keys = [
        outcome.done["key"] for outcome in run_on_host([request("key", "", source=s, exact=False) for s in sources])
    ]
    pairs = zip(EXERCISES.values(), keys, strict=True)
    answers = {code: key for (_, right, wrong), key in pairs for code in [*right, *wrong]}
    outcomes = run_on_host([request("check", code, key=key) for code, key in answers.items()])
    return {code: outcome.verdict for code, outcome in zip(answers, outcomes, strict=True)}


@pytest.mark.parametrize("name", EXERCISES)
def test_verdicts(verdicts, name):
    _, right, wrong = EXERCISES[name]
    assert [verdicts[code] for code in [*right, *wrong]] == ["correct"] * len(right) + ["wrong"] * len(wrong)
