"""The four programs on their own. browser/test_agreement.py compares them with numpy and the published figures."""

import pytest

import witnesses


@pytest.fixture(scope="module", params=witnesses.LANGUAGES)
def program(request, tmp_path_factory):
    return witnesses.build(request.param, tmp_path_factory.mktemp("program"))


def test_program_prints_the_same_text_as_python_even_on_a_german_computer(program, tmp_path):
    german = {"LANG": "de_DE.UTF-8", "LC_ALL": "de_DE.UTF-8", "JAVA_TOOL_OPTIONS": "-Duser.language=de"}
    assert witnesses.run(program, env=german) == witnesses.run(witnesses.build("Python", tmp_path))


@pytest.mark.parametrize("seed", [0, 2147483647])
def test_program_refuses_a_seed_that_would_stick_at_zero(program, seed):
    with pytest.raises(RuntimeError, match="seed must be from 1 to 2147483646"):
        witnesses.run(program, seed)


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_missing_compiler_is_a_named_skip_but_a_failure_in_ci(ci, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="javac is not installed") as raised:
        witnesses.build("Java", tmp_path)
    assert raised.type is outcome
