"""`lessonkit check`."""

import argparse
import os
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from rich.console import Console

from lessonkit.building.build import BuildFailed
from lessonkit.checking import report
from lessonkit.checking.outcome import Outcome
from lessonkit.checking.server import serving
from lessonkit.checking.strength import check_strength
from lessonkit.checking.unrendered import check_rendered
from lessonkit.cli.common import Commands, Exit, Refusal, add_course_options, build_course, generator_of, require
from lessonkit.toolchain.results import Results


def add_to(commands: Commands) -> None:
    check = commands.add_parser(
        "check",
        help="try every cell and exercise in a real browser",
        description="Build the course, grade mutants of each solution, and try every cell and exercise in Chromium.",
        epilog="Exit codes: 0 passed, 1 failed, 2 wrong usage, 3 the course does not build, 4 no browser.",
    )
    add_course_options(check)
    check.set_defaults(command=_check)
    option = check.add_argument
    option("pages", nargs="*", metavar="PAGE", help="only these files or folders, or pages with this in their path")
    option("--slow", action="store_true", help="also run slow cells, and compare them with their `expect`")
    option("--no-browser", action="store_true", help="only build the course and try the mutants")
    option("--allow", action="append", default=[], metavar="HOST", help="let pages make requests to this host")
    option("--junit", type=Path, metavar="FILE", help="write JUnit XML")
    option("--screenshots", type=Path, default=Path("check-failures"), metavar="DIR", help="default: %(default)s")


def _chosen(wanted: list[str], root: Path, pages: list[Path]) -> list[Path]:
    names = {page: Path(os.path.relpath(page.resolve(), root)).as_posix() for page in pages}

    def matches(page: Path, text: str) -> bool:
        return page.resolve().is_relative_to(Path(text).resolve()) or Path(text).as_posix() in names[page]

    for text in wanted:
        if not any(matches(page, text) for page in pages):
            raise Refusal(Exit.MISUSED, "\n  ".join([f"No page matches {text}. The course has:", *names.values()]))
    return [page for page in pages if not wanted or any(matches(page, text) for text in wanted)]


def _in_browser(arguments: argparse.Namespace, address: str, browsing: ExitStack) -> report.Check:
    from playwright.sync_api import Error, sync_playwright

    from lessonkit.checking.browser import NoBrowser, launch
    from lessonkit.checking.page import Checker

    try:
        browser = launch(browsing.enter_context(sync_playwright()), arguments.allow)
    except (NoBrowser, Error) as error:
        raise Refusal(Exit.NO_BROWSER, str(error)) from error
    return Checker(browser, address, arguments.screenshots, arguments.slow, arguments.allow).check


def _outcomes(arguments: argparse.Namespace, console: Console) -> list[Outcome]:
    generator, config = generator_of(arguments), arguments.config_file
    if not arguments.no_browser:
        require("playwright", "check", "lessonkit check", Exit.NO_BROWSER, "--no-browser works without it.")
    choose = partial(_chosen, arguments.pages, config.resolve().parent)
    with TemporaryDirectory(prefix="lessonkit-") as host:
        console.print("Building the course.")
        base, site = build_course(generator, config, Path(host), choose)
        with closing(Results()) as results, ExitStack() as browsing:
            results.use(site.course)
            checks: list[report.Check] = [lambda page: check_strength(page.lesson, results.run)]
            if not arguments.no_browser:
                checks.append(_in_browser(arguments, browsing.enter_context(serving(Path(host))) + base, browsing))
            unrendered = list(check_rendered(Path(host, unquote(base)), site.pages.values()))
            for outcome in unrendered:
                report.show_problem(console, outcome)
            return unrendered + report.check_with_progress(checks, list(site.pages.values()), console)


def _check(arguments: argparse.Namespace, console: Console) -> Exit:
    outcomes = [Outcome(str(arguments.config_file or "mkdocs.yml"), "start", problem="The check did not finish.")]
    try:
        outcomes = _outcomes(arguments, console)
    except (BuildFailed, Refusal) as refusal:
        outcomes[0].problem = str(refusal)
        raise
    finally:  # CI must never find the report of an earlier run
        if arguments.junit:
            report.write_junit(outcomes, arguments.junit)
    report.summarise(outcomes, console)
    return Exit.FAILED if any(outcome.problem for outcome in outcomes) else Exit.PASSED
