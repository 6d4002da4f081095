"""The engine's text in each language: the catalogues that come with it, and those that a course adds."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from string import Formatter

BUILT_IN = Path(__file__).parent / "messages"
LANGUAGE = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})*")
Catalogue = dict[str, str]


class CatalogueError(Exception):
    pass


def _gaps(text: str) -> set[tuple[str | None, ...]]:
    return {tuple(gap) for _, *gap in Formatter().parse(text) if gap[0] is not None}


def built_in() -> dict[str, Catalogue]:
    english = json.loads((BUILT_IN / "en.json").read_bytes())
    return {path.stem: english | json.loads(path.read_bytes()) for path in sorted(BUILT_IN.glob("*.json"))}


def added(lang: str, path: Path, known: Mapping[str, Catalogue]) -> Catalogue:
    """A text that the file lacks comes from the built-in catalogue of its language, or else from the English."""
    if not LANGUAGE.fullmatch(lang):
        raise CatalogueError(f"`{lang}` is no language code. Write one such as fr or pt-BR.")
    english, base = known["en"], known.get(lang) or known.get(lang.partition("-")[0])
    try:
        catalogue = json.loads(path.read_bytes())
        if not isinstance(catalogue, dict) or not all(isinstance(text, str) for text in catalogue.values()):
            raise ValueError("it must be one JSON object of texts")
        for key, text in catalogue.items():
            if key not in english:
                raise ValueError(f"the engine has no text called {key!r}")
            if not _gaps(text) <= _gaps(english[key]):
                raise ValueError(f"{key!r} may only use the gaps of {english[key]!r}")
        if not base and "page.language" not in catalogue:
            raise ValueError("it must give the language's name as 'page.language'")
    except UnicodeDecodeError as error:
        raise CatalogueError("it is not in UTF-8. Save it with the encoding UTF-8.") from error
    except (OSError, ValueError, RecursionError) as error:
        raise CatalogueError(f"{error}. Start from a copy of {BUILT_IN / 'en.json'}.") from error
    return (base or english) | catalogue


def load(files: Mapping[str, Path]) -> dict[str, Catalogue]:
    known = built_in()
    return known | {lang: added(lang, path, known) for lang, path in files.items()}
