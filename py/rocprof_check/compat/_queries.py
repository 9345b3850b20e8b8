"""SQL on a trace, in SQLite, with the part of the trace processor's tables that upstream's suites use."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from .._checker import find_run
from .._errors import UsageError
from .._sources import path_input
from .._tables import fetch_columns, require_package

if TYPE_CHECKING:
    import pandas as pd

__tracebackhide__ = True

_COUNTERS = """
CREATE TABLE counter_track AS SELECT MIN(rowid) AS id, track AS name FROM samples GROUP BY track;
CREATE VIEW counter AS
  SELECT samples.rowid AS id, ts, counter_track.id AS track_id, value
  FROM samples JOIN counter_track ON track = name
"""

_SERVED = (
    "slice (id, arg_set_id, ts, dur, category, name, depth), "
    "args (arg_set_id, key, int_value, string_value, real_value), "
    "counter (id, ts, track_id, value) and counter_track (id, name)"
)


def query_trace(path: str, query: str) -> pd.DataFrame:
    require_package("pandas", "query_tp")
    import sqlite3

    import pandas as pd

    run = find_run([path_input(path)])
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        for table, word in {"slice": "slice", "args": "args", "samples": "counter"}.items():
            if word not in query.lower():
                continue
            types, cells = fetch_columns("traceTable", run=run, table=table)
            database.execute(f"CREATE TABLE {table} ({', '.join(types)})")
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(types))})", zip(*cells))
            if table == "samples":
                database.executescript(_COUNTERS)
        try:
            cursor = database.execute(query)
            rows = cursor.fetchall()
        except (sqlite3.Error, sqlite3.Warning) as error:
            raise UsageError(
                f"query_tp: {error}. It serves only {_SERVED}; for more, use the package perfetto"
            ) from None
    # Objects, as the trace processor gives: pandas would round a column of integers that has a gap.
    return pd.DataFrame(rows, columns=[name for name, *_ in cursor.description or ()], dtype=object)
