"""Typed views of a summary and of a comparison. `str()` of either is the text that the command prints."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict, Union

from ._bridge import bridge
from ._loading import StrPath
from ._report import _View, view
from ._sources import path_input
from ._wire import as_options

__tracebackhide__ = True

SummaryFormat = Literal["text", "json", "markdown", "csv", "html"]
_Resource = Literal["scratch", "registers"]


class SummaryOptions(TypedDict, total=False):
    range: str
    """Only what was launched in a ROCTx range of this name, or with these words in it. `*` is any text."""
    where: str
    """Only the kernels that meet this formula."""
    runs_are: Literal["passes", "ranks", "repeats"]
    config: StrPath | Mapping[str, Any]
    skip: str | Sequence[str]
    catalogue: StrPath | Sequence[StrPath]


class CompareOptions(SummaryOptions, total=False):
    threshold: float
    """The least change of time that counts, in percent."""
    min_share: float
    """The least share of the time of all kernels, in percent, that a change must add."""
    kernels: Mapping[str, float | Literal["ignore"] | Mapping[str, Any]]
    """Thresholds or settings by the name of a kernel, in which `*` is any text."""
    counters: Mapping[str, float]
    """By counter, how many percent it may rise or, if negative, fall."""
    fail_on: _Resource | Sequence[_Resource]
    by: Literal["total", "call"]
    allow_other_gpu: bool
    update: bool
    """Stores the summary of `after` as `before`, if that is a stored summary or a missing `.json` file."""


class KernelSummary(NamedTuple):
    """Times are nanoseconds in one execution. What the files do not give is None."""

    name: str
    calls: float
    total: int | None
    share: float | None
    median: float | None
    p90: int | None
    spread: float | None
    vgprs: int | None
    accum_vgprs: int | None
    sgprs: int | None
    lds: int | None
    scratch: int | None
    shapes: list[dict[str, Any]]
    counters: dict[str, float] | None


class KernelChange(NamedTuple):
    name: str
    verdict: Literal["slower", "faster", "same", "unsure", "added", "removed"]
    change: float | None
    """0.089 is 8.9% slower."""
    ok: bool
    noise: float | None
    reason: str | None
    shape: str | None
    differences: list[dict[str, Any]]


class Summary(_View):
    """What a job measured. `format("json")` is the stored summary."""

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.kernels: list[KernelSummary] = [view(KernelSummary, kernel) for kernel in data["kernels"]]
        """The longest in total first."""
        self.executions: int = data["executions"]
        self.left_out: int = data["leftOut"]
        """Records that a rule found wrong."""

    def format(self, format: SummaryFormat = "text") -> str:
        return str(bridge.call("summary.formatSummary", summary=self._data, format=format))

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<Summary of {len(self.kernels)} kernels>"


class Comparison(_View):
    """True if there is no regression."""

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.ok: bool = data["ok"]
        self.kernels: list[KernelChange] = [view(KernelChange, kernel) for kernel in data["kernels"]]
        """The regressions first."""
        self.notes: list[str] = data["notes"]

    def format(self, format: SummaryFormat | Literal["junit", "github"] = "text") -> str:
        return str(bridge.call("summary.formatComparison", comparison=self._data, format=format))

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<Comparison {'ok' if self.ok else 'not ok'}>"


class Regression(AssertionError):
    """A change made kernels slower, or broke a limit. The message is the comparison's text."""

    __module__ = "rocprof_check"
    comparison: Comparison


Side = Union[StrPath, Sequence[StrPath], Summary]


def side_input(side: Side) -> object:
    if isinstance(side, Summary):
        return side._data
    return [path_input(path) for path in ([side] if isinstance(side, (str, os.PathLike)) else side)]


def wire_options(defaults: Mapping[str, object], options: Mapping[str, object]) -> dict[str, object]:
    """Of a checker's options, only those count that say how runs are read and judged."""
    shared = {name: value for name, value in defaults.items() if name in SummaryOptions.__annotations__}
    return as_options({**shared, **options})
