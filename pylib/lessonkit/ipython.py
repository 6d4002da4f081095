"""What stands in for IPython's magics and display classes on a page that was made from a notebook."""

import contextlib
import glob
import html
import inspect
import io
import os
import re
import statistics
import sys
import time as clock
import timeit as timing
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from lessonkit.runner.display import display as _display
from lessonkit.runner.run import active

# IPython's %timeit takes seconds, and every cell below would wait for it.
RUN_SECONDS = 0.02
TIMEIT_SECONDS = 1.0


def _duration(seconds: float) -> str:
    unit, size = next(pair for pair in [("s", 1), ("ms", 1e-3), ("μs", 1e-6), ("ns", 0)] if seconds >= pair[1])
    return f"{float(f'{seconds / (size or 1e-9):.3g}'):g} {unit}"


@contextlib.contextmanager
def time() -> Iterator[None]:
    """%time. A browser has no CPU times."""
    start = clock.perf_counter()
    yield
    print(f"Wall time: {_duration(clock.perf_counter() - start)}")


class TimeitResult:
    def __init__(self, loops: int, all_runs: list[float]) -> None:
        self.loops, self.repeat, self.all_runs = loops, len(all_runs), all_runs
        self.timings = [seconds / loops for seconds in all_runs]
        self.best, self.worst = min(self.timings), max(self.timings)
        self.average, self.stdev = statistics.fmean(self.timings), statistics.pstdev(self.timings)

    def __str__(self) -> str:
        runs, loops = (f"{n:,} {word}{'s' * (n != 1)}" for n, word in [(self.repeat, "run"), (self.loops, "loop")])
        return (
            f"{_duration(self.average)} ± {_duration(self.stdev)} per loop (mean ± std. dev. of {runs}, {loops} each)"
        )

    def __repr__(self) -> str:
        return f"<TimeitResult : {self}>"


@contextlib.contextmanager
def _random_numbers_kept(names: dict[str, Any]) -> Iterator[None]:
    """The number of loops depends on the machine, and what later cells draw must not."""
    sources: list[tuple[Callable[[], Any], Callable[[Any], object]]] = []
    if random := sys.modules.get("random"):
        sources.append((random._inst.getstate, random._inst.setstate))
    if numpy_random := sys.modules.get("numpy.random"):
        generators = [value.bit_generator for value in names.values() if isinstance(value, numpy_random.Generator)]
        for bits in [numpy_random.get_bit_generator(), *generators]:
            sources.append((lambda of=bits: of.state, lambda state, of=bits: setattr(of, "state", state)))  # type: ignore[misc]
    states = [get() for get, _ in sources]
    yield
    for (_, put), state in zip(sources, states, strict=True):
        put(state)


def timeit(
    code: str, setup: str = "pass", number: int = 0, repeat: int = 0, quiet: bool = False, result: bool = False
) -> TimeitResult | None:
    """%timeit, with the caller's variables. Unless told otherwise it stops after about a second."""
    caller, run = sys._getframe(1), active()
    names = caller.f_globals | dict(caller.f_locals)
    timer, loops = timing.Timer(code, setup, globals=names), number or 1
    if run and run.output.muted and not (result or number):  # a cell below is being run, and nobody sees this
        number = repeat = 1
    with _random_numbers_kept(names):
        runs = [timer.timeit(loops)]
        while not number and runs[0] < RUN_SECONDS:
            loops *= 10
            runs = [timer.timeit(loops)]
        while len(runs) < (repeat or 7) and (repeat or sum(runs) + runs[0] < TIMEIT_SECONDS):
            runs.append(timer.timeit(loops))
    if not quiet:
        print(TimeitResult(loops, runs))
    return TimeitResult(loops, runs) if result else None


class CapturedIO:
    def __init__(self) -> None:
        self._out, self._err = io.StringIO(), io.StringIO()

    @property
    def stdout(self) -> str:
        return self._out.getvalue()

    @property
    def stderr(self) -> str:
        return self._err.getvalue()

    def show(self) -> None:
        sys.stdout.write(self.stdout)
        sys.stderr.write(self.stderr)

    __call__ = show


@contextlib.contextmanager
def capture(stdout: bool = True, stderr: bool = True) -> Iterator[CapturedIO]:
    """%%capture."""
    captured = CapturedIO()
    out, err = captured._out if stdout else sys.stdout, captured._err if stderr else sys.stderr
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        yield captured


def writefile(name: str, text: str, append: bool = False) -> None:
    """%%writefile."""
    print(("Appending to" if append else "Overwriting") if os.path.exists(name) else "Writing", name)
    with open(name, "a" if append else "w", encoding="utf-8") as file:
        file.write(text)
    sys.path_importer_cache.clear()  # so that a module can be imported at once
    if "" not in sys.path:
        sys.path.insert(0, "")


def run(name: str, *arguments: str) -> None:
    """%run: the script's variables become the caller's."""
    import runpy

    names, before = sys._getframe(1).f_globals, sys.argv[:]
    sys.argv[:] = [name, *arguments]
    try:
        found = runpy.run_path(name, run_name="__main__")
    finally:
        sys.argv[:] = before
    names.update({key: value for key, value in found.items() if not key.startswith("__")})


def _variables(names: dict[str, Any], types: tuple[str, ...]) -> dict[str, Any]:
    own = sorted(name for name in names if not name.startswith("_") and names[name] is not sys.modules[__name__])
    return {name: names[name] for name in own if not types or type(names[name]).__name__ in types}


def who(*types: str) -> None:
    """%who."""
    names = _variables(sys._getframe(1).f_globals, types)
    print("".join(f"{name}\t " for name in names) or "Interactive namespace is empty.")


def whos(*types: str) -> None:
    """%whos."""

    def summary(value: Any) -> str:
        if isinstance(value, list | tuple | dict):
            return f"n={len(value)}"
        if type(value).__name__ == "ndarray":
            shape = "x".join(map(str, value.shape))
            return f"{shape}: {value.size} elems, type `{value.dtype}`, {value.nbytes} bytes"
        text = value.__name__ if isinstance(value, ModuleType) else str(value).replace("\n", "\\n")
        return text if len(text) < 50 else f"{text[:25]}<...>{text[-25:]}"

    names = _variables(sys._getframe(1).f_globals, types)
    rows = [("Variable", "Type", "Data/Info"), *((n, type(v).__name__, summary(v)) for n, v in names.items())]
    first, second = (max(len(row[column]) for row in rows) + 3 for column in (0, 1))
    lines = [f"{name:{first}}{kind:{second}}{info}" for name, kind, info in rows]
    print(lines[0], "-" * len(lines[0]), *lines[1:], sep="\n")


def info(thing: object, source: bool = False) -> None:
    """`thing?`, and with `source`, `thing??`."""
    if callable(thing):
        with contextlib.suppress(TypeError, ValueError):
            print(f"Signature: {getattr(thing, '__name__', '')}{inspect.signature(thing)}")
    print(f"Type: {type(thing).__name__}")
    if source:
        with contextlib.suppress(TypeError, OSError):
            return print("Source:", inspect.getsource(thing).rstrip(), sep="\n")  # type: ignore[arg-type]
    print("Docstring:", inspect.getdoc(thing) or "<no docstring>", sep="\n")


def _matching(patterns: tuple[str, ...]) -> list[str]:
    return [name for pattern in patterns for name in sorted(glob.glob(pattern)) or [pattern]]


def ls(*patterns: str) -> None:
    """!ls."""
    for name in _matching(patterns or (".",)):
        listed = [name] if os.path.isfile(name) else sorted(os.listdir(name))
        print(*(f"{entry}\n" for entry in listed if entry == name or not entry.startswith(".")), sep="", end="")


def cat(*patterns: str, head: int | None = None, tail: int | None = None) -> None:
    """!cat, !head and !tail."""
    for name in _matching(patterns):
        with open(name, encoding="utf-8", errors="replace") as file:
            lines = file.readlines()[:head]
        print(*lines[0 if tail is None else max(0, len(lines) - tail) :], sep="", end="")


def display(*things: object, **options: object) -> None:
    """Jupyter's options mean nothing to a page."""
    _display(*things)


def clear_output(wait: bool = False) -> None:
    """A page keeps what a cell has printed."""


class Markdown:
    """Output never becomes markup on a page, so this and its relatives show their text."""

    def __init__(self, data: object = "") -> None:
        self.data = str(data)

    def __repr__(self) -> str:
        return self.data


class Latex(Markdown):
    pass


class Math(Markdown):
    pass


class HTML(Markdown):
    def __repr__(self) -> str:
        visible = re.sub(r"<(script|style)\b.*?</\1>", "", self.data, flags=re.DOTALL | re.IGNORECASE)
        spaced = re.sub(r"</t[dh]>", "\t", re.sub(r"<br */?>|</(?:p|div|tr|li|h\d)>", "\n", visible))
        lines = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", spaced)).split("\n")
        return "\n".join(line.strip() for line in lines if line.strip())
