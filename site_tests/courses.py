"""Small courses for tests, written to a folder and built in this process."""

from pathlib import Path
from textwrap import dedent

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config

ROOT = Path(__file__).parent.parent
# A script for `visit(before=...)`. Under Save-Data, Python starts only when it is asked for.
SAVE_DATA = "Object.defineProperty(navigator, 'connection', {value: {saveData: true}});"


def write_course(folder, pages, settings=None, **more):
    """`pages` maps paths below docs/ to text or bytes; `settings` are the plugin's; `more` goes into mkdocs.yml."""
    for name, content in pages.items():
        path = folder / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    config = {
        "site_name": "Test course",
        "theme": {"name": "material", "font": False, "features": ["navigation.instant"]},
        "plugins": ["search", {"lessonkit": settings or {}}],
    }
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(config | more), encoding="utf-8")
    return folder


def build_site(folder, site_dir=None):
    """Build strictly and return the site's folder. MkDocs keeps the plugin, so all builds share one warm Python."""
    site_dir = site_dir or folder / "site"
    config = load_config(str(folder / "mkdocs.yml"), site_dir=str(site_dir), strict=True)
    config.plugins.on_startup(command="build", dirty=False)
    build(config)
    return site_dir
