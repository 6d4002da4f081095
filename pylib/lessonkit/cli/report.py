"""`lessonkit report`."""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from rich.console import Console
from rich.progress import Progress

from lessonkit.cli.common import Commands, Exit, Refusal, add_course_options, build_course, generator_of
from lessonkit.reporting import output
from lessonkit.reporting.exercises import Exercise
from lessonkit.reporting.marks import Status
from lessonkit.reporting.report import Report, make_report
from lessonkit.reporting.submissions import TooManyFiles, files_in
from lessonkit.toolchain.cache import ToolchainError

MAX_LISTED = 20


def add_to(commands: Commands) -> None:
    report = commands.add_parser(
        "report",
        help="grade a class's export files, and write a page and CSV files",
        description="Grade the answers in a folder of export files again, and report who has solved what.",
        epilog="Exit codes: 0 written, 1 no file could be counted, 2 wrong usage, 3 the course does not build.",
    )
    add_course_options(report)
    report.set_defaults(command=_report)
    option = report.add_argument
    option("folder", type=Path, metavar="FOLDER", help="with the export files, also in folders below it")
    option("-o", "--output", type=Path, metavar="DIR", help="where the report goes; default: FOLDER")
    option("--lesson", action="append", default=[], metavar="TEXT", help="only lessons with this in their path")
    option("--former-name", action="append", default=[], metavar="NAME", help="accept files made under this site_name")


def _chosen(wanted: list[str], exercises: list[Exercise]) -> list[Exercise]:
    if not exercises:
        raise Refusal(Exit.MISUSED, "The course has no exercises that count towards progress.")
    paths = {exercise: Path(exercise.page.lesson.file).as_posix() for exercise in exercises}
    texts = [Path(text).as_posix() for text in wanted]
    for text in texts:
        if not any(text in path for path in paths.values()):
            listed = [f"No lesson matches {text}. The course has:", *dict.fromkeys(paths.values())]
            raise Refusal(Exit.MISUSED, "\n  ".join(listed))
    return [exercise for exercise, path in paths.items() if not texts or any(text in path for text in texts)]


def _graded(arguments: argparse.Namespace, files: list[Path], destination: Path, console: Console) -> Report:
    generator = generator_of(arguments)
    with TemporaryDirectory(prefix="lessonkit-") as host:
        console.print("Building the course.")
        base, site = build_course(generator, arguments.config_file, Path(host))
        output.refuse_to_publish(destination, site, arguments.config_file.absolute().parent.resolve())
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            task = progress.add_task("Grading", total=1)
            return make_report(
                site,
                Path(host, unquote(base)),
                arguments.folder,
                files,
                arguments.former_name,
                partial(_chosen, arguments.lesson),
                lambda share: progress.update(task, completed=share),
            )


def _printable(text: str) -> str:
    """A file's name or content must not get to control the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def _summarise(report: Report, console: Console) -> None:
    for path, reason in report.skipped[:MAX_LISTED]:
        console.print(_printable(f"Not counted: {path}. {reason}"), style="yellow")
    review = sum(tally.count(Status.REVIEW) for tally in report.students.values())
    console.print(
        f"Students: {len(report.students)}. Exercises: {len(report.exercises)}. Different answers graded: "
        f"{report.graded}. To review: {review}. Files not counted: {len(report.skipped)}."
    )


def _report(arguments: argparse.Namespace, console: Console) -> Exit:
    folder, destination = arguments.folder, arguments.output or arguments.folder
    if not folder.is_dir():
        raise Refusal(Exit.MISUSED, f"There is no folder {folder}. Put the export files into one, and name that.")
    try:
        if not (files := [file for file in files_in(folder) if not output.is_report(file)]):
            raise Refusal(Exit.MISUSED, f"{folder} is empty. Put the files that “Export my work” makes into it.")
        output.refuse_to_overwrite(destination)
        report = _graded(arguments, files, destination, console)
        _summarise(report, console)
        if not report.students:
            raise Refusal(Exit.FAILED, f"No file in {folder} could be counted, so no report was written.")
        output.write(report, destination)
    except (output.BadDestination, TooManyFiles) as error:
        raise Refusal(Exit.MISUSED, str(error)) from error
    except ToolchainError as error:
        raise Refusal(Exit.NOT_BUILT, str(error)) from error
    console.print("\n  ".join(["The report is in:", *(str(destination / name) for name in output.FILES)]))
    return Exit.PASSED
