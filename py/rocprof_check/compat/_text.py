"""Loads the suites' text files: the summary, the log of collection periods, and an iteration range."""

from __future__ import annotations

import csv
import io
import re
from typing import IO, TYPE_CHECKING

from .._errors import UsageError
from .._loading import StrPath, load_json, parse_file
from .._tables import require_package
from ._dotdict import dotdict

if TYPE_CHECKING:
    import pandas as pd

__tracebackhide__ = True

_CELLS_AFTER_NAME = 8


def _summary(file: IO[str]) -> dict[str, pd.DataFrame]:
    import pandas as pd

    tables: dict[str, io.StringIO] = {}
    table = io.StringIO()
    for line in map(str.strip, file):
        if title := re.fullmatch(r"ROCPROFV3 (?:(.*) )?SUMMARY:", line):
            table = tables[title[1] or "SUMMARY"] = io.StringIO()
        elif line.startswith("|") and not line.startswith("|--"):
            # A name can hold the separator.
            csv.writer(table).writerow(map(str.strip, line[1:-1].rsplit("|", _CELLS_AFTER_NAME)))
    return {title: pd.read_csv(io.StringIO(text.getvalue())) for title, text in tables.items() if text.tell()}


def load_summary(path: StrPath) -> dict[str, pd.DataFrame]:
    require_package("pandas", "summary_data")
    return parse_file(path, _summary)


def _period(section: str) -> dotdict:
    lines = [line.split(":") for line in section.splitlines() if line.strip()]
    return dotdict({label.strip(): {"start": int(start), "stop": int(stop)} for label, start, stop in lines})


def load_collection_periods(path: StrPath) -> list[dotdict]:
    return parse_file(path, lambda file: [_period(part) for part in file.read().split("--") if part.strip()])


def load_iteration_range(path: StrPath, job: int) -> list[int]:
    """The iterations that `"[1, 3-5]"` names, for a job (from 1) of rocprofv3's JSON input."""
    try:
        text = load_json(path)["jobs"][job - 1]["kernel_iteration_range"]
    except (LookupError, TypeError):
        raise UsageError(f"{path}: job {job} has no kernel_iteration_range") from None
    spans = re.findall(r"(\d+)(?:\s*-\s*(\d+))?", text)
    return [number for first, last in spans for number in range(int(first), int(last or first) + 1)]
