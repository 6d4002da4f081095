"""Integers give the values of this machine's numpy, whose default has 64 bits, or an error that says what to do."""

import pytest

OUTCOME = """
import contextvars
import numpy as np

def outcome(code):
    return contextvars.Context().run(evaluate, code)  # which ends an errstate

def evaluate(code):
    *statements, last = code.split("; ")
    names = {"np": np, "big": np.array([50_000, 7, -70_000]), "wrap": np.errstate(over="ignore")}
    try:
        exec("\\n".join(statements), names)
        return repr(np.asarray(eval(last, names)).tolist())
    except Exception as error:
        return f"{type(error).__name__}: {error}"
"""
AS_ON_A_DESKTOP = """
np.arange(100_000).sum()
sum(np.arange(100_000))
np.sum(list(range(100_000)))
np.arange(100_000).sum(dtype=int)
np.arange(100_000).cumsum()[-2:]
np.arange(200_000).reshape(-1, 2).sum(axis=0, keepdims=True)
np.arange(100_000, dtype=np.int32).sum()
np.arange(100_000, dtype=np.int32).sum(dtype=np.int32)
np.arange(100_000, dtype=np.uint32).cumsum()[-1]
np.full((3, 2), 50_000, np.int32).sum(axis=0) ** 2, np.array([5, 50_000], np.uint32).cumsum() ** 2
np.nansum(np.arange(100_000))
np.add.reduceat(np.arange(100_000), [0, 5])
np.full(17_000_000, 255, np.uint8).sum()
np.full(100_000, 30_000, np.int16).sum()
np.full(9_000_000, 255, np.uint8).sum() * 1000
np.prod(np.arange(1, 16))
np.prod(np.arange(1, 30))
np.prod([2**16] * 4 + [1])
np.cumprod(np.arange(1, 16, dtype=np.uint8))
np.trace(np.eye(3, dtype=int) * 2**30)
np.arange(46_300, 46_400) ** 2, np.arange(46_300, 46_400) * np.arange(46_300, 46_400)
np.arange(20) + (2**31 - 10), -np.arange(20) - (2**31 - 10)
np.arange(2**31 - 9, 2**31 + 9, dtype=np.int64).astype(int), np.arange(2.0**31 - 9, 2.0**31 + 9).astype(int)
np.arange(9, dtype=np.uint32) - np.uint32(5), np.arange(9, dtype=np.int32) * 2**29
big ** 2
big ** 3
2 ** np.arange(28, 40)
10 ** np.arange(25)
big * big
big * 100_000
big * big // big
big + (2**31 - 10)
-big - (2**31 - 10)
big * 10**10
big % 2**32
big & 0xFFFFFFFF
big // 10**10
big << 20
1 << np.arange(29, 35)
(big > 0) * 10**10
np.maximum(big, 10**10)
np.where(big > 0, big, 10**10)
np.square(big)
np.multiply(50_000, 50_000)
np.multiply([50_000], 50_000)
np.power(10, 12)
np.add(10**10, 1)
np.multiply(big, big, out=np.zeros(3, np.int64))
np.multiply(big, big, out=np.zeros(3))
np.lcm(big, 99_991)
np.lcm.reduce(np.arange(1, 30))
abs(np.array([-2**31])), -np.array([-2**31])
np.diff([-2**31 + 5, 2**31 - 5])
np.outer(big, big)
np.multiply.outer(big, big)
np.kron(big, big)
np.polyval([1, 0, 0], big)
big @ big
big.dot(big), np.dot(big, big), np.inner(big, big), np.vdot(big, big), np.vecdot(big, big)
np.dot([50_000], [50_000])
np.dot(big, 100_000)
big[:, None] @ big[None]
np.matvec(big[None], big), np.vecmat(big, big[:, None])
np.tensordot(big, big, 1)
np.einsum("i,i", big, big), np.einsum("i,i", big, big, optimize=True)
np.einsum("i->", np.arange(100_000))
np.convolve(big, big), np.correlate(big, big, "full")
np.linalg.matrix_power(np.array([[1, 1], [1, 0]]), 80)
big[0] * big[0], big[0] * 50_000, 50_000 * big[0], big[0] ** 2, 2 ** big[1] ** 2, big[0] << 20
big[0] + 2**31, big[2] % 2**32, big[2] & 0xFFFFFFFF, big[0] // 10**10, *divmod(big[2], 10**10)
np.uint8(200) * (big[0] * 1000)
np.argmax(big) + np.count_nonzero(big) * 2**30
np.array([3e9, -1.5]).astype(int)
np.array([2**40]).astype(int)
np.linspace(0, 1e10, 3, dtype=int)
np.array([2**32 - 1], np.uint32).astype(int)
np.array([2**32 - 1], np.uint).sum() + 1
big %= 10**9 + 7; big
big &= 0xFFFF; big
big //= 10**10; big
np.array([200], np.uint8) * 2
np.array([50_000], np.int32) ** 2
np.array([50_000], "int32") * np.int32(50_000)
big.astype(np.int32) * 100_000
np.array([2**31], np.uint32) * 3 + 1
np.array([2**40]).astype(np.int32)
np.array([50_000], np.int32) * 10**10
np.array([200], np.uint8) + 300
big ** -1
big[0] ** -1
wrap.__enter__(); np.arange(100_000).sum()
repr(big * big), repr(big.astype(np.int32)), repr(np.int32(3)), repr(np.int32), repr(np.arange(3).cumsum())
n = big * big // big % 3; [np.bincount(n), np.arange(3)[n], np.arange(3).take(n), np.repeat(n, n)[:3]][1:]
np.random.default_rng(5).integers(0, 2**40, 3), np.random.RandomState(5).permutation(3)
np.random.seed(3); np.random.randint(50_000, 100_000, 3) ** 2, np.random.choice(100_000, 3) ** 2
np.random.seed(3); repr(np.random.randint(10, size=3)), repr(np.random.randint(10)), repr(np.random.randint(2**40))
np.random.RandomState(3).randint(50_000, 100_000, 3, np.int32) ** 2, np.random.RandomState(3).randint(0, 2**40, 3)
np.random.default_rng(3).integers(50_000, 100_000, 3, int, True) ** 2
np.random.SeedSequence([2**40, 7]).generate_state(2)
a = np.eye(2, dtype=int); np.einsum("ii->i", a)[:] = 5; a
""".strip().split("\n")
REFUSED = """
big *= big; big
big **= 2; big
big += 10**10; big
big += np.array([2**40]); big
big[:] = big * big; big
np.multiply(big, big, big)
np.cumsum(np.arange(100_000), out=np.zeros(100_000, int))
np.dot(big[None], big, out=np.zeros(1, int))
np.add.at(big, [0, 0], 2**30); big
np.multiply.at(big, 0, 2**30); big
np.array(np.array([3e9]), dtype=int)
np.full(2, 3e9, dtype=int)
np.frombuffer(bytes([255] * 4), "<u4") * 3
""".strip().split("\n")


@pytest.fixture(scope="module", params=["ours", "without_simd"])
def python(request):
    return request.getfixturevalue(request.param)


def outcomes(python, cases):
    return dict(zip(cases, python.value(OUTCOME, f"[outcome(code) for code in {cases!r}]"), strict=True))


def kind_of_error(text):
    return text.partition(":")[0] if "Error:" in text else text


def test_the_values_of_a_desktop(python):
    names = {}
    exec(OUTCOME, names)
    found = outcomes(python, AS_ON_A_DESKTOP)
    wanted = {code: kind_of_error(names["outcome"](code)) for code in found}
    assert {code: text for code, text in found.items() if kind_of_error(text) != wanted[code]} == {}


def test_no_operation_turns_the_default_integer_into_one_that_wraps_round(ours):
    code = """
import numpy as np
a, small = np.arange(1, 4), np.arange(1, 4, dtype=np.int8)
operands = [(a,), (a, a), (a, 2), (2, a), (2, 2), (a, small), (a > 1, 2), (a.astype(np.int32), a), (a[0], 2), (a, 1, 2)]
ufuncs = [u for u in vars(np._core.umath).values() if isinstance(u, np.ufunc) and "l" * u.nin in "".join(u.types)]
calls = [(u, x) for u in ufuncs for x in operands if len(x) == u.nin and not u.signature] + [(np.matmul, (a, small))]
found = [(u.__name__, repr(x), np.asarray(u(*x)).dtype.char) for u, x in calls]
"""
    found = ours.value(code, "found")
    assert len(found) > 200
    assert [case for case in found if case[2] == "i"] == []


def test_a_result_that_has_to_fit_32_bits_is_an_error(python):
    found = outcomes(python, REFUSED)
    assert {code: text for code, text in found.items() if "dtype=np.int64" not in text} == {}


def test_code_that_says_so_wraps_round(python):
    cases = ["big * big", "big *= big; big", "[big[0] * big[0]]", "big[:] = big.astype('q') ** 2; big"]
    found = outcomes(python, [f"wrap.__enter__(); {code}" for code in cases])
    assert all(text.startswith(f"[{50_000**2 - 2**32}") for text in found.values()), found
