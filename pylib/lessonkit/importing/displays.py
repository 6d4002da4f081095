"""A cell that ends by showing fixed content, such as `Image("cell.png")` or `Math(r"x^2")`, gives prose."""

import ast
from html import escape
from urllib.parse import quote

from lessonkit.importing.source import parsed, replaced


def _as_markup(name: str, value: str, options: dict[str | None, object]) -> tuple[str, bool] | None:
    """With whether that is HTML."""
    match name:
        case "Markdown" | "Latex":
            return value, False
        case "Math":
            return f"$${value.strip().strip('$')}$$", False
        case "HTML":
            return value, True
        case "SVG" if "<svg" in value:
            return value, True
        case "Image" | "SVG":
            return f'<img src="{escape(value)}" width="{escape(str(options.get("width", "")))}">', True
        case "YouTubeVideo":
            return f'<iframe src="https://www.youtube.com/watch?v={quote(value)}"></iframe>', True
        case "IFrame" | "Video" | "Audio":
            return f'<iframe src="{escape(value)}"></iframe>', True
    return None


def split_off(code: str, imported: set[str]) -> tuple[str, str, bool] | None:
    """The code that is left, the markup, and whether that is HTML. `imported` are the names taken from IPython."""
    if not (tree := parsed(code)) or not tree.body or not isinstance(last := tree.body[-1], ast.Expr):
        return None
    match last.value:
        case ast.Call(ast.Name("display"), [shown], []) | shown:
            pass
    if not isinstance(shown, ast.Call) or not isinstance(shown.func, ast.Name) or shown.func.id not in imported:
        return None
    try:
        options = {keyword.arg: ast.literal_eval(keyword.value) for keyword in shown.keywords}
        given = [*map(ast.literal_eval, shown.args), *(options.get(key) for key in ("data", "filename", "url", "src"))]
    except (ValueError, TypeError):
        return None
    value = next(filter(None, given), None)
    markup = _as_markup(shown.func.id, value, options) if isinstance(value, str) else None
    if not markup:
        return None
    only_imports = all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in tree.body[:-1])
    rest = replaced(code, last, "").rstrip()
    # The line above must not begin to show its value.
    return rest + ";" * (
        not only_imports and isinstance(tree.body[-2], ast.Expr) and "#" not in rest.rpartition("\n")[2]
    ), *markup
