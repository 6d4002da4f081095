"""Adds an entry to one of lessonkit's lists in a configuration, and leaves every other character as it is."""

import json
import re
from contextlib import suppress

import yaml

from lessonkit.importing.config import parse


def _value(mapping: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == key), None)


def _inserted(text: str, at: int, new: str) -> str:
    return text[:at] + new + text[at:]


def _below(text: str, at: int, column: int, line: str) -> str:
    end = re.compile(r"[^\r\n]*").match(text, at)
    assert end
    return _inserted(text, end.end(), ("\r\n" if "\r\n" in text else "\n") + " " * column + line)


def _in_list(text: str, key: yaml.Node, entries: yaml.Node, entry: str) -> str:
    if not isinstance(entries, yaml.SequenceNode):  # nothing, or null
        return text[: key.end_mark.index] + f": [{entry}]" + text[entries.end_mark.index :]
    if not entries.value:
        return _inserted(text, entries.start_mark.index + 1, entry)
    last = entries.value[-1].end_mark.index
    if entries.flow_style:
        return _inserted(text, last, f", {entry}")
    return _below(text, last, entries.start_mark.column, f"- {entry}")


def _in_yaml(text: str, setting: str, entry: str) -> str:
    _, plugins = _value(yaml.compose(text, yaml.SafeLoader), "plugins") or (None, None)
    is_flow, line = bool(getattr(plugins, "flow_style", False)), f"{setting}: [{entry}]"
    for plugin in plugins.value if isinstance(plugins, yaml.SequenceNode) else [plugins]:
        if isinstance(plugin, yaml.ScalarNode) and plugin.value == "lessonkit":
            if is_flow:
                return _inserted(text, plugin.end_mark.index, f": {{{line}}}")
            text = _inserted(text, plugin.end_mark.index, ":")
            return _below(text, plugin.end_mark.index, plugin.start_mark.column + 2, line)
        if not (found := _value(plugin, "lessonkit")):
            continue
        name, options = found
        if listed := _value(options, setting):
            return _in_list(text, *listed, entry)
        if not isinstance(options, yaml.MappingNode):
            return text[: name.end_mark.index] + f": {{{line}}}" + text[options.end_mark.index :]
        if options.flow_style:
            return _inserted(text, options.start_mark.index + 1, line + ", " * bool(options.value))
        return _below(text, name.end_mark.index, options.start_mark.column, line)
    return text


def _in_toml(text: str, setting: str, entry: str) -> str:
    if not (table := re.search(r"(?m)^[ \t]*\[(?:project\.)?plugins\.lessonkit\].*?(?=^[ \t]*\[|\Z)", text, re.DOTALL)):
        return text
    pattern = rf"""(?m)^[ \t]*{setting}\s*=\s*\[(?P<entries>(?:(?:[\s,]|#.*)*+(?:"[^"]*"|'[^']*'))*)"""
    if listed := re.compile(pattern).search(text, *table.span()):
        return _inserted(text, listed.end(), ", " * bool(listed["entries"]) + entry)
    return _below(text, table.start(), 0, f"{setting} = [{entry}]")


def with_entry(text: str, is_toml: bool, setting: str, entry: str) -> str | None:
    """None if that cannot be done without changing something else."""
    is_plain = not is_toml and re.fullmatch(r"[\w./-]+", entry) and yaml.safe_load(entry) == entry
    written = entry if is_plain else json.dumps(entry, ensure_ascii=False)
    with suppress(ValueError, KeyError, yaml.YAMLError):
        changed = (_in_toml if is_toml else _in_yaml)(text, setting, written)
        wanted = parse(text, is_toml)
        options = wanted["plugins"]["lessonkit"]
        wanted["plugins"]["lessonkit"] = options | {setting: [*(options.get(setting) or []), entry]}
        if parse(changed, is_toml) == wanted and ("INHERIT" not in wanted or setting in options):
            return changed
    return None
