"""An answer runs in the same Python as its grader. This finds what it would need to reach the grader and forge a pass.

It reads the code and runs nothing, so it stops the plain attempts and not a determined one.
"""

import ast
import sys

from lessonkit.reporting.equivalence import parsed

_HARMLESS_MODULES = """
    __future__ abc array bisect cmath collections copy csv dataclasses datetime decimal enum fractions functools gzip
    hashlib heapq itertools json math numbers operator pprint random re statistics string struct sys textwrap time
    typing unicodedata warnings zlib
"""
_HARMLESS_SPECIAL_NAMES = "__call__ __init__ __len__ __main__ __name__ __repr__ __str__"
# Those that run text as code, look a name up by its text, write a file, or lead to the interpreter and the runner.
_BUILT_INS = "breakpoint compile delattr eval exec getattr globals locals open setattr vars"
_ATTRIBUTES = f"""
    {_BUILT_INS} attrgetter methodcaller get_field get_type_hints
    dump memmap save savetxt savez tofile
    builtins ctypes ctypeslib importlib inspect io os meta_path modules monitoring setprofile settrace
    ag_frame cr_frame f_back f_builtins f_globals f_locals gi_frame tb_frame
    emit listener runner
"""
_MODULES = sys.stdlib_module_names - set(_HARMLESS_MODULES.split())
_NAMES = frozenset(_BUILT_INS.split())
_MEMBERS = frozenset(_ATTRIBUTES.split()) - {"compile"}  # as in re.compile
_DEVICES = ("/dev/", "/proc/", "/request.json")
UNREADABLE = "Its syntax is newer than this computer's Python, so it could not be screened."


def _is_special(name: str) -> bool:
    """Such as `__eq__`, by which an object can claim to equal anything."""
    return name.startswith("__") and name.isidentifier() and name not in _HARMLESS_SPECIAL_NAMES.split()


def _is_risky_member(name: str) -> bool:
    return name in _MEMBERS or _is_special(name) or (name.startswith("_") and not name.startswith("__"))


def _risky_words(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Load()) if name in _NAMES:
            return [name]
        case ast.Attribute(value=ast.Name(id="self"), attr=name) if name not in _MEMBERS and not _is_special(name):
            return []
        case ast.Attribute(attr=name) if _is_risky_member(name):
            return [name]
        case ast.Import() | ast.ImportFrom():
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            paths = [(prefix + alias.name).split(".") for alias in node.names]
            members = [member for path in paths for member in path[1:] if _is_risky_member(member)]
            return [path[0] for path in paths if path[0] in _MODULES] + members
        case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.keyword(arg=str(name)) | ast.Constant(str(name)):
            return [name[:40]] if _is_special(name) or name.startswith(_DEVICES) else []
    return []


def reason_for_review(code: str, authors_words: frozenset[str]) -> str:
    """Empty if a pass can be taken at its word. What the author's own code uses, an answer may use too."""
    if (tree := parsed(code)) is None:
        return UNREADABLE
    words = sorted({word for node in ast.walk(tree) for word in _risky_words(node)} - authors_words)
    return f"It uses {', '.join(words[:5])}, by which code can forge a pass." if words else ""
