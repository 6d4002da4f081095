"""Chooses versions that fit each other and the browser. pip cannot: it reads markers as the host's Python does."""

import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version
from resolvelib import AbstractProvider, BaseReporter, ResolutionImpossible, ResolutionTooDeep, Resolver

from lessonkit.toolchain import library
from lessonkit.toolchain.packages import pypi
from lessonkit.toolchain.packages.distribution import Distribution
from lessonkit.toolchain.packages.lock import PackageError, Pin

MAX_VERSIONS = 8  # of one package: each that is tried has to be downloaded
MAX_ROUNDS = 500
PROVIDED = "provided"
BROWSER = {
    "implementation_name": "cpython",
    "implementation_version": f"{library.PYTHON}.0",
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_python_implementation": "CPython",
    "platform_release": "0",
    "platform_system": "Emscripten",
    "python_full_version": f"{library.PYTHON}.0",
    "python_version": library.PYTHON,
    "sys_platform": "emscripten",
}
Key = tuple[str, str]  # a package's name, and one of its extras or none


class _Need(NamedTuple):
    key: Key
    versions: SpecifierSet
    by_pyodide: bool = False  # its packages were tested with each other
    entry: str = ""


class _Candidate(NamedTuple):
    key: Key
    pin: Pin


def _needs(written: str, extra: str = "", entry: str = "") -> list[_Need]:
    try:
        requirement = Requirement(written)
    except InvalidRequirement as error:
        fix = "Write a name such as `sympy`, or `sympy>=1.13`. A wheel's file goes under `wheels`."
        raise PackageError(f"cannot read the requirement `{written}`. {fix}", entry) from error
    if requirement.marker and not requirement.marker.evaluate(BROWSER | {"extra": extra}):
        return []
    name = canonicalize_name(requirement.name)
    if requirement.url:
        raise PackageError(f"`{name}` is given by an address. Download its wheel, and list it under `wheels`.", entry)
    if entry and (name in sys.stdlib_module_names or name == "lessonkit"):
        raise PackageError(f"lessons have `{name}` already. Take it off `packages`.", entry)
    return [_Need((name, each), requirement.specifier, entry=entry) for each in ["", *sorted(requirement.extras)]]


class _Provider(AbstractProvider[_Need, _Candidate, Key]):
    def __init__(self, kept: list[Pin], distribution: Distribution, provided: Mapping[str, str]) -> None:
        self._kept, self._distribution = {pin.name: pin for pin in kept}, distribution
        self._provided = {**provided, "numpy": library.NUMPY_VERSION}
        self._newest = cache(pypi.newest)

    def identify(self, requirement_or_candidate: _Need | _Candidate) -> Key:
        return requirement_or_candidate.key

    def get_preference(self, identifier: Key, *unused: Any, **more: Any) -> Key:
        return identifier

    def is_satisfied_by(self, requirement: _Need, candidate: _Candidate) -> bool:
        return not requirement.versions or requirement.versions.contains(candidate.pin.version, prereleases=True)

    def find_matches(
        self,
        identifier: Key,
        requirements: Mapping[Key, Iterator[_Need]],
        incompatibilities: Mapping[Key, Iterator[_Candidate]],
    ) -> Callable[[], Iterable[_Candidate]]:
        needs, refused = list(requirements[identifier]), list(incompatibilities[identifier])

        def matches() -> Iterator[_Candidate]:
            for candidate in (_Candidate(identifier, pin) for pin in self._pins(identifier[0], needs)):
                if candidate not in refused and all(self.is_satisfied_by(need, candidate) for need in needs):
                    yield candidate

        return matches

    def _pins(self, name: str, needs: list[_Need]) -> Iterator[Pin]:
        """The best first. Each further one may cost a download."""
        if name in self._provided:
            yield Pin(name, self._provided[name], PROVIDED, "", "")
            return
        if name in self._kept:
            yield self._kept[name]
        theirs = self._distribution.find(name)
        if theirs and (self._distribution.own_lock or any(need.by_pyodide for need in needs)):
            yield theirs
            theirs = None
        limits = [str(need.versions) for need in needs if need.versions]
        for _ in range(MAX_VERSIONS):
            if (pin := self._newest(name + ",".join(limits))) is None:
                break
            if theirs and Version(theirs.version) > Version(pin.version):
                yield theirs
                theirs = None
            yield pin
            limits.append(f"<{Version(pin.version).public}")
        yield from [theirs] if theirs else []

    def get_dependencies(self, candidate: _Candidate) -> list[_Need]:
        (name, extra), pin = candidate
        if pin.source == PROVIDED:
            return []
        if pin.source == "pyodide" and not extra:
            return [_Need((other, ""), SpecifierSet(), by_pyodide=True) for other in pin.depends]
        with zipfile.ZipFile(pypi.fetch(pin) if pin.source == "pypi" else self._distribution.fetch(pin)) as wheel:
            listed = (path for path in wheel.namelist() if path.count("/") == 1 and path.endswith("-info/METADATA"))
            written = parse_email(wheel.read(next(listed)))[0].get("requires_dist", [])
        itself = [_Need((name, ""), SpecifierSet(f"=={pin.version}"))] if extra else []
        return [*itself, *chain.from_iterable(_needs(text, extra) for text in written)]

    def explain(self, causes: Sequence[Any]) -> PackageError:
        """Each cause is a need, and the candidate that has it, if that is not the author."""
        need, parent = causes[-1]
        name, entry = need.key[0], need.entry or (parent.key[0] if parent else "")
        if not any(self._pins(name, [])):
            subject = f"`{parent.key[0]}` needs `{name}`, which" if parent else f"`{name}`"
            meant = self._distribution.provider_of(name)
            fix = f"Did you mean `{meant}`?" if meant else "Do without it." if parent else "Is it spelt right?"
            why = f"PyPI has no pure-Python or {library.PLATFORM} wheel of it, and Pyodide's distribution lacks it."
            return PackageError(f"{subject} has no build for the browser. {why} {fix}", entry)
        wishes = {
            f"{f'{by.key[0]} {by.pin.version}' if by else '`packages`'} asks for {wish.key[0]}{wish.versions}": None
            for wish, by in causes
        }
        there = next(self._pins(name, [])).version
        listed = "; ".join(list(wishes)[:4])
        return PackageError(f"no build of `{name}` for the browser fits: {listed}. There is {name} {there}.", entry)


def resolve(wanted: list[str], kept: list[Pin], distribution: Distribution, provided: Mapping[str, str]) -> list[Pin]:
    """`kept` are pins to stay with where they fit."""
    provider = _Provider(kept, distribution, provided)
    needs = [need for entry in wanted for need in _needs(entry, entry=entry)]
    try:
        chosen = Resolver(provider, BaseReporter()).resolve(needs, MAX_ROUNDS).mapping.values()
    except ResolutionImpossible as impossible:
        raise provider.explain(list(impossible.causes)) from impossible
    except ResolutionTooDeep as error:
        raise PackageError("found no versions that fit each other. List fewer packages, or pin some.") from error
    depends: dict[str, set[str]] = {}
    for candidate in chosen:
        depends.setdefault(candidate.key[0], set()).update(need.key[0] for need in provider.get_dependencies(candidate))
    pins = (candidate.pin for candidate in chosen if not candidate.key[1] and candidate.pin.source != PROVIDED)
    return sorted(pin._replace(depends=tuple(sorted(depends[pin.name] - {pin.name}))) for pin in pins)
