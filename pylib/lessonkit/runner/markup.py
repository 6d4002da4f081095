"""Nodes as HTML, for pages that are read before Python has loaded and for notebooks."""

from html import escape

from lessonkit.runner.protocol import Node

_VOID = {"img", "input"}


class Html(str):
    """Markup that is already safe to put into a page."""


def to_html(tree: Node | str) -> str:
    if isinstance(tree, str):
        return tree if isinstance(tree, Html) else escape(tree, quote=False)
    tag, attributes, *children = tree
    start = "".join([f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in attributes.items()), ">"])
    if tag == "pre" and children and str(children[0]).startswith("\n"):
        start += "\n"  # HTML drops a first line break
    return start if tag in _VOID else f"{start}{''.join(map(to_html, children))}</{tag}>"
