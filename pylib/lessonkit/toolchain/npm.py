"""npm packages without Node: Deno installs them and checks each against its hash in a lock file."""

import os
import shutil
import subprocess
from pathlib import Path

from deno import find_deno_bin

from lessonkit.toolchain import cache

DENO_ENVIRONMENT = {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1"}
DOWNLOAD_ADVICE = "Check the network connection and run the command again. Nothing half-done was kept."


def deno(*arguments: str | Path, cwd: Path, failure: str) -> None:
    done = subprocess.run(
        [find_deno_bin(), *arguments], cwd=cwd, env=os.environ | DENO_ENVIRONMENT, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise cache.ToolchainError(f"{done.stderr.strip()}\n{failure}")


def install(project: Path) -> Path:
    """The cached node_modules folder for the deno.json and deno.lock in `project`."""
    manifests = [project / "deno.json", project / "deno.lock"]

    def make(folder: Path) -> None:
        for manifest in manifests:
            shutil.copy(manifest, folder)
        failure = f"Could not download the npm packages of {manifests[0]}. {DOWNLOAD_ADVICE}"
        # Deno's usual layout links packages by absolute path on Windows, and this folder is about to be renamed.
        layout = ("--node-modules-dir=manual", "--node-modules-linker=hoisted")
        deno("install", "--frozen", *layout, cwd=folder, failure=failure)

    return cache.folder(f"npm-{cache.digest_files(manifests)}", make) / "node_modules"
