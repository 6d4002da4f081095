"""Compiles and runs the four receipt programs of docs/programs, which share no code with digitlab."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from deno import find_deno_bin

import printed_figures

PROGRAMS = Path(__file__).parents[1] / "docs" / "programs"
LANGUAGES = ("Java", "C#", "JavaScript", "Python")
MORE_SEEDS = (1, 2024, 2147483646)  # The smallest seed, an ordinary one and the largest.


def tool(name):
    if path := shutil.which(name):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    give_up(f"{name} is not installed (.ci/run shows where it comes from)")


def run(command, *arguments, env=None):
    """What the command printed. Raises RuntimeError with its messages if it fails."""
    words = [str(word) for word in (*command, *arguments)]
    result = subprocess.run(words, capture_output=True, text=True, timeout=120, env=os.environ | (env or {}))
    if result.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def build(language, folder):
    """Compile a language's program into `folder`, if it needs compiling, and return the command that runs it."""
    match language:
        case "Java":
            run([tool("javac"), "-d", folder, PROGRAMS / "Receipt.java"])
            return [tool("java"), "-cp", folder, "Receipt"]
        case "C#":
            run([tool("mcs"), f"-out:{folder / 'Receipt.exe'}", PROGRAMS / "Receipt.cs"])
            return [tool("mono"), folder / "Receipt.exe"]
        case "JavaScript":
            return [find_deno_bin(), "run", "--no-config", PROGRAMS / "receipt.js"]
        case "Python":
            return [sys.executable, "-I", "-S", PROGRAMS / "receipt.py"]  # -S: no installed package can be imported.
    raise ValueError(f"There is no program in {language}.")


def parse(output):
    """A program's output in the shape of receipt-reference.json."""
    sections = re.split(r"\n\n(?=[A-Z])", output)
    return printed_figures.parse(dict(zip(printed_figures.CELLS, sections, strict=True)))
