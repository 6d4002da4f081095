"""Programs as a class might write them, made from an exercise's solution and its expected mistakes."""

import ast
import random
import re

NAMES = ["result", "out", "res", "tmp", "val", "answer", "ans", "z", "my_value", "temp", "r", "output"]
REMARKS = ["my answer", "TODO: check this", "see the hint", "works now", "not sure", "from the lecture", "shape?"]
SLIPS = [("+", "-"), ("-", "+"), ("*", "/"), ("/", "*"), ("0", "1"), ("1", "0"), ("@", "*"), ("<", ">"), (".T", "")]
SLIPS += [("return ", ""), (":\n", "\n"), ("np.", ""), ("sum", "mean"), (")\n", "\n"), ("max", "min")]


def restyled(code: str, given: str, rng: random.Random) -> str:
    """With other names for its own variables, other spacing, and comments."""
    own = set(re.findall(r"(?m)^ +(\w+) = ", code)) - set(re.findall(r"\w+", given))
    free = [name for name in NAMES if not re.search(rf"\b{name}\b", code + given)]
    for old, new in zip(sorted(own), rng.sample(free, len(free)), strict=False):
        if rng.random() < 0.7:
            code = re.sub(rf"(?<![\w.])\b{old}\b(?!=)", new, code)
    lines = code.split("\n")
    for number, line in enumerate(lines):
        if line.strip() and line not in given and "'" not in line and '"' not in line:
            line = re.sub(r"(?<=\S) ([-+*/@]) ", r"\1", line) if rng.random() < 0.3 else line
            line = line.replace(", ", ",") if rng.random() < 0.3 else line
            lines[number] = f"{line}  # {rng.choice(REMARKS)}" if rng.random() < 0.15 else line
    return "\n".join(lines) + "\n" * rng.randrange(3)


def rewritten(code: str, style: int) -> str:
    """One of many right programs with another syntax tree. Each bit of `style` gives one more value a variable."""
    tree = ast.parse(code)
    for parent in list(ast.walk(tree)):
        if not isinstance(parent, ast.FunctionDef | ast.For | ast.Module):
            continue
        for statement in [*reversed(parent.body)]:
            if isinstance(statement, ast.Return | ast.Assign | ast.AugAssign) and statement.value:
                style, is_chosen = divmod(style, 2)
                if is_chosen:
                    step = ast.Assign([ast.Name("step_value", ast.Store())], statement.value, lineno=0)
                    statement.value = ast.Name("step_value", ast.Load())
                    parent.body.insert(parent.body.index(statement), step)
    return ast.unparse(tree) + (f"\ntries = {style}" if style else "")


def slipped(code: str, rng: random.Random) -> str:
    """With one slip, such as another operator or a missing bracket. A few are harmless."""
    places = [(found.start(), old, new) for old, new in SLIPS for found in re.finditer(re.escape(old), code)]
    if not places:
        return code + "s"
    start, old, new = rng.choice(places)
    return code[:start] + new + code[start + len(old) :]
