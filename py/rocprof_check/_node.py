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

OLDEST_NODE = (18, 19)
_VERSION_TIMEOUT = 30


def _unusable(problem: str) -> BridgeError:
    return BridgeError(
        f"Node {OLDEST_NODE[0]}.{OLDEST_NODE[1]} or later is needed, but {problem}; install it from "
        "conda-forge (conda install -c conda-forge nodejs), your distribution or https://nodejs.org, "
        "and put it on PATH or in ROCPROF_CHECK_NODE."
    )


@functools.cache
def _why_unusable(node: str) -> str | None:
    try:
        said = subprocess.run(
            [node, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_TIMEOUT
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return f"{node} does not run"
    version = re.match(r"v(\d+)\.(\d+)\S*", said.decode(errors="replace"))
    if not version:
        return f"{node} is not Node"
    return f"{node} is {version[0]}" if (int(version[1]), int(version[2])) < OLDEST_NODE else None


def _find_node() -> str:
    """The one that the user chose. Or else that of this Python's environment, which need not be activated."""
    if chosen := os.environ.get("ROCPROF_CHECK_NODE"):
        names, problem = [chosen], f"ROCPROF_CHECK_NODE ({chosen}) is no program"
    else:
        names, problem = [os.path.join(sys.prefix, "bin", "node"), "node"], "none is on PATH"
    for node in filter(None, map(shutil.which, names)):
        if not (reason := _why_unusable(node)):
            return node
        problem = reason
    raise _unusable(problem)


def _built_file(name: str) -> Path:
    """In the wheel or else, in a checkout and in the npm package, two folders above this package."""
    package = Path(__file__).resolve().parent
    root = package / "_js" if (package / "_js").is_dir() else package.parent.parent
    if not (root / "dist" / name).is_file():
        raise BridgeError(f"the JavaScript is not built; run `npm ci && npm run build` in {root}")
    return root / "dist" / name


def node_command(script: str) -> list[str]:
    return [_find_node(), str(_built_file(script))]


def node_environment() -> dict[str, str]:
    """Python checks and the OTF2 reader run in this interpreter, unless the user named another."""
    return {**os.environ, "ROCPROF_CHECK_PYTHON": os.environ.get("ROCPROF_CHECK_PYTHON") or sys.executable}
