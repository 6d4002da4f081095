"""What the commands share: exit codes, and finding the course and its site generator."""

import argparse
from collections.abc import Callable
from enum import IntEnum
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol, TypeAlias, cast

from lessonkit.building.build import BuildFailed
from lessonkit.pages import Site

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
GENERATORS = {"mkdocs": "lessonkit.plugin.commands", "zensical": "lessonkit.zensical.commands"}


class Generator(Protocol):
    """What an adapter's module offers. Each function raises BuildFailed."""

    def build(self, config_file: Path, site_dir: Path | None, strict: bool) -> None: ...
    def serve(self, config_file: Path, address: str) -> None: ...
    def build_course(
        self, config_file: Path, host: Path, choose: Callable[[list[Path]], list[Path]]
    ) -> tuple[str, Site]: ...


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    MISUSED = 2  # as for argparse's own complaints
    NOT_BUILT = 3
    NO_BROWSER = 4
    INTERRUPTED = 130


class Refusal(Exception):
    def __init__(self, code: Exit, message: str) -> None:
        super().__init__(message)
        self.code = code


def add_course_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-f", "--config-file", type=Path, metavar="FILE", help="default: mkdocs.yml")
    parser.add_argument("--generator", choices=GENERATORS, default="mkdocs", help="default: %(default)s")


def require(module: str, extra: str, purpose: str, code: Exit, otherwise: str = "") -> None:
    if not find_spec(module):
        # Not `pip install lessonkit[...]`, which outside this environment would fetch someone else's package.
        advice = f"It comes with the extra lessonkit[{extra}], or run `pip install {module}`. {otherwise}"
        raise Refusal(code, f"{purpose} needs {module.title()}. {advice}".strip())


def generator_of(arguments: argparse.Namespace) -> Generator:
    if not arguments.config_file:
        has_own = arguments.generator == "zensical" and Path("zensical.toml").is_file()
        arguments.config_file = Path("zensical.toml" if has_own else "mkdocs.yml")
    if not (config := arguments.config_file).is_file():
        raise Refusal(Exit.MISUSED, f"There is no {config}. Run this in the course's folder, or name the file with -f.")
    if arguments.generator == "zensical":
        require("zensical", "zensical", "--generator zensical", Exit.MISUSED)
    return cast(Generator, import_module(GENERATORS[arguments.generator]))


def build_course(
    generator: Generator, config_file: Path, host: Path, choose: Callable[[list[Path]], list[Path]] = list
) -> tuple[str, Site]:
    try:
        return generator.build_course(config_file, host, choose)
    except (BuildFailed, Refusal):
        raise
    except Exception as error:  # from another plugin or extension, such as a snippet that is missing
        raise Refusal(Exit.NOT_BUILT, f"{type(error).__name__}: {error}") from error
