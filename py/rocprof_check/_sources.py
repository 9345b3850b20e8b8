"""Turns paths and loaded objects into files that Node can read."""

from __future__ import annotations

import contextlib
import csv
import json
import math
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any, TypedDict

from ._errors import UsageError
from ._loading import TOOL_KEY, TRACE_FILES, collapse_dict_list, load_frame, load_json, load_rows

__tracebackhide__ = True

OriginFinder = Callable[[object], "str | None"]

_PATH_TYPES = (str, bytes, os.PathLike)
_PANDAS_PARSING_ULPS = 4
_FULLY_LOADED = (".json", ".csv", ".json.gz", ".csv.gz")


class Input(TypedDict):
    path: str
    name: str


def path_input(path: Any) -> Input:
    return {"path": os.fsdecode(path), "name": os.fsdecode(path)}


def _is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the module: if nobody has, there is no instance."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _is_frame(value: object) -> bool:
    return _is_instance(value, "pandas", "DataFrame")


def _is_rows(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, Mapping) for row in value)


def files_behind(source: Any) -> list[str]:
    """The files of a path, a database connection, or one of our Perfetto and OTF2 frames."""
    if isinstance(source, _PATH_TYPES):
        return [os.fsdecode(source)]
    if _is_instance(source, "sqlite3", "Connection"):
        return [file for _, name, file in source.execute("PRAGMA database_list") if name == "main" and file]
    return list(source.attrs.get(TRACE_FILES, ())) if _is_frame(source) else []


def _is_unchanged(loaded: Any, path: str) -> bool:
    try:
        if _is_frame(loaded):
            return bool(loaded.equals(load_frame(path)))
        if _is_rows(loaded):
            return bool(loaded == load_rows(path))
        return bool(collapse_dict_list(loaded) == load_json(path))
    except UsageError:
        return False


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise UsageError(f"a loaded JSON object cannot hold a value of type {type(value).__name__}")


def _write_json(data: Mapping[str, Any], file: IO[str]) -> None:
    root: dict[str, Any] = {TOOL_KEY: data} if "buffer_records" in data and "agents" in data else dict(data)
    if isinstance(root.get(TOOL_KEY), Mapping):
        root[TOOL_KEY] = [root[TOOL_KEY]]
    file.write(json.dumps(root, ensure_ascii=False, separators=(",", ":"), default=_plain))


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if not isinstance(value, float):
        return value
    if value.is_integer():
        return int(value)
    # pandas parses decimals inexactly, and the stray digits would claim a precision that the file never had.
    short = float(f"{value:.15g}")
    return short if abs(short - value) <= _PANDAS_PARSING_ULPS * math.ulp(value) else float(value)


def _write_csv(table: Any, file: IO[str]) -> None:
    rows: Iterable[Iterable[object]]
    if _is_frame(table):
        header = list(table.columns)
        rows = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
    else:
        header = list(dict.fromkeys(name for row in table for name in row))
        rows = ([row.get(name) for name in header] for row in table)
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_csv_cell, row) for row in rows)


def _stand_in(loaded: Any, number: int, known_path: str | None, folder: str) -> Input:
    is_json = isinstance(loaded, Mapping)
    # A statistics file is told from its like only by its name.
    name = f"<argument {number}>"
    if known_path:
        name = os.path.join("<changed>", os.path.basename(known_path).removesuffix(".gz"))
    path = os.path.join(folder, f"{number}.{'json' if is_json else 'csv'}")
    with open(path, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
        (_write_json if is_json else _write_csv)(loaded, file)
    return {"path": path, "name": name}


def _flatten(sources: Iterable[object]) -> Iterator[object]:
    for source in sources:
        if isinstance(source, (list, tuple, set, Iterator)) and not _is_rows(source):
            yield from _flatten(source)
        else:
            yield source


class Sources(contextlib.ExitStack):
    """The files for one request. Those that stand in for objects are removed on exit."""

    def __init__(self, find_origin: OriginFinder) -> None:
        super().__init__()
        self._find_origin = find_origin
        self.has_objects = False

    def inputs(self, sources: Iterable[object]) -> list[Input]:
        numbered = enumerate(_flatten(sources), 1)
        return [found for number, source in numbered for found in self._inputs_of(source, number)]

    def _inputs_of(self, source: object, number: int) -> list[Input]:
        self.has_objects |= not isinstance(source, _PATH_TYPES)
        if files := files_behind(source):
            return [path_input(file) for file in files]
        if not (isinstance(source, Mapping) or _is_rows(source) or _is_frame(source)):
            raise UsageError(
                f"argument {number} is of type {type(source).__name__}; "
                "give a path, a loaded JSON object, CSV rows or a DataFrame"
            )
        path = self._find_origin(source)
        # The file itself gives findings their true places, and Node may have read it already.
        if path and (not path.lower().endswith(_FULLY_LOADED) or _is_unchanged(source, path)):
            return [path_input(path)]
        if _is_rows(source) and not source and not (path and os.path.exists(path)):
            return []  # What a fixture gives for a domain that has no file.
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="rocprof-check-"))
        return [_stand_in(source, number, path, folder)]
