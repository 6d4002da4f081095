"""Runs on the learner's own computer, inside a downloaded script or notebook. Standard library and numpy only."""

import base64
import io
import sys

from lessonkit.export.standalone.data import DataFolder
from lessonkit.export.standalone.redirect import redirect_reads
from lessonkit.runner import localisation

# Not in pictures.py: the build needs this, and has no numpy.
STYLES = ("web/styles/pictures.css", "web/styles/diagrams.css")
_settings = {"notebook": False}  # the cells of a notebook page write values as Jupyter does


def start(site: str, lang: str, shelf: dict[str, str], assets: dict[str, str], notebook: bool = False) -> None:
    """Give lesson code what it has on the page. `shelf` and `assets` are the files in the download, in base64."""
    localisation.choose(lang)
    _settings["notebook"] = notebook
    shelf_files = {f"shelf/{name}": base64.b64decode(content) for name, content in shelf.items()}
    redirect_reads(DataFolder(site, shelf_files, assets))

    import numpy as np  # only now, so that the modules that it imports meet the redirected functions

    np.seterr(all="ignore")  # WebAssembly raises no floating-point warnings
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would refuse most of Unicode when printing to a file
    if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        from lessonkit.export.standalone import jupyter

        jupyter.adapt(shell, notebook)


def run_cells(path: str) -> None:
    """Run the cells of the script at `path`, and exit."""
    from lessonkit.export.standalone import script

    sys.exit(script.run(path, _settings["notebook"]))
