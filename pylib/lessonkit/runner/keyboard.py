"""input() without blocking.

A worker cannot wait for the page unless the host sends special headers. So a run that lacks an answer ends there,
the page asks the learner, and the run starts again with one more answer. No hidden state makes that safe.
"""

import io

from lessonkit.runner.interrupt import interrupt
from lessonkit.runner.output import Output
from lessonkit.runner.words import say


class Keyboard(io.TextIOBase):
    """Stands in for sys.stdin and input()."""

    def __init__(self, output: Output, answers: list[str], someone_there: bool) -> None:
        self._output, self._someone_there = output, someone_there
        self.unused = answers.copy()
        self.question: str | None = None

    def input(self, prompt: object = "", /) -> str:
        if self.unused:
            self._output.write("out", f"{prompt}{self.unused[0]}\n")
            return self.unused.pop(0)
        if not self._someone_there:
            raise EOFError(say("error.no_input"))
        self.question = str(prompt)
        self._output.muted = True
        interrupt()

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return self.input() + "\n"
