"""Where lesson code gets the random numbers that it did not seed: from the run's own seed.

So a run that is repeated to answer input() draws the same ones. And we know whether a cell drew any: if it did not,
its state also serves a run with another seed.
"""

import _random
import functools
import os
import sys
from collections.abc import Callable
from typing import Any

_system_bytes = os.urandom


class Randomness:
    def __init__(self, importing_library: Callable[[], bool]) -> None:
        self._importing_library = importing_library
        # For each module's global generator: how to seed it, and how to read its state.
        self._generators: dict[str, tuple[Callable[[int], None], Callable[[], object]]] = {}
        self.start(None)
        vars(os).update(urandom=self._bytes)

    def start(self, seed: str | None) -> None:
        """Give a run random numbers of its own, whatever an earlier one seeded."""
        self._untouched: dict[str, object] = dict.fromkeys(self._generators)
        self.change_seed(seed)

    def change_seed(self, seed: str | None) -> None:
        """Generators that lesson code has seeded stay as they are."""
        self.seed = seed or _system_bytes(16).hex()
        self._stream = _random.Random(self._number("bytes"))
        self._drawn = False
        for name in self._untouched:
            self._seed(name)

    def seed_was_used(self) -> bool:
        for name in self._untouched:
            self._notice_draws(name)
        return self._drawn

    def _number(self, purpose: str) -> int:
        return _random.Random(int.from_bytes(f"{self.seed}/{purpose}".encode())).getrandbits(128)

    def _seed(self, name: str) -> None:
        seed, state = self._generators[name]
        seed(self._number(name))
        self._untouched[name] = state()

    def _notice_draws(self, name: str) -> None:
        if name in self._untouched and self._generators[name][1]() != self._untouched[name]:
            self._drawn = True

    def _bytes(self, size: int, /) -> bytes:
        """Stands in for os.urandom, which also seeds `default_rng()`, `secrets` and `uuid4()`."""
        if self._importing_library():  # only one run imports it, and that run must not differ from the others
            return _system_bytes(size)
        self._drawn = True
        return self._stream.getrandbits(8 * size).to_bytes(size)

    def _watch(self, name: str, function: Callable[..., Any], reads: bool = False) -> Callable[..., Any]:
        """`function` sets the state of a global generator, or else `reads` it."""

        @functools.wraps(function)
        def watched(*arguments: Any, **options: Any) -> Any:
            self._notice_draws(name)
            result = function(*arguments, **options)
            if reads:
                self._drawn |= name in self._untouched
            else:
                self._untouched.pop(name, None)
            return result

        return watched

    def _adopt(self, module: Any, seed: Callable[[int], None], state: Callable[[], object], get: str, put: str) -> None:
        name = module.__name__
        self._generators[name] = seed, state
        self._seed(name)
        for function in ("seed", get, put):
            setattr(module, function, self._watch(name, getattr(module, function), reads=function == get))

    def adopt_random(self, random: Any) -> None:
        plain_seed = random.Random.seed

        @functools.wraps(plain_seed)
        def seed(generator: Any, a: Any = None, version: int = 2) -> None:
            plain_seed(generator, self._bytes(32) if a is None else a, version)

        random.Random.seed, random._urandom = seed, self._bytes
        random.seed = random._inst.seed
        self._adopt(random, random.seed, random.getstate, "getstate", "setstate")

    def adopt_numpy(self, random: Any) -> None:
        if sys.platform == "emscripten":
            from lessonkit.runner.native.random_integers import install

            install(random)
        plain_seed, bit_generator = random.seed, random.get_bit_generator

        def state() -> object:
            return [part if type(part) is int else part.tobytes() for part in bit_generator().state["state"].values()]

        self._adopt(random, lambda number: plain_seed(list(number.to_bytes(16))), state, "get_state", "set_state")
