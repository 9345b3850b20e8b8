"""Upstream's `PerfettoReader`, on our own decoder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .._checker import find_run
from .._errors import UsageError
from .._loading import TRACE_FILES, StrPath
from .._sources import path_input
from .._tables import fetch_columns
from ._queries import query_trace

if TYPE_CHECKING:
    import pandas as pd

__tracebackhide__ = True


def as_paths(filename: StrPath | Sequence[StrPath]) -> list[str]:
    names = [filename] if isinstance(filename, (str, os.PathLike)) else filename
    if names is None:
        raise UsageError("no file was given")
    return [os.fspath(name) for name in names]


class _Nodes(Mapping[int, dict[Any, Any]]):
    """The details of each slice, made when asked for: hardly any suite does."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame

    def __getitem__(self, key: int) -> dict[Any, Any]:
        details = self._frame.loc[[key]].to_dict("records")[0]
        return {**details, "time.inc": details["dur"] * 1e-9}

    def __iter__(self) -> Iterator[int]:
        return iter(self._frame.index)

    def __len__(self) -> int:
        return len(self._frame)


class PerfettoReader:
    """Settings that concern only Perfetto's trace processor, such as `timeout`, have no effect."""

    def __init__(self, filename: StrPath | Sequence[StrPath], select: object = None, **settings: Any) -> None:
        self.filename = sorted(as_paths(filename))
        self._settings = settings

    def configure(self, **settings: Any) -> None:
        self._settings.update(settings)

    def extract_tp_data(self, **settings: Any) -> None:
        self.configure(**settings)
        frames = [fetch_columns("slices", run=find_run([path_input(path)])).frame() for path in self.filename]
        import pandas as pd

        for index, frame in enumerate(frames):
            frame.insert(0, "tp_index", index)
        whole = pd.concat(frames, ignore_index=True)
        self.df_categories: list[str] = sorted(whole["category"].unique())
        self.categories = self._chosen_categories()
        self.dataframe = whole[whole["category"].isin(self.categories)].copy()
        self.dataframe.attrs[TRACE_FILES] = self.filename

    def create_graph(self) -> tuple[pd.DataFrame, Mapping[int, dict[Any, Any]]]:
        frame = self.dataframe
        max_depth = self._settings.get("max_depth")
        return frame, _Nodes(frame if max_depth is None else frame[frame["depth"] <= max_depth])

    def read(self, **settings: Any) -> tuple[pd.DataFrame, Mapping[int, dict[Any, Any]]]:
        self.extract_tp_data(**settings)
        return self.create_graph()

    def query_tp(self, query: str, index_name: object = None) -> pd.DataFrame:
        frames = [query_trace(path, query) for path in self.filename]
        import pandas as pd

        for index, frame in enumerate(frames):
            name = index_name(index) if callable(index_name) else "tp_index"
            if name and name not in frame:
                frame.insert(0, name, index)
        return pd.concat(frames)

    def _chosen_categories(self) -> list[str]:
        present = self.df_categories
        included = self._settings.get("include_category") or present
        excluded = self._settings.get("exclude_category") or ()
        fallback = self._settings.get("default_categories") or ()
        chosen = [name for name in present if name in included and name not in excluded]
        chosen = chosen or [name for name in present if "all" in fallback or name in fallback]
        if not chosen:
            raise ValueError(f"{', '.join(self.filename)}: no slice is left; its categories are {present}")
        return chosen
