"""The built-in catalogues, as their files have them: the engine itself falls back to English without a word."""

import json
import re
from itertools import pairwise

import pytest

from lessonkit.catalogues import BUILT_IN

ENGLISH = json.loads((BUILT_IN / "en.json").read_bytes())
GAP_OR_CODE = re.compile(r"`[^`]*`|\{\w+\}")
SAME_IN_ENGLISH = {"de": {"page.kind.quiz"}, "es": set()}


@pytest.fixture(params=sorted({path.stem for path in BUILT_IN.glob("*.json")} - {"en"}))
def lang(request):
    return request.param


@pytest.fixture
def catalogue(lang):
    return json.loads((BUILT_IN / f"{lang}.json").read_bytes())


def word_pairs(text):
    words = re.findall(r"\w+|\S", GAP_OR_CODE.sub("|", text))
    return {" ".join(pair) for pair in pairwise(words) if "".join(pair).isalpha()}


def test_the_keys_are_the_english_ones(catalogue):
    assert catalogue.keys() == ENGLISH.keys()


def test_gaps_and_code_are_the_english_ones(catalogue):
    def kept(texts):
        return {key: set(GAP_OR_CODE.findall(text)) for key, text in texts.items()}

    assert kept(catalogue) == kept(ENGLISH)


def test_nothing_is_left_in_english(lang, catalogue):
    assert {key for key, text in catalogue.items() if text == ENGLISH.get(key)} == SAME_IN_ENGLISH[lang]
    shared = word_pairs(" | ".join(catalogue.values())) & word_pairs(" | ".join(ENGLISH.values()))
    assert shared <= {"pip install"}


def test_a_text_that_mentions_a_button_gives_its_name(catalogue):
    for button in ("page.run", "page.reset", "page.export", "page.import_apply"):
        mention = re.compile(rf"(?:[Pp]ress |“|[.;] ){ENGLISH[button]}\b")
        mentions = [key for key, text in ENGLISH.items() if mention.search(text)]
        assert mentions
        assert [key for key in mentions if catalogue[button] not in catalogue[key]] == []


def test_the_engine_uses_every_key():
    """Code names a text in quotes, by its key or the key's last part. TypeScript may add a stem: `import_${side}`."""
    engine = BUILT_IN.parent
    files = [path for path in engine.rglob("*") if path.suffix in (".py", ".ts") and "node_modules" not in path.parts]
    source = "".join(path.read_text("utf-8") for path in files)
    quoted = set(re.findall(r"""(?<=["'])[\w.]+(?=["'])""", source))
    ends = quoted | set(re.findall(r"\{ (\w+):", source))
    names = quoted | {stem + end for stem in re.findall(r"say\(`(\w+)\$", source) for end in ends}
    assert [key for key in ENGLISH if not {key, key.rpartition(".")[2]} & names] == []
