"""Makes a notebook's cells behave as the page's do."""

import sys
from functools import partial
from typing import Any

from lessonkit.export.standalone import pictures
from lessonkit.runner.run import plainly


def adapt(shell: Any, notebook: bool) -> None:
    del sys.argv[1:]  # the kernel's own arguments, which lesson code would take for the learner's
    shell.events.register("post_run_cell", pictures.finish)
    if not notebook:
        shell.displayhook.compute_format_data = partial(plainly, shell.displayhook.compute_format_data)
