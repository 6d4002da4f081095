"""Material's search: an index for each language, in which unchanged pages are not read again."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from lessonkit.authoring.elements import thinned
from lessonkit.pages import SEARCH_INDEX, SitePage
from lessonkit.toolchain.memo import remembered


def split_by_language(site_dir: Path, pages: Iterable[SitePage]) -> None:
    """Like its menu, a page's search leads only to pages in its language. web/theme.js fetches the right index."""
    moved = {page.url: page.search_index for page in pages if page.search_index != SEARCH_INDEX}
    if not moved or not (site_dir / SEARCH_INDEX).exists():
        return
    whole = json.loads((site_dir / SEARCH_INDEX).read_bytes())
    parts: dict[str, list[Any]] = {name: [] for name in [SEARCH_INDEX, *moved.values()]}
    for entry in whole["docs"]:
        parts[moved.get(entry["location"].partition("#")[0], SEARCH_INDEX)].append(entry)
    for name, entries in parts.items():
        (site_dir / name).parent.mkdir(exist_ok=True)
        (site_dir / name).write_text(json.dumps(whole | {"docs": entries}, separators=(",", ":")), encoding="utf-8")


def quicken(config: MkDocsConfig) -> None:
    index = getattr(config.plugins.get("material/search"), "search_index", None)
    if not index or "add_entry_from_context" in vars(index) or "jieba" in sys.modules:  # that reads dictionaries
        return
    add = index.add_entry_from_context

    def entries_of(page: Page) -> list[Any]:
        content, others = page.content or "", index.entries
        page.content = thinned(content)
        index.entries = entries = list[Any]()
        add(page)
        page.content, index.entries = content, others
        return entries

    def add_page(page: Page) -> None:
        inputs = repr([page.title, page.meta]) + (page.content or "")
        entries = remembered(f"index {config.docs_dir} {page.url}", inputs, lambda: entries_of(page))
        index.entries += map(dict, entries)

    index.add_entry_from_context = add_page
