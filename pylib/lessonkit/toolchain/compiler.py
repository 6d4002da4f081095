"""Runs inside Pyodide, because only the browser's own Python can write its .pyc files."""

import base64
import importlib.util
import json
import marshal
import os

UNCHECKED_HASH_HEADER = b"\x01" + bytes(11)


def serve() -> None:
    with open("/request.json", encoding="utf-8") as file:
        sources = json.load(file)["sources"]
    compiled = {}
    for path, source in sources.items():
        try:
            code = compile(base64.b64decode(source), path, "exec", dont_inherit=True)
        except (SyntaxError, RecursionError):  # a package may hold templates, or code for another Python
            continue
        data = importlib.util.MAGIC_NUMBER + UNCHECKED_HASH_HEADER + marshal.dumps(code)
        compiled[path + "c"] = base64.b64encode(data).decode()
    event = {"type": "done", "status": "ok", "compiled": compiled}
    os.write(os.open("/dev/events", os.O_WRONLY), json.dumps(event).encode())
