"""A picture for a Jupyter notebook, where the site's style sheet is missing."""

from importlib.resources import files

from lessonkit.runner.markup import to_html
from lessonkit.runner.protocol import Node


def as_html(figure: Node) -> str:
    style = files("lessonkit").joinpath("web/styles/pictures.css").read_text(encoding="utf-8")
    return f"<style>{style}</style>{to_html(figure)}"
