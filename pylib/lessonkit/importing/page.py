"""Writes the parts of a page as lesson source."""

import json
import re

from lessonkit.export.to_markdown import fenced
from lessonkit.importing.config import Dialect
from lessonkit.importing.links import Links
from lessonkit.importing.model import Exercise, Markup, Part, Program
from lessonkit.importing.nbgrader import check_of
from lessonkit.importing.notebook import Cell, clean
from lessonkit.importing.prose import Prose
from lessonkit.importing.writer import listing

MAX_STORED_LINES = 200


def source_of(part: Program | Exercise) -> str:
    if isinstance(part, Program):
        options = (f'{name}="{value}"' if value or name == "input" else name for name, value in part.options.items())
        return fenced(part.code, " ".join([f'python run id="{part.id}"', *options]))
    header = ["/// code", *(f"    {name}: {value}" for name, value in {"id": part.cell.id, **part.options}.items())]
    fences = {"starter": part.starter, "solution": part.solution, "check": check_of(part)}
    fences['inputs cases="1"'] = check_of(part, autotests=True)
    body = [fenced(code, f"python {role}") for role, code in fences.items() if code]
    return "\n\n".join(["\n".join(header), *body, "///"])


def _stored_outputs(cell: Cell, links: Links) -> list[str]:
    """What Jupyter showed, for a cell that the page cannot run."""
    blocks: list[str] = []
    for output in cell.outputs:
        data = output.get("data") or {}
        if image := links.bundled("output", data):
            alt = re.sub(r"[^\w .,-]", "", clean(data.get("text/plain", "")).partition("\n")[0])[:100]
            blocks.append(f"![{alt}]({image})")
            continue
        error = f"{output.get('ename')}: {output.get('evalue')}" if output["output_type"] == "error" else ""
        lines = clean(error or output.get("text") or data.get("text/plain", "")).strip("\n").split("\n")
        if any(map(str.strip, lines)) and not re.fullmatch(r"\[?<.*(?:object|at 0x\w+)>\]?", lines[0]):
            shown = [line[:1000] for line in lines[:MAX_STORED_LINES]] + ["…"] * (len(lines) > MAX_STORED_LINES)
            blocks.append(listing("\n".join(shown), "text"))
    return blocks


def write(parts: list[Part], links: Links, dialect: Dialect) -> str:
    prose = Prose(links)
    texts = {part: prose.read(part.cell, part.source, part.is_html) for part in parts if isinstance(part, Markup)}
    title = prose.link()
    blocks: list[str] = []
    for part in parts:
        if isinstance(part, Markup):
            blocks = prose.write(texts[part], dialect, blocks)
        elif isinstance(part, Program) and part.failure:
            blocks += [listing(part.code, part.language), *_stored_outputs(part.cell, links)]
        else:
            blocks.append(source_of(part))
    front_matter = ["---", "notebook: true", "---"]
    if title and not blocks[0].startswith("# "):  # only a heading at the very top names the page
        front_matter.insert(1, f"title: {json.dumps(title, ensure_ascii=False)}")
    text = "\n\n".join(["\n".join(front_matter), *blocks]) + "\n"
    return re.sub(r"(?m)^([> \t]*)(;*-+8<-+)", r"\1;\2", text) if dialect.snippets else text
