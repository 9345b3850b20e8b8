from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ._bridge import bridge
from ._config_types import Config, Domain, Expectation, RuleId
from ._errors import RocprofWarning
from ._loading import StrPath, origin
from ._report import CheckFailed, FileSummary, JobVerdict, Report, RuleResult, RunReport, report_on, view
from ._sources import Input, Sources, path_input
from ._summary import (
    CompareOptions,
    Comparison,
    Regression,
    Side,
    Summary,
    SummaryOptions,
    side_input,
    wire_options,
)
from ._tables import Columns, fetch_columns

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

__tracebackhide__ = True


class CheckOptions(TypedDict, total=False):
    rules: RuleId | str | Sequence[RuleId | str]
    """Ids or globs of the rules to run; by default, all."""
    skip: RuleId | str | Sequence[RuleId | str]
    require: Domain | str | Sequence[Domain | str]
    """Domains that must have records."""
    strict: bool
    """A warning fails too."""
    config: StrPath | Mapping[str, Any]
    expect: Mapping[str, Any]
    """Expectations by name, as under `expect` in a config."""
    catalogue: StrPath | Sequence[StrPath]
    layout: str
    """A ROCm release, such as "7.1", whose every column and section the files must have."""
    runs_are: Literal["passes", "ranks", "repeats"]
    """How the runs relate, where their layout does not show it."""
    overview: bool
    """Also gather what the HTML report's timeline and chart need."""


class _GivenOptions(CheckOptions, total=False):
    """The same in a call, where editors complete the keys.

    Any key must pass: to mypy, a type that takes `{**base, "count": 1}` takes `{"cont": 1}` too.
    """

    config: StrPath | Config | Mapping[str, Any]
    expect: Mapping[str, Expectation | Any]


def find_run(inputs: Sequence[Input]) -> Any:
    """All these files as one run. One that is no profiler output is an error, not left out."""
    return bridge.call("findRun", inputs=inputs)


def _anchored(run: Any) -> dict[str, Any]:
    """A run that was found, such that it stays usable after a change of directory."""
    return {**run, "files": [{**file, "path": os.path.abspath(file["path"])} for file in run["files"]]}


def enforce(report: RunReport) -> RunReport:
    """Raises for a run that is not valid, and else passes its warnings on to the caller's caller."""
    if not report.ok:
        failure = CheckFailed(str(report))
        failure.report = report
        raise failure
    for result in report.warnings:
        warnings.warn(str(result), RocprofWarning, stacklevel=3)
    return report


class Checker:
    """The checks, with options that each call can override. pytest's `rocprof` fixture is one."""

    def __init__(self, **defaults: Unpack[_GivenOptions]) -> None:
        self._defaults = defaults

    def check(self, *sources: object, **options: Unpack[_GivenOptions]) -> Report:
        """Checks every run at these paths or, if there is a loaded object, all as one run."""
        with Sources(self._origin) as files:
            inputs = files.inputs(sources)
            if files.has_objects:
                return report_on([Run(self, find_run(inputs)).check(**options).to_dict()])
        return self._check_job(inputs, options)

    def assert_valid(self, *sources: object, **options: Unpack[_GivenOptions]) -> RunReport:
        """Checks paths and loaded objects as one run, or a folder of many as a job. Raises `CheckFailed`."""
        with Sources(self._origin) as files:
            inputs = files.inputs(sources)
            if files.has_objects or not (options.get("runs_are") or bridge.call("holdsJob", inputs=inputs)):
                is_folder = any(os.path.isdir(given["path"]) for given in inputs)
                report = Run(self, find_run(inputs))._check(options, is_only=is_folder)
            else:
                name = ", ".join(given["name"] for given in inputs)
                report = JobVerdict(self._check_job(inputs, options)._data, name)
        return enforce(report)

    def open_run(self, *paths: StrPath) -> Run:
        """The one run in a folder, or these files as one run whatever they are called."""
        return Run(self, find_run([path_input(path) for path in paths]))

    def open_runs(self, *paths: StrPath) -> list[Run]:
        """Every run at these paths. A run's files are read when it is first used."""
        found = bridge.call("findRuns", inputs=[path_input(path) for path in paths])
        return [Run(self, run) for run in found["runs"]]

    def open_passes(self, *paths: StrPath) -> Passes:
        """The runs at these paths as the passes of one measurement."""
        return Passes(bridge.call("findPasses", inputs=[path_input(path) for path in paths]))

    def inspect(self, *paths: StrPath) -> list[FileSummary]:
        """What each file is and holds, without judging it."""
        inspection = bridge.call("inspect", inputs=[path_input(path) for path in paths])
        return [view(FileSummary, file) for file in inspection["files"]]

    def summarize(self, *paths: StrPath, **options: Unpack[SummaryOptions]) -> Summary:
        """Checks the runs at these paths, and says what they measured."""
        given = wire_options(self._defaults, options)
        return Summary(bridge.call("summary.summarize", inputs=side_input(paths), options=given))

    def compare(self, before: Side, after: Side, **options: Unpack[CompareOptions]) -> Comparison:
        """Each side is a run, a job, repeats or a summary. Raises `UsageError` if they do not compare."""
        given = wire_options(self._defaults, {"update": self._updates_summaries(), **options})
        data = bridge.call(
            "summary.compare", before=side_input(before), after=side_input(after), options=given
        )
        comparison = Comparison(data)
        self._record_comparison(comparison)
        return comparison

    def assert_no_slower(self, before: Side, after: Side, **options: Unpack[CompareOptions]) -> Comparison:
        """Raises `Regression` if `after` is slower than `before`, which is usually a stored summary."""
        comparison = self.compare(before, after, **options)
        if not comparison.ok:
            failure = Regression(str(comparison))
            failure.comparison = comparison
            raise failure
        return comparison

    def _check_job(self, inputs: Sequence[Input], options: _GivenOptions) -> Report:
        report = Report(bridge.call("check", inputs=inputs, options=self._options(options)))
        self._record(report.runs, report.results)
        return report

    def _options(self, options: _GivenOptions) -> dict[str, object]:
        merged = {**self._defaults, **options}
        merged["runsAre"] = merged.pop("runs_are", None)
        return {name: value for name, value in merged.items() if value is not None}

    def _origin(self, loaded: object) -> str | None:
        return origin(loaded)

    def _input_path(self, option: str) -> str | None:
        """The value of an option of upstream's suites."""
        return None

    def _record(self, runs: Sequence[RunReport], results: Sequence[RuleResult] = ()) -> None:
        """Hears of every verdict."""

    def _updates_summaries(self) -> bool:
        return False

    def _record_comparison(self, comparison: Comparison) -> None:
        """Hears of every comparison."""


class Run:
    """The files of one execution of one process."""

    def __init__(self, checker: Checker, found: Any) -> None:
        self._checker = checker
        self._found = _anchored(found)
        self.name: str = found["name"]
        self.files: list[str] = [file["name"] for file in found["files"]]

    def check(self, **options: Unpack[_GivenOptions]) -> RunReport:
        return self._check(options)

    def assert_valid(self, **options: Unpack[_GivenOptions]) -> RunReport:
        return enforce(self.check(**options))

    def rows(self, domain: Domain | str) -> list[dict[str, Any]]:
        """Each record of a domain once, from the richest format that has it. An absent cell is None."""
        return self._columns(domain).rows()

    def frame(self, domain: Domain | str) -> pd.DataFrame:
        """The same as a DataFrame. Integers are int64 or uint64, and nullable where a cell is absent."""
        return self._columns(domain).frame()

    def _check(self, given: _GivenOptions, is_only: bool = False) -> RunReport:
        options = self._checker._options(given)
        report = RunReport(bridge.call("checkRun", run=self._found, options=options, isOnly=is_only))
        self._checker._record([report])
        return report

    def _columns(self, domain: str) -> Columns:
        return fetch_columns("table", run=self._found, domain=domain)

    def __repr__(self) -> str:
        return f"<Run {self.name}>"


class Passes:
    """The passes of one measurement. A row of `merged_dispatch` has the counters of all."""

    def __init__(self, group: Any) -> None:
        self._group = {**group, "runs": [_anchored(run) for run in group["runs"]]}
        self.name: str = group["name"]
        self.runs: list[str] = [run["name"] for run in group["runs"]]

    def rows(self, domain: Domain | str) -> list[dict[str, Any]]:
        """Raises `UsageError` if the passes cannot be joined."""
        return fetch_columns("mergedTable", group=self._group, domain=domain).rows()

    def frame(self, domain: Domain | str) -> pd.DataFrame:
        """The same as a DataFrame."""
        return fetch_columns("mergedTable", group=self._group, domain=domain).frame()

    def __repr__(self) -> str:
        return f"<Passes {self.name}>"
