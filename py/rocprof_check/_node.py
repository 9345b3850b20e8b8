"""Finds Node and the built JavaScript."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ._errors import BridgeError

__tracebackhide__ = True

OLDEST_NODE = 20
_VERSION_TIMEOUT = 30


def _unusable(problem: str) -> BridgeError:
    return BridgeError(
        f"Node {OLDEST_NODE} or later is needed, but {problem}; install it from conda-forge "
        "(conda install -c conda-forge nodejs), your distribution or https://nodejs.org, "
        "and put it on PATH or in ROCPROF_CHECK_NODE."
    )


@functools.cache
def _require_recent(node: str) -> None:
    try:
        said = subprocess.run(
            [node, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_TIMEOUT
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        raise _unusable(f"{node} does not run") from None
    version = re.match(r"v(\d+)\S*", said.decode(errors="replace"))
    if not version:
        raise _unusable(f"{node} is not Node")
    if int(version[1]) < OLDEST_NODE:
        raise _unusable(f"{node} is {version[0]}")


def _built_file(name: str) -> Path:
    """In the wheel or else, in a checkout and in the npm package, two folders above this package."""
    package = Path(__file__).resolve().parent
    root = package / "_js" if (package / "_js").is_dir() else package.parent.parent
    if not (root / "dist" / name).is_file():
        raise BridgeError(f"the JavaScript is not built; run `npm ci && npm run build` in {root}")
    return root / "dist" / name


def node_command(script: str) -> list[str]:
    chosen = os.environ.get("ROCPROF_CHECK_NODE")
    node = shutil.which(chosen or "node")
    if not node:
        raise _unusable(f"ROCPROF_CHECK_NODE ({chosen}) is no program" if chosen else "none is on PATH")
    _require_recent(node)
    return [node, str(_built_file(script))]


def node_environment() -> dict[str, str]:
    """Python checks and the OTF2 reader run in this interpreter, unless the user named another."""
    return {**os.environ, "ROCPROF_CHECK_PYTHON": os.environ.get("ROCPROF_CHECK_PYTHON") or sys.executable}
