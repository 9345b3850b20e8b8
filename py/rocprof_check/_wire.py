"""JSON that keeps every number exact: what a double cannot hold travels as {"$int"} or {"$float"}."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import UsageError

__tracebackhide__ = True

_MAX_SAFE_INTEGER = 2**53 - 1


def _tag(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays, and pandas' columns
        value = value.tolist()
    if isinstance(value, int) and abs(value) > _MAX_SAFE_INTEGER:
        return {"$int": str(value)}
    if isinstance(value, float) and not math.isfinite(value):
        return {"$float": json.dumps(value)}
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {key: _tag(member) for key, member in value.items()}
    if isinstance(value, Iterable):
        return [_tag(member) for member in value]
    raise UsageError(f"a value of type {type(value).__name__} cannot be an argument")


def _untag(value: dict[str, Any]) -> Any:
    if "$int" in value:
        return int(value["$int"])
    return float(value["$float"]) if "$float" in value else value


def encode(value: object) -> bytes:
    return json.dumps(_tag(value)).encode() + b"\n"


def decode(line: bytes) -> Any:
    return json.loads(line, object_hook=_untag)


def as_options(arguments: Mapping[str, object]) -> dict[str, object]:
    """Keyword arguments as Node takes them: in camel case, and without those that are None."""
    given = ((name, value) for name, value in arguments.items() if value is not None)
    return {re.sub("_([a-z])", lambda found: found[1].upper(), name): value for name, value in given}
