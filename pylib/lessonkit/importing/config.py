"""A course's mkdocs.yml or zensical.toml, read without its site generator."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from yaml_env_tag import construct_env_tag

from lessonkit.building.build import BuildFailed
from lessonkit.building.settings import Settings


class Dialect(NamedTuple):
    """What the site's Markdown can do."""

    admonitions: bool = True
    nested_fences: bool = True
    maths: bool = True
    snippets: bool = False
    to_docs: str = "../"  # from a page's address to docs/; empty where the site generator corrects raw HTML

    def address_in_html(self, address: str) -> str:
        if not self.to_docs or address.startswith(("#", "//")) or ":" in address:
            return address
        return self.to_docs + address.replace(".md#", "/#").removesuffix(".md") + "/" * address.endswith(".md")


class _Loader(yaml.SafeLoader):
    """Tags for the site generator, such as !!python/name, are of no interest here."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda loader, tag, node: None)


def parse(text: str, is_toml: bool) -> dict[str, Any]:
    """Raises ValueError or YAMLError."""
    whole = tomllib.loads(text) if is_toml else yaml.load(text, _Loader)
    if not isinstance(whole, dict):
        raise ValueError("it holds no settings")
    config: dict[str, Any] = whole.get("project", whole) if is_toml else whole
    for key in ("plugins", "markdown_extensions"):  # each may be a list of names and mappings, or one mapping
        if isinstance(entries := config.get(key), list | dict):
            named = (
                e if isinstance(e, dict) else {e: None} for e in (entries if isinstance(entries, list) else [entries])
            )
            config[key] = {name: options or {} for entry in named for name, options in entry.items()}
    return config


def _read(file: Path) -> dict[str, Any]:
    config = parse(file.read_text("utf-8-sig"), file.suffix == ".toml")
    if "INHERIT" not in config:
        return config
    parent = _read(file.parent / config["INHERIT"])
    plugins = {
        name: parent.get("plugins", {}).get(name, {}) | config.get("plugins", {}).get(name, {})
        for name in [*parent.get("plugins", {}), *config.get("plugins", {})]
    }
    return parent | config | {"plugins": plugins}


class Config:
    def __init__(self, file: Path, is_zensical: bool = False) -> None:
        """Raises BuildFailed."""
        self.file, self.root, self._is_zensical = file, file.absolute().parent, is_zensical or file.suffix == ".toml"
        self.reload()

    def reload(self) -> None:
        try:
            config = _read(self.file)
            self.docs: Path = self.root / (config.get("docs_dir") or "docs")
        except (OSError, ValueError, TypeError, yaml.YAMLError, RecursionError) as error:
            raise BuildFailed(f"{self.file} cannot be read: {error}") from error
        plugins = config.get("plugins")
        if not isinstance(plugins, dict) or not isinstance(plugins.get("lessonkit"), dict):
            raise BuildFailed(f"{self.file} does not use lessonkit. Add `lessonkit` to its `plugins`.")
        if not self.docs.is_dir():
            raise BuildFailed(f"There is no folder {self.docs}. Put the pages there, or set `docs_dir`.")
        self._config = config
        self.given: dict[str, Any] = plugins["lessonkit"]
        self.nav = str(config.get("nav") or "")

    def listed(self, setting: str) -> list[str]:
        return list(self.given.get(setting) or [])

    def settings(self, **more: list[str]) -> Settings:
        """Loaded, with `more` entries in its lists."""
        settings = Settings(self.given | {name: self.listed(name) + added for name, added in more.items()}, self.file)
        settings.load()
        return settings

    def dialect(self, has_cells: bool) -> Dialect:
        has_defaults = self.file.suffix == ".toml" and "markdown_extensions" not in self._config
        extensions = str(["admonition", "superfences"] if has_defaults else self._config.get("markdown_extensions"))
        return Dialect(
            admonitions="admonition'" in extensions,
            nested_fences=has_cells or "superfences'" in extensions,
            maths=self.given.get("maths") is not False or "arithmatex'" in extensions,
            snippets="snippets'" in extensions,
            to_docs="" if self._is_zensical or self._config.get("use_directory_urls") is False else "../",
        )
