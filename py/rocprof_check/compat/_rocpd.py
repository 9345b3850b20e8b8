"""Upstream's `RocpdReader`, but read-only: a wrong path is an error, not a new database."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import UsageError
from .._loading import StrPath
from ._perfetto import as_paths

if TYPE_CHECKING:
    import sqlite3

__tracebackhide__ = True


def _connect(name: str) -> sqlite3.Connection:
    import sqlite3

    if not Path(name).is_file():
        raise UsageError(f"{name}: no such file")
    # Unless it is immutable, SQLite may write files beside the database; if it is, a log is passed over.
    mode = "mode=ro" if Path(f"{name}-wal").exists() else "immutable=1"
    return sqlite3.connect(f"{Path(name).resolve().as_uri()}?{mode}", uri=True)


class RocpdReader:
    def __init__(self, filename: StrPath | Sequence[StrPath]) -> None:
        self.filename = as_paths(filename)

    def read(self, **_settings: object) -> list[sqlite3.Connection]:
        return [_connect(name) for name in self.filename]
