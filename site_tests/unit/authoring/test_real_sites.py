"""lessonkit among the real plugins and site generators that other people's sites use."""

import json
import re
import subprocess
import sys

import markdown
import pytest

from courses import build_site, write_course
from lessonkit import cli
from lessonkit.building.build import BuildFailed
from lessonkit.checking.unrendered import unrendered_source
from lessonkit.cli.common import Exit
from lessonkit.pages import COURSE_FILE
from lessonkit.zensical import commands as zensical

SOLUTION = "x * 2 + 0"
EXERCISE = f"""
/// code | Double it
    id: double

Write `double`.

```python starter
def double(x):
    return x
```

```python solution
def double(x):
    return {SOLUTION}
```

```python check
assert double(2) == 4
```
///
"""
TRANSLATED = "# Zwei\n\n[Start](index.md) [Mehr](more.md) ![](a.svg)\n\n/// code | Verdopple\n    id: double\n///\n"
POST = f"---\ndate: 2024-01-01\n---\n\n# Post\n\nFirst $x^2$.\n{EXERCISE}\n<!-- more -->\n\nLater.\n"


def with_zensical(folder):
    zensical.build(folder / "mkdocs.yml", None, strict=True)
    return folder / "site"


either_generator = pytest.mark.parametrize("build", [build_site, with_zensical], ids=["mkdocs", "zensical"])


def pages_of(site):
    return {path.relative_to(site).as_posix() for path in site.rglob("*.html")}


def readable_text(site):
    """Of all files but the engine's and the theme's, with the colours taken out of listings."""
    files = (path for path in site.rglob("*") if path.is_file() and "assets" not in path.relative_to(site).parts)
    return re.sub(r"</?span[^>]*>", "", "".join(path.read_text(errors="replace") for path in files))


@either_generator
def test_a_blog_shows_a_rendered_excerpt(tmp_path, build):
    pages = {"index.md": "# Home", "blog/index.md": "# Blog", "blog/posts/one.md": POST}
    site = build(write_course(tmp_path, pages, plugins=["search", "blog", "lessonkit"]))
    for listing in ("blog", "blog/archive/2024"):
        html = (site / listing / "index.html").read_text()
        assert "Double it" in html and "<math" in html and "Later." not in html
        assert "data-spec" not in html and unrendered_source(html) is None
        link = re.search(r'class="lesson-open"><a href="(.*?)#lesson-double"', html)[1]
        assert 'data-lesson="double"' in (site / listing / link / "index.html").read_text()
    assert SOLUTION not in readable_text(site)


@either_generator
def test_translations_have_their_addresses_links_menu_and_search(tmp_path, build):
    pages = {"index.md": "# Home\n\n[Zwei](two.de.md)", "index.de.md": "# Anfang", "more.md": "# More", "a.svg": ""}
    site = build(write_course(tmp_path, pages | {"two.md": f"# Two\n{EXERCISE}", "two.de.md": TRANSLATED}))
    assert {"de/index.html", "de/two/index.html", "two/index.html"} <= pages_of(site)
    assert 'href="de/two/">Zwei' in (site / "index.html").read_text().replace("./", "")
    html = (site / "de/two/index.html").read_text()
    assert all(link in html for link in ('href="../">Start', 'href="../../more/">Mehr', 'src="../../a.svg"'))
    menu = re.search(r"md-nav--primary.*?<article", html, re.DOTALL)[0]
    assert '<html lang="de"' in html and "Suche" in html and "Anfang" in menu and "More" not in menu
    index = (site / re.search(r'"search": "(search/de/.*?)"', html)[1]).read_text()
    assert "Verdopple" in index and "Double it" not in index
    listed = json.loads((site / COURSE_FILE).read_text())["pages"]
    assert {page["title"]: page["exercises"] for page in listed if page["lesson"] == "two"} == {
        "Two": ["double"],
        "Zwei": ["double"],
    }
    assert SOLUTION not in readable_text(site)


@pytest.mark.parametrize("structure", ["suffix", "folder"])
def test_static_i18n_keeps_its_addresses(tmp_path, structure):
    name = (
        (lambda stem, lang: f"{lang}/{stem}.md")
        if structure == "folder"
        else (lambda stem, lang: f"{stem}.{lang}.md".replace(".en.", "."))
    )
    texts = {("index", "en"): "# Home", ("about", "en"): "# About", ("about", "de"): "# Über"}
    texts |= {("two", "en"): f"# Two\n{EXERCISE}", ("two", "de"): re.sub(r"\[Start.*", "", TRANSLATED)}
    texts |= {("more", "en"): '# More\n\n```python run id="sum"\nprint(1 + 2)\n```'}
    pages = {name(*key): text for key, text in texts.items()}
    languages = [{"locale": "en", "name": "English", "default": True}, {"locale": "de", "name": "Deutsch"}]
    plugins = ["search", {"i18n": {"docs_structure": structure, "languages": languages}}]
    theme = {"name": "material", "font": False}
    before = build_site(write_course(tmp_path / "before", pages, plugins=plugins, theme=theme))
    after = build_site(write_course(tmp_path / "after", pages, plugins=[*plugins, "lessonkit"], theme=theme))
    assert pages_of(after) == pages_of(before) >= {"de/index.html", "de/about/index.html"}
    german = (after / "de/two/index.html").read_text()
    assert "Verdopple" in german and "Prüfen" in german and german.count("lesson.css") == 1
    assert "Ausführen" in (after / "de/more/index.html").read_text()  # not translated, so repeated
    listed = json.loads((after / COURSE_FILE).read_text())["pages"]
    assert {page["url"] for page in listed if page["lesson"] == "two"} == {"two/", "de/two/"}


def test_lessonkit_as_the_only_plugin_keeps_the_search(tmp_path):
    site = build_site(write_course(tmp_path, {"index.md": "# Findable"}, plugins=["lessonkit"]))
    assert "Findable" in (site / "search/search_index.json").read_text()
    assert 'name="search"' in (site / "index.html").read_text()


def test_plain_zensical_refuses_a_new_course_and_publishes_no_solution(tmp_path):
    assert cli.main(["new", str(tmp_path)]) == 0
    (tmp_path / "docs/two.md").write_text(EXERCISE)
    command = [sys.executable, "-m", "zensical", "build"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0 and "lessonkit build --generator zensical" in done.stderr.splitlines()[-1]
    assert SOLUTION not in readable_text(tmp_path / "site")


def test_zensical_reports_mistakes_and_keeps_the_last_site(tmp_path, capsys):
    write_course(tmp_path, {"index.md": "# One\n\n```python rnu\n```\n", "latin.md": "Café".encode("latin-1")})
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("last")
    command = ["build", "--generator", "zensical", "-f", str(tmp_path / "mkdocs.yml")]
    assert cli.main(command) == Exit.NOT_BUILT
    said = capsys.readouterr().err
    assert "docs/index.md:3: unknown role" in said and "docs/latin.md:1: this file is not in UTF-8" in said
    assert (tmp_path / "site/index.html").read_text() == "last"
    assert cli.main([*command, "-d", str(tmp_path)]) == Exit.NOT_BUILT and (tmp_path / "docs/index.md").exists()


def test_check_fails_on_source_that_another_plugin_shows(tmp_path, capsys):
    hook = "def on_page_content(html, page, **_):\n    return html + __import__('markdown').markdown(page.markdown)"
    (tmp_path / "repeat.py").write_text(hook)
    write_course(tmp_path, {"index.md": EXERCISE}, hooks=["repeat.py"])
    assert cli.main(["check", "--no-browser", "-f", str(tmp_path / "mkdocs.yml")]) == Exit.FAILED
    assert "docs/index.md: index.html shows lesson source unrendered: /// code" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('```python run id="a"\nprint(1)\n```', 'python run id="a"'),
        ("/// quiz\n\n- [x] a\n///", "/// quiz"),
        (f"````markdown\n{EXERCISE}\n````", None),
        ("Write `/// quiz` or `python run`.\n\n/// note\nOf pymdownx.\n///", None),
    ],
)
def test_only_source_outside_listings_counts_as_unrendered(text, found):
    assert unrendered_source(markdown.markdown(text, extensions=["fenced_code"])) == found


def test_the_extension_loads_by_name_and_works_alone(tmp_path):
    converter = markdown.Markdown(extensions=["toc", "lessonkit"])
    html = converter.convert(f'# One\n\n```python run id="sum"\nprint(40 + 2)\n```\n{EXERCISE}')
    assert ">42\n<" in html and 'data-lesson="double"' in html and SOLUTION not in html
    with pytest.raises(BuildFailed, match=r"index\.md:3: unknown role"):
        converter.reset().convert("# Two\n\n```python rnu\n```")
    html = markdown.markdown(
        EXERCISE, extensions=["lessonkit"], extension_configs={"lessonkit": {"site_dir": tmp_path}}
    )
    assert (tmp_path / re.search(r'src="([^"]*main\.js)"', html)[1]).is_file()


def test_mkdocs_with_the_extension_alone_asks_for_the_plugin(tmp_path):
    with pytest.raises(BuildFailed, match="add `lessonkit` to `plugins`"):
        build_site(write_course(tmp_path, {"index.md": EXERCISE}, plugins=[], markdown_extensions=["lessonkit"]))


def test_a_site_holds_the_licences_of_what_it_serves(tmp_path):
    text = (build_site(write_course(tmp_path, {"index.md": "[All](licences.txt)"})) / "licences.txt").read_text()
    for holder in ("Digit Lab", "Martin Donath", "Oliver Nightingale", "Pictogrammers", "NumPy Developers", "Marijn"):
        assert holder in text
    assert "Version 2.0, January 2004" in text and "Mozilla Public License Version 2.0" in text


CONFIGS = {
    "mkdocs.yml": """\
\ufeffINHERIT: base.yml\r
site_url: !ENV [NO_SUCH_VARIABLE, "https://example.org/a/"]\r
markdown_extensions:\r
  - pymdownx.superfences:\r
      custom_fences: [{name: poem, class: poem, format: !!python/name:pymdownx.superfences.fence_div_format ''}]\r
""",
    "zensical.toml": """\
[project]
site_name = "A"
site_url = "https://example.org/a/"
plugins.lessonkit.timeout = 5
[project.markdown_extensions.pymdownx.superfences]
custom_fences = [{name = "poem", class = "poem", format = "pymdownx.superfences.fence_div_format"}]
""",
}


@pytest.mark.parametrize("name", CONFIGS)
def test_zensical_takes_a_configuration_as_people_write_it(tmp_path, monkeypatch, name):
    write_course(tmp_path, {"index.md": "```poem\nRoses\n```", "empty.md": "", "a ü.md": "# Ü"})
    (tmp_path / "mkdocs.yml").rename(tmp_path / "base.yml")
    (tmp_path / name).write_bytes(CONFIGS[name].encode())
    monkeypatch.chdir(tmp_path)
    assert cli.main(["build", "--generator", "zensical", "--strict"]) == 0
    assert '<div class="poem">Roses</div>' in (tmp_path / "site/index.html").read_text()
    for page in ("", "empty", "a ü"):
        html = (tmp_path / "site" / page / "index.html").read_text()
        assert "https://example.org/a/" in html and '<meta name="lessonkit"' in html and "<lessonkit-" not in html
