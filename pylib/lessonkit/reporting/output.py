"""Writes a report's files: never into the published site, and never over a file that is no report."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lessonkit.pages import COURSE_FILE, Site
from lessonkit.reporting import spreadsheets
from lessonkit.reporting.page import page
from lessonkit.reporting.report import Report


class Format(NamedTuple):
    beginning: str  # by which an earlier report is known
    content: Callable[[Report], bytes]


FILES = {
    "class-report.html": Format('<!doctype html>\n<meta name="generator" content="lessonkit report">', page),
    "class-report.csv": Format(",".join(spreadsheets.STUDENT_COLUMNS), spreadsheets.students_csv),
    "class-answers.csv": Format(",".join(spreadsheets.ANSWER_COLUMNS), spreadsheets.answers_csv),
}


class BadDestination(Exception):
    pass


def is_report(path: Path) -> bool:
    if path.name not in FILES:
        return False
    try:
        with path.open("rb") as file:
            return file.read(1_000).removeprefix(codecs.BOM_UTF8).startswith(FILES[path.name].beginning.encode())
    except OSError:
        return False


def refuse_to_overwrite(folder: Path) -> None:
    if (folder.exists() or folder.is_symlink()) and not folder.is_dir():
        raise BadDestination(f"{folder} is not a folder. Name one with -o.")
    for path in (folder / name for name in FILES):
        if path.is_symlink() or (path.exists() and not is_report(path)):
            raise BadDestination(f"{path} is not an earlier report. Move it, or name another folder with -o.")


def refuse_to_publish(folder: Path, site: Site, root: Path) -> None:
    """`root` is the folder of the course's configuration."""
    files = {Path(name): root / page.lesson.file for name, page in site.pages.items()}
    published = {
        file.parents[len(name.parts) - 1].resolve()  # the folder of the pages
        for name, file in files.items()
        if file.parts[-len(name.parts) :] == name.parts and file.is_file()
    }
    published |= {file.resolve().parent for file in site.course.data.values()} - {root, *root.parents}
    for above in [folder.resolve(), *folder.resolve().parents]:
        if above in published or above == root / "site" or (above / COURSE_FILE).is_file():
            fix = "Keep the exports and the report elsewhere, and name a folder with -o."
            raise BadDestination(f"The report would be published with the site, because it is in {above}. {fix}")


def write(report: Report, folder: Path) -> None:
    """Each file is whole, or as it was."""
    for name, form in FILES.items():
        draft = folder / f".{name}.draft"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.unlink(missing_ok=True)
                draft.write_bytes(form.content(report))
                draft.replace(folder / name)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            fix = "Close it if it is open, or name another folder with -o."
            raise BadDestination(f"{folder / name} cannot be written: {error.strerror}. {fix}") from error
