"""A lesson: its cells, exercises and widgets, and what the build has found out about them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lessonkit.authoring.pieces import Line
from lessonkit.runner.protocol import Cell, Event

CELLS = ("setup", "run")
NEEDABLE = (*CELLS, "code", "fill", "bug")
CHECK_SECONDS = 10.0
# Every Check draws the same random numbers as the solution did. On a notebook page every run does.
GRADING_SEED = "grading"
Prose = list[Line]


class Code(NamedTuple):
    line: int  # of the fence that opens it
    text: str
    says: str = ""
    options: tuple[tuple[str, str], ...] = ()

    def option(self, name: str) -> str:
        return dict(self.options).get(name, "")


NO_CODE = Code(0, "")


@dataclass
class Option:
    """One of a quiz's answers."""

    text: Line
    right: bool
    feedback: Prose = field(default_factory=list)


@dataclass
class Step:
    line: int
    title: str
    code_line: int
    visit: int
    show: list[str]
    narration: Prose


@dataclass
class Item:
    kind: str
    id: str
    line: int
    end: int
    indent: str
    title: str = ""
    language: str = "python"
    options: dict[str, str] = field(default_factory=dict)
    needs_line: int = 0
    code: Code = NO_CODE  # what the learner first sees
    version: str = ""  # of the author's code, the same in every translation
    pasted_lines: int = 0  # how many lines `source=` put above the fence's own
    expect: Code | None = None
    solution: Code | None = None
    check: Code | None = None
    oracle: Code | None = None  # the `inputs` fence, on which the answer is compared with the solution
    equivalents: list[Code] = field(default_factory=list)  # other right programs
    exempt_lines: list[int] = field(default_factory=list)  # of the solution, from 0: they get no mutants
    mistakes: list[Code] = field(default_factory=list)  # for a predict, its distractors
    other_repairs: list[Code] = field(default_factory=list)  # a bug's program, repaired on an `# or fix:` line alone
    faulty_lines: list[int] = field(default_factory=list)
    prompt: Prose = field(default_factory=list)
    after_code: Prose = field(default_factory=list)
    hints: list[Prose] = field(default_factory=list)
    explanation: Prose = field(default_factory=list)
    answers: list[Option] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    broken: bool = False  # a problem has been reported, so it is not run

    chain: list["Item"] = field(default_factory=list, repr=False)  # all that runs before it, in order
    is_needed: bool = False
    notebook: bool = False  # its page is one, so its chain is all the cells above it
    uses: list[str] = field(default_factory=list)  # there: the exercises above that its variables come from
    provides: list[str] = field(default_factory=list)  # there: the names that only its answer sets, and later cells use
    output: list[Event] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)  # the shelf's files that its code looked for
    found: dict[str, Any] = field(default_factory=dict)  # answer key, controls or recording

    @property
    def cell(self) -> Cell:
        cell: Cell = {"id": self.id, "code": (self.solution or self.code).text}
        if "raises" in self.options or self.broken:
            cell["raises"] = True
        return cell

    @property
    def slow(self) -> bool:
        return "slow" in self.options

    @property
    def uses_withheld(self) -> bool:
        """On a notebook page: what it gives at build time comes from a solution that is withheld."""
        return any(link.withholds_solution and link.id in self.uses for link in self.chain)

    @property
    def folded(self) -> bool:
        return "folded" in self.options or "hidden" in self.options

    @property
    def withholds_solution(self) -> bool:
        return self.options.get("solution") == "hidden"

    @property
    def own_inputs(self) -> list[str]:
        """The answers that the author gives to its input()."""
        return self.options["input"].split("|") if "input" in self.options else []

    @property
    def inputs(self) -> list[str]:
        """With those of the cells that run first."""
        return [answer for item in [*self.chain, self] for answer in item.own_inputs]

    def seconds(self, default: float) -> float:
        return float(self.options.get("timeout", default))


def names(listed: str) -> list[str]:
    return [name for part in listed.strip("[]").split(",") if (name := part.strip(" \"'"))]
