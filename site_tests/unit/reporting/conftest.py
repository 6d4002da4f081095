from itertools import count

import pytest

from courses import ROOT, write_course
from lessonkit.plugin import build_course
from lessonkit.reporting.report import make_report
from lessonkit.reporting.submissions import files_in
from scripts.support.exports import export

WORDS = """\
# Words

/// code | Greet
    id: greet

```python starter
count = 2
```

```python solution
count = 2
double = 2 * count
half = count / 2
print("Total", double, half)
```

```python check
assert (double, half) == (4, 1)
```
///

/// fill | Label
    id: label

```python
print(___"Sum"___, 3)
```
///

/// predict | Say
    id: say

```python
print("Sum", 1 + 1)
```
///
"""
GERMAN = """\
---
words: {"Sum": "Summe"}
---

# Wörter

/// code | Grüße
    id: greet
///

/// fill | Beschrifte
    id: label
///

/// predict | Sage
    id: say
///
"""
EXAMPLE = "---\nprogress: false\n---\n\n/// quiz | Not counted\n    id: example\n\n- [ ] no\n- [x] yes\n///\n"


class SmallCourse:
    def __init__(self, folder):
        every_kind = (ROOT / "site_tests/every_kind.md").read_text("utf-8").partition("/// walk")[0]
        self.folder = write_course(
            folder, {"index.md": every_kind, "words.md": WORDS, "words.de.md": GERMAN, "manual.md": EXAMPLE}
        )
        _, self.site = build_course(folder / "mkdocs.yml", folder / "built")
        self._times = count(1_800_000_000_000)

    def item(self, id):
        return next(item for item in self.site.pages["index.md"].lesson.items if item.id == id)

    def saved(self, id, **entry):
        """One entry of work, as the first format has it."""
        lesson = "words" if id in ("greet", "label", "say") else "index"
        base = {} if lesson == "words" else {"base": self.item(id).version}
        return {f"{lesson}#{id}": {"at": next(self._times), **base, **entry}}

    def report(self, folder, files, **options):
        """`files` maps paths to work, text or bytes."""
        for name, content in files.items():
            content = export(content) if isinstance(content, dict) else content
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return make_report(self.site, self.folder / "built", folder, files_in(folder), **options)


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    return SmallCourse(tmp_path_factory.mktemp("small-course"))
