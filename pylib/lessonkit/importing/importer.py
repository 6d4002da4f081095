"""Imports notebooks into one course."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lessonkit.building.build import BuildFailed, report
from lessonkit.building.settings import Settings
from lessonkit.importing import files, mentions, notebook, page
from lessonkit.importing.config import Config
from lessonkit.importing.links import Links, page_name
from lessonkit.importing.model import Exercise, Markup, Part, Program
from lessonkit.importing.notebook import CannotImport, Notebook
from lessonkit.importing.parts import Sorter, with_folder
from lessonkit.importing.requirements import Requirements
from lessonkit.importing.trial import Trial
from lessonkit.toolchain.results import Results


class Imported(NamedTuple):
    page: Path
    notebook: Notebook  # its cells have the notes
    parts: list[Part]
    remarks: list[str]  # about the whole notebook, and the course's settings

    @property
    def counts(self) -> dict[str, int]:
        programs = [part for part in self.parts if isinstance(part, Program)]
        return {
            "cell": sum(not program.failure for program in programs),
            "exercise": sum(isinstance(part, Exercise) for part in self.parts),
            "listing": sum(bool(program.failure) and not program.tests for program in programs),
        }


class Importer:
    def __init__(self, config: Config, results: Results, notebooks: Sequence[Path] = ()) -> None:
        """`notebooks` are all that will be imported, so that their links to each other can be kept."""
        self._config, self._results = config, results
        self._languages = list(self._settings().catalogues)
        self._unavailable: dict[str, str] = {}
        self._pages = {path.stem: path.stem for path in config.docs.glob("*.md")}
        for path in notebooks:
            try:
                notebook.read(path)
                self._pages[path.stem] = self._target(path).stem
            except CannotImport:  # which is reported in its turn
                continue

    def _settings(self) -> Settings:
        settings = self._config.settings()
        if settings.problems:
            raise BuildFailed(report(settings.problems))
        return settings

    def _target(self, path: Path) -> Path:
        name = f"{page_name(path.stem, self._languages)}.md"
        # Letter case does not count on every file system.
        if taken := next((other for other in os.listdir(self._config.docs) if other.lower() == name.lower()), None):
            shown = os.path.relpath(self._config.docs / taken)
            raise CannotImport(f"is not imported, since {shown} exists. Rename the notebook, or move that page away.")
        return self._config.docs / name

    def add(self, path: Path) -> Imported:
        """Raises CannotImport. The page is written last, so that it is there only with all that it needs."""
        source, target = notebook.read(path), self._target(path)
        sorter = Sorter(source)
        parts = sorter.parts()
        if not parts:
            raise CannotImport("has no cells with anything in them.")
        try:
            if source.language == "python":
                parts, remarks = self._tried(source, parts, sorter.installs)
            else:
                remarks = [f"Its language is {source.language}, so its cells are listings with their stored output."]
            links = Links(source, target.stem, self._pages)
            has_cells = any(not isinstance(part, Markup) and not getattr(part, "failure", "") for part in parts)
            text = page.write(parts, links, self._config.dialect(has_cells))
            for name, content in links.files.items():
                files.create(self._config.docs / name, content)
            files.create(target, text.encode())
        except OSError as error:
            raise CannotImport(f"is not imported: {error}") from error
        if self._config.nav and target.name not in self._config.nav:
            remarks.append(f"To list it in the menu, add `{target.name}` to `nav` in {self._config.file.name}.")
        return Imported(target, source, parts, remarks)

    def _tried(self, source: Notebook, parts: list[Part], installs: list[str]) -> tuple[list[Part], list[str]]:
        programs: list[str] = []
        for part in parts:
            programs += [part.solution, *(tests.code for tests in part.tests)] if isinstance(part, Exercise) else []
            programs += [part.code] if isinstance(part, Program) and not part.failure else []
        requirements = Requirements(self._config, self._unavailable)
        requirements.provide(source, programs, installs)
        settings = self._settings()
        self._results.use(settings.course)
        data = [Path(entry).name for entry in self._config.listed("data")]
        for folder in mentions.output_folders(source, programs):
            if folder.partition("/")[0] not in data:  # which is read-only
                parts = with_folder(parts, folder)
        trial = Trial(self._results.run, settings.seconds, requirements.missing, requirements.clashes)
        return trial.marked(parts), requirements.changes
