"""Each item as HTML, complete without JavaScript. Its prose is left as gaps, which Markdown fills."""

from collections.abc import Callable, Mapping

from lessonkit.authoring.model import Item, Prose
from lessonkit.authoring.render import exercises, widgets
from lessonkit.authoring.render.exercises import predict_choices
from lessonkit.authoring.render.frame import Frame, Parts

__all__ = ["pieces", "predict_choices"]

_BODIES: dict[str, Callable[[Frame], Parts]] = {
    "setup": widgets.cell,
    "run": widgets.cell,
    "predict": exercises.predict,
    "fill": exercises.fill,
    "bug": exercises.bug,
    "code": exercises.code,
    "quiz": exercises.quiz,
    "walk": widgets.walk,
    "form": widgets.form,
    "pad": widgets.pad,
    "shelf": widgets.shelf,
}


def pieces(item: Item, catalogue: Mapping[str, str]) -> list[str | Prose]:
    """HTML and prose by turns."""
    frame = Frame(item, catalogue)
    return frame.pieces(_BODIES[item.kind](frame))
