"""Loads JSON and CSV into plain Python objects, and keeps track of the file that each came from."""

from __future__ import annotations

import csv
import gc
import gzip
import json
import os
import weakref
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, Any, TypeVar, Union

from ._errors import UsageError
from ._tables import require_package

if TYPE_CHECKING:
    import pandas as pd

__tracebackhide__ = True

StrPath = Union[str, "os.PathLike[str]"]
T = TypeVar("T")

TOOL_KEY = "rocprofiler-sdk-tool"
TRACE_FILES = "rocprof_check.trace_files"
"""The key in `DataFrame.attrs` under which a frame that cannot hold all of its files names them."""

_LONGEST_CSV_CELL = 1 << 28
_origins: dict[int, str] = {}


class Rows(list[dict[str, str]]):
    """A list that a weak reference can point to."""


def remember(loaded: T, path: StrPath) -> T:
    _origins[id(loaded)] = os.fspath(path)
    weakref.finalize(loaded, _origins.pop, id(loaded), None)
    return loaded


def origin(loaded: object) -> str | None:
    return _origins.get(id(loaded))


def parse_file(path: StrPath, parse: Callable[[IO[str]], T]) -> T:
    """Turns whatever goes wrong with a text file into one line that names it."""
    opener = gzip.open if os.fspath(path).endswith(".gz") else open
    # Millions of new containers would start one fruitless collection after another.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            return parse(file)
    except (OSError, EOFError, ValueError, RecursionError, csv.Error) as error:
        raise UsageError(f"{os.fspath(path)}: {getattr(error, 'strerror', None) or error}") from None
    finally:
        if was_collecting:
            gc.enable()


def collapse_dict_list(data: Any, key: str = TOOL_KEY) -> Any:
    """`{key: [process]}` becomes `{key: process}`; anything else stays as it is."""
    if isinstance(data, dict) and list(data) == [key]:
        processes = data[key]
        if isinstance(processes, (list, tuple)) and len(processes) == 1:
            return {key: processes[0]}
    return data


def load_json(path: StrPath, object_hook: Any = None) -> Any:
    return collapse_dict_list(parse_file(path, lambda file: json.load(file, object_hook=object_hook)))


def load_rows(path: StrPath) -> list[dict[str, str]]:
    usual_limit = csv.field_size_limit(_LONGEST_CSV_CELL)
    try:
        return remember(parse_file(path, lambda file: Rows(csv.DictReader(file))), path)
    finally:
        csv.field_size_limit(usual_limit)


def load_frame(path: StrPath, **settings: Any) -> pd.DataFrame:
    require_package("pandas", "a DataFrame")
    import pandas as pd

    frame: pd.DataFrame = parse_file(path, lambda file: pd.read_csv(file, **settings))
    return remember(frame, path)
