"""The parts of the page that is being made."""

from dataclasses import dataclass, field

from lessonkit.importing.notebook import Cell


@dataclass(eq=False)
class Markup:
    cell: Cell
    source: str
    is_html: bool = False


@dataclass(eq=False)
class Program:
    """A code cell. It is shown as a listing, with the notebook's output, if there is a `failure`."""

    cell: Cell
    code: str
    options: dict[str, str] = field(default_factory=dict)
    language: str = "python"
    failure: str = ""
    unfinished: bool = False  # it is an answer that the learner has yet to write
    tests: "Exercise | None" = None  # the exercise whose check holds this code too
    suffix: str = ""  # of its id, where one cell gives two programs

    @property
    def id(self) -> str:
        return self.cell.id + self.suffix

    def give_up(self, failure: str) -> None:
        self.failure = failure
        self.cell.note(f"It is shown as a listing: {failure}.")


@dataclass(eq=False)
class Exercise:
    cell: Cell
    starter: str
    solution: str
    tests: list["Tests"] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Tests:
    cell: Cell
    code: str
    between: list[str] = field(default_factory=list)  # the code of the cells between the exercise and it


Part = Markup | Program | Exercise
