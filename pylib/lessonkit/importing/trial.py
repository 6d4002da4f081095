"""Runs a page's cells from the top, as the build will, and marks each or gives it up."""

import ast
import copy
import re
from math import ceil

from lessonkit.authoring.item_parser import ItemParser
from lessonkit.authoring.model import Item
from lessonkit.authoring.origins import Origins
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.syntax import Scanner
from lessonkit.authoring.verifier import DAYS_AHEAD, Runner, Verifier
from lessonkit.importing import errors, exercises, magics, mentions
from lessonkit.importing.model import Exercise, Markup, Part, Program
from lessonkit.importing.page import source_of
from lessonkit.importing.source import parsed, replaced
from lessonkit.runner.grading import names
from lessonkit.runner.protocol import Event, clipped

MAX_ANSWERS = 20
PATIENCE = 4  # times the course's limit, for a cell that needs more
MARGIN = 3  # a cell gets more time unless it is this many times quicker than it has to be
# Two runs can agree on a rounded time, or on an address, and a browser still differ.
_CLOCK = re.compile(r"\b(?:time|perf_counter|process_time|monotonic|time_ns|default_timer|timeit|now|today|id)\(")
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")


class Trial:
    def __init__(self, run: Runner, seconds: float, missing: dict[str, str], clashes: list[str]) -> None:
        """`missing` and `clashes` are those of `Requirements`."""
        self._verifier = Verifier(run, "en", seconds, Problems(), [])
        self._missing, self._clashes = missing, clashes
        self._is_intact = True  # all code so far has been carried over
        self._chain: list[Item] = []
        self._lost, self._unfinished = Origins(), Origins()  # by the number of the cell at fault
        self._imported: set[str] = set()

    def marked(self, parts: list[Part]) -> list[Part]:
        result: list[Part] = []
        for at, part in enumerate(parts):
            self._is_intact &= not (part.cell.type == "code" and (part.cell.notes or "IPython" in part.cell.source))
            if isinstance(part, Exercise):
                result += self._exercise(part)
            elif isinstance(part, Program) and part.tests in result and not _is_used(part, parts[at + 1 :]):
                part.failure, part.code = "the exercise runs it", f"# Check runs these tests:\n{part.code}"
                result.append(part)
            else:
                result += self._program(part) if isinstance(part, Program) else [part]
        return result

    def _item(self, part: Program | Exercise) -> Item:
        problems = Problems()
        pieces = Scanner(source_of(part).split("\n"), (), problems).page()
        item = ItemParser(problems, lambda name: None).items(pieces)[0]
        item.notebook, item.chain = True, list(self._chain)
        return item

    def _accept(self, part: Program | Exercise) -> None:
        self._chain.append(item := self._item(part))
        code = item.cell["code"]
        self._lost.run(code)
        self._unfinished.run(code, str(part.cell.number) if getattr(part, "unfinished", False) else "")
        self._imported |= names.bound(*_imports(code))

    def _exercise(self, exercise: Exercise) -> list[Part]:
        fault = self._lacks(exercise.solution) or exercises.prove(exercise, self._item, self._verifier)
        if not fault:
            self._accept(exercise)
            return [exercise]
        exercise.cell.note(f"It is a plain cell with the starter, and its solution is left out: {fault.rstrip('.')}.")
        exercise.cell.note("A class report does not collect what is written there.")
        for tests in exercise.tests:
            tests.cell.note("It grades nothing, and its hidden tests, if any, are left out.")
        parts = self._program(Program(exercise.cell, exercise.starter, unfinished=True))
        self._unfinished.run(exercise.solution, str(exercise.cell.number))
        return parts

    def _lacks(self, code: str) -> str:
        """Without this, a cell could run on stale values and print what Jupyter does not."""
        for name in self._clashes:
            is_imported = name.removesuffix(".py") in mentions.imports(code)
            if is_imported or re.search(rf"""["'](?:\./)?{re.escape(name)}["'/]""", code):
                return f"the course has another `{name}`"
        lost = copy.deepcopy(self._lost)
        for statement in names.statements([code]):
            text = ast.unparse(statement)
            if not isinstance(statement, names.DEFINITIONS) and (cells := lost.of(text) - _own(statement, lost)):
                return f"it uses what cell {min(map(int, cells))} could not provide"
            lost.run(text)
        return ""

    def _program(self, program: Program) -> list[Part]:
        if program.failure:
            self._lose(program)
            return [program]
        whole, notes, lost = program.code, list(program.cell.notes), copy.deepcopy(self._lost)
        while not (failure := self._lacks(program.code)):
            done = self._run(program)
            unfinished = program.unfinished or bool(self._unfinished.of(program.code))
            failure = errors.judge(program, done, self._missing, unfinished, self._is_intact)
            if not failure or not self._skip_import(program, done, failure):
                break
        if not failure:
            self._accept(program)
            return [program]
        causes = [note.partition(": ")[2].rstrip(".") for note in program.cell.notes[len(notes) :] if "import" in note]
        working = [statement for statement in _imports(program.code) if not names.bound(statement) <= self._imported]
        program.code, program.cell.notes, self._lost = whole, notes, lost
        program.give_up(causes[0] if causes else failure)
        self._lose(program)
        return [*self._salvage(program, working), program]

    def _lose(self, program: Program) -> None:
        self._is_intact = False
        statements = names.statements([program.code])
        if statements and isinstance(statements[-1], ast.Expr):  # most likely it only shows something
            statements.pop()
        for statement in statements:
            if not (isinstance(statement, names.IMPORTS) and names.bound(statement) <= self._imported):
                self._lost.run(ast.unparse(statement), str(program.cell.number))

    def _salvage(self, program: Program, imports: list[ast.stmt]) -> list[Program]:
        """The imports of a cell that cannot run, which the cells below may still need."""
        rest = Program(program.cell, "", suffix="-imports")
        for line in (line for line in map(ast.unparse, imports) if line != magics.IMPORT):
            item = self._item(Program(program.cell, f"{rest.code}\n{line}".strip(), suffix=rest.suffix))
            if not self._lacks(line) and self._verifier.ask("run", item, item.code.text)[-1]["status"] == "ok":
                rest.code = item.code.text
        if rest.code:
            self._accept(rest)
        return [rest] if rest.code else []

    def _skip_import(self, program: Program, done: Event, failure: str) -> bool:
        """Make a comment of the import that has failed, unless the cell holds nothing else."""
        if "ImportError" not in done.get("error", {}).get("types", []):
            return False
        line, statements = done["error"]["lines"].get(program.id, 0), names.statements([program.code])
        failed = [statement for statement in statements if statement.lineno <= line <= (statement.end_lineno or 0)]
        if len(failed) != 1 or len(statements) == 1 or not isinstance(failed[0], names.IMPORTS):
            return False
        text = ast.unparse(failed[0])
        program.code = replaced(program.code, failed[0], f"# {text}")
        program.cell.note(f"`{clipped(text, 60)}` has become a comment: {failure}.")
        self._lost.run(text, str(program.cell.number))
        self._is_intact = False
        return True

    def _ask(self, program: Program, share: float = 1, **more: object) -> list[Event]:
        item = self._item(program)
        seconds = item.seconds(max(link.seconds(self._verifier.seconds) for link in [*item.chain, item]))
        return self._verifier.ask("run", item, item.code.text, seconds * share, **more)

    def _run(self, program: Program) -> Event:
        """Sets `input`, `timeout` and `varies`. The last run is the build's own, which then finds it in the cache."""
        other = self._ask(program, 1 / MARGIN, days_ahead=DAYS_AHEAD)
        if other[-1]["status"] == "timeout" and program.cell.stored_error != "KeyboardInterrupt":
            program.options["timeout"] = str(min(9999, ceil(PATIENCE * self._verifier.seconds)))
            other = self._ask(program, days_ahead=DAYS_AHEAD)
        if "EOFError" in other[-1].get("error", {}).get("types", []):
            self._answer(program)
            other = self._ask(program, days_ahead=DAYS_AHEAD)
        if other[-1]["status"] not in ("ok", "error"):
            return other[-1]
        *output, done = self._ask(program)
        reads_clock = bool(_CLOCK.search(program.code)) and not _only_defines(program.code)
        if output != other[:-1] or (output and reads_clock) or _ADDRESS.search(str(output)):
            program.options["varies"] = ""
        return done

    def _answer(self, program: Program) -> None:
        """Jupyter stores each prompt with its answer."""
        answers: list[str] = []
        stored = program.cell.stored_stdout
        while len(answers) < MAX_ANSWERS and (done := self._ask(program, learner=True)[-1])["status"] == "input":
            found = re.search(rf"{re.escape(done['prompt'].rstrip())} ?(.*)\n", stored)
            if found and not re.search(r'["|`]', found[1]):
                answers.append(found[1])
                stored = stored[found.end() :]
            else:
                answers.append("1")
                program.cell.note("The notebook has no usable answer to its `input()`, so the build answers 1.")
            program.options["input"] = "|".join(answers)


def _imports(code: str) -> list[ast.stmt]:
    return [statement for statement in names.statements([code]) if isinstance(statement, names.IMPORTS)]


def _only_defines(code: str) -> bool:
    return all(isinstance(statement, (*names.DEFINITIONS, *names.IMPORTS)) for statement in names.statements([code]))


def _own(statement: ast.stmt, lost: Origins) -> set[str]:
    """The causes that a block has only through variables which it sets itself, as a loop does."""
    own = names.bound(statement) if isinstance(statement, ast.For | ast.With) else set()
    own -= {
        part.target.id
        for part in ast.walk(statement)
        if isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name)
    }
    return set().union(*map(lost.of_name, own)) - lost.of(", ".join(names.read(statement) - own))


def _is_used(tests: Program, below: list[Part]) -> bool:
    """Whether a cell further down may use a name that these tests set."""
    codes = (
        part.solution if isinstance(part, Exercise) else part.code
        for part in below
        if not isinstance(part, Markup) and not getattr(part, "tests", None)
    )
    return bool((tree := parsed(tests.code)) and names.bound(*tree.body) & names.read(*names.statements(codes)))
