"""The `lessonkit` command."""

import argparse
import logging
from collections.abc import Sequence
from importlib.metadata import version

from rich.console import Console

from lessonkit.building.build import BuildFailed
from lessonkit.cli import check, importer, report, site
from lessonkit.cli.common import Exit, Refusal


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lessonkit", description="Numpy lessons that run in the learner's browser.")
    parser.add_argument("--version", action="version", version=f"lessonkit {version('lessonkit')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    site.add_to(commands)
    importer.add_to(commands)
    check.add_to(commands)
    report.add_to(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    # Authors' text is printed as it is: no markup, and no line breaks added inside a path or a diff.
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    logging.basicConfig(format="%(levelname)s: %(message)s")
    for name in ("lessonkit", "mkdocs.plugins.lessonkit"):
        logging.getLogger(name).setLevel(logging.INFO)
    # The error that ends a build comes back as BuildFailed, and is printed then.
    logging.getLogger("mkdocs.commands.build").addFilter(
        lambda record: (record.funcName, record.levelname) != ("build", "ERROR")
    )
    try:
        return int(arguments.command(arguments, console))
    except (BuildFailed, Refusal) as refusal:
        Console(stderr=True, soft_wrap=True).out(str(refusal), style="red", highlight=False)
        return refusal.code if isinstance(refusal, Refusal) else Exit.NOT_BUILT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
