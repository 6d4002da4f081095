"""Where a notebook's images and links lead on the page."""

import base64
import binascii
import hashlib
import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, unquote_to_bytes

from markdown.extensions.toc import slugify

from lessonkit.importing.notebook import Cell, Notebook
from lessonkit.runner.protocol import clipped

MAX_FILE_BYTES = 20_000_000
IMAGE_TYPES = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
    "image/avif": ".avif",
    "image/svg+xml": ".svg",
}
_IMAGE_SUFFIXES = (*IMAGE_TYPES.values(), ".jpeg", ".bmp")
_SCHEME = re.compile(r"(?:([a-zA-Z][a-zA-Z0-9+.-]+):|//)")
_DATA = re.compile(r"data:([\w/+-]+)([^,]*),(.*)", re.DOTALL)


def is_remote(address: str) -> bool:
    return address.lower().startswith(("http://", "https://", "//"))


def page_name(stem: str, languages: Collection[str]) -> str:
    """The notebook's own name, unless that would break an address or mean something to the build."""
    name = re.sub(r"[^\w .,()+-]+", "-", stem).strip(" .-") or "notebook"
    first, dot, last = name.rpartition(".")
    name = f"{first}-{last}" if dot and last in languages else name  # else it would be a translation
    return f"{name}-notebook" if name.lower() == "readme" else name


class Links:
    """`pages` maps the names of notebooks to those of their pages. `files` are to be written below docs/."""

    def __init__(self, notebook: Notebook, page: str, pages: Mapping[str, str]) -> None:
        self._notebook, self._pages = notebook, pages
        self._folder = re.sub(r"[^\w-]+", "-", page) + "_files"
        self.files: dict[str, bytes] = {}

    def _keep(self, name: str, content: bytes) -> str:
        """The name holds a digest, so a file that is there already is the same file."""
        path = PurePosixPath(re.sub(r"[^\w.-]+", "-", name).lstrip(".")[-80:])
        kept = f"{self._folder}/{path.stem}-{hashlib.sha256(content).hexdigest()[:8]}{path.suffix.lower()}"
        self.files[kept] = content
        return quote(kept)

    def bundled(self, name: str, bundle: Mapping[str, Any]) -> str | None:
        """The image in an attachment or an output."""
        for kind in (kind for kind in IMAGE_TYPES if kind in bundle):
            text = str(bundle[kind])
            try:
                content = text.encode(errors="replace") if text.lstrip().startswith("<") else base64.b64decode(text)
            except (binascii.Error, ValueError):
                continue
            if 0 < len(content) <= MAX_FILE_BYTES:
                return self._keep(PurePosixPath(name).stem + IMAGE_TYPES[kind], content)
        return None

    def _copied(self, address: str, cell: Cell, what: str, suffixes: Collection[str]) -> str | None:
        names = (address, unquote(re.split("[?#]", address)[0]), unquote(address).replace("\\", "/"))
        found = (self._notebook.file(name) or self._notebook.file(name.removeprefix("files/")) for name in names)
        path = next(filter(None, found), None)
        if not path:
            fault = "it is not in the notebook's folder or below it"
        elif path.suffix.lower() not in suffixes:
            fault = "files of this type are not copied"
        elif path.stat().st_size > MAX_FILE_BYTES:
            fault = f"it is over {MAX_FILE_BYTES:,} bytes"
        else:
            return self._keep(path.name, path.read_bytes())
        cell.note(f"The {what} `{clipped(address, 100)}` is left out: {fault}.")
        return None

    def image(self, address: str, cell: Cell) -> str | None:
        """For an image that is not remote."""
        if address.startswith("attachment:"):
            name = address.removeprefix("attachment:")
            kept = self.bundled(unquote(name), cell.attachments.get(name) or cell.attachments.get(unquote(name), {}))
        elif data := _DATA.fullmatch(address):
            content = unquote_to_bytes(data[3])
            encoded = content if "base64" in data[2] else base64.b64encode(content)
            kept = self.bundled("image", {data[1]: encoded.decode(errors="replace")})
        else:
            return self._copied(address, cell, "image", _IMAGE_SUFFIXES)
        if not kept:
            cell.note(f"The image `{clipped(address, 40)}` is left out: it is missing, damaged or too large.")
        return kept

    def link(self, address: str, cell: Cell) -> str | None:
        """For a link that leaves the page."""
        if scheme := _SCHEME.match(address):
            if (scheme[1] or "https").lower() in ("http", "https", "ftp", "mailto", "tel"):
                return quote(address, safe="%/:?#@!&+,;=~")
            cell.note(f"The link to `{clipped(address, 40)}` is left out: it is no web address.")
            return None
        path, _, fragment = unquote(address).partition("#")
        if not path.lower().endswith(".ipynb"):
            return self._copied(address, cell, "link to", (*_IMAGE_SUFFIXES, ".pdf", ".csv", ".tsv", ".txt"))
        if page := self._pages.get(PurePosixPath(path).stem):
            return quote(f"{page}.md") + (f"#{slug}" if (slug := slugify(fragment, "-")) else "")
        cell.note(f"The link to `{path}` is left out: that notebook has no page. Import the two together.")
        return None
