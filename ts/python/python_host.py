"""The Python end of the host: calls a function of a script, with JSON text in and out."""

from __future__ import annotations

import functools
import importlib.util
import json
import os
import sys
from pathlib import Path
from types import ModuleType

MAX_SAFE_INTEGER = 2**53 - 1
OLDEST_PYTHON = (3, 9)

if sys.version_info < OLDEST_PYTHON:
    raise RuntimeError("Python is too old")

# Leave no trace of pythonia: a Node that a check starts would take the channel for its own,
# and its modules would hide a user's of the same names.
os.environ.pop("NODE_CHANNEL_FD", None)
sys.path[:] = [entry for entry in sys.path if Path(entry).name != "pythonia"]
sys.modules.pop("proxy", None)


@functools.cache
def _load(script: str) -> ModuleType:
    sys.path.append(str(Path(script).parent))
    spec = importlib.util.spec_from_file_location(f"_rocprof_check_{Path(script).stem}", script)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _exact(value: object) -> object:
    """Integers that a double would round become decimal strings."""
    if isinstance(value, dict):
        return {key: _exact(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_exact(item) for item in value]
    return str(value) if isinstance(value, int) and abs(value) > MAX_SAFE_INTEGER else value


def answer(request: str) -> str:
    call = json.loads(request)
    try:
        os.chdir(call["cwd"])
        value = getattr(_load(call["script"]), call["name"])(**call["keywords"])
        return json.dumps({"value": _exact(value)}, allow_nan=False)
    except BaseException as error:  # SystemExit too: it must not end the interpreter.
        return json.dumps({"error": f"{type(error).__name__}: {error}"})
