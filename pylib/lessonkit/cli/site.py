"""`lessonkit new`, `build` and `serve`."""

import argparse
import logging
import shlex
from pathlib import Path

from rich.console import Console

from lessonkit import scaffold
from lessonkit.cli.common import Commands, Exit, Refusal, add_course_options, generator_of


def add_to(commands: Commands) -> None:
    new = commands.add_parser("new", help="start a course", description="Start a course in a new or empty folder.")
    new.set_defaults(command=_new)
    new.add_argument("folder", type=Path, metavar="DIR")

    build = commands.add_parser("build", help="build the site", description="Build the site.")
    add_course_options(build)
    build.set_defaults(command=_build)
    build.add_argument("-d", "--site-dir", type=Path, metavar="DIR", help="default: the configuration's site_dir")
    build.add_argument("-s", "--strict", action="store_true", help="fail on a warning")

    serve = commands.add_parser(
        "serve", help="serve the site while you edit", description="Serve the site while you edit."
    )
    add_course_options(serve)
    serve.set_defaults(command=_serve)
    serve.add_argument("-a", "--dev-addr", default="127.0.0.1:8000", metavar="IP:PORT", help="default: %(default)s")


def _new(arguments: argparse.Namespace, console: Console) -> Exit:
    try:
        source = scaffold.create(arguments.folder)
    except (scaffold.CannotCreate, OSError) as error:
        raise Refusal(Exit.MISUSED, str(error)) from error
    console.print(f"Made a course in {arguments.folder}. Next:\n\n  cd {shlex.quote(str(arguments.folder))}")
    console.print("  mkdocs serve      # read it, and edit docs/ as you go\n  lessonkit check   # try it in a browser")
    if source.to_do:
        console.print(f"\n{source.to_do}", style="yellow")
    return Exit.PASSED


def _build(arguments: argparse.Namespace, console: Console) -> Exit:
    logging.getLogger("mkdocs").setLevel(logging.INFO)
    generator_of(arguments).build(arguments.config_file, arguments.site_dir, arguments.strict)
    return Exit.PASSED


def _serve(arguments: argparse.Namespace, console: Console) -> Exit:
    logging.getLogger("mkdocs").setLevel(logging.INFO)
    try:
        generator_of(arguments).serve(arguments.config_file, arguments.dev_addr)
    except OSError as error:
        raise Refusal(Exit.MISUSED, f"Cannot serve at {arguments.dev_addr}: {error}") from error
    return Exit.PASSED
