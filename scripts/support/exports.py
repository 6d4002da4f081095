"""Export files for tests and benchmarks, written as docs/project/formats.md describes them."""

import json
from collections.abc import Mapping


def checksum(content: object) -> str:
    value = 0x811C9DC5
    for byte in json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode():
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    return f"{value:08x}"


def export(work: Mapping[str, object], name: str = "", course: str = "Test course", format: int = 3) -> str:
    content: dict[str, object] = {"work": work, "shelf": {}, **({"name": name} if name else {})}
    head = {"program": "lessonkit", "format": format, "course": course, "checksum": checksum(content)}
    return json.dumps(head | content, ensure_ascii=False, indent=1)
