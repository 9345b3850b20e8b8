"""Typed views of the JSON report. `str()` of a report or a result is the text that the command prints."""

from __future__ import annotations

import copy
import re
from typing import Any, Literal, NamedTuple, TypeVar

from ._bridge import bridge

__tracebackhide__ = True

_Tuple = TypeVar("_Tuple", bound=NamedTuple)

Status = Literal["passed", "failed", "warned", "not-applicable", "crashed"]
_BEST_FIRST = ("not-applicable", "passed", "warned", "failed", "crashed")
ReportFormat = Literal["text", "json", "junit", "github", "markdown", "html"]


class Location(NamedTuple):
    """A file, and in it a JSON pointer, a line, a byte offset, or a table with a row."""

    file: str
    pointer: str | None = None
    line: int | None = None
    offset: int | None = None
    table: str | None = None
    row: int | None = None


class Finding(NamedTuple):
    message: str
    severity: Literal["error", "warning"]
    locations: list[Location]


class AspectVerdict(NamedTuple):
    """Whether one aspect of a run can be used. Of `counters`, it is about those that it names."""

    aspect: Literal["kernel-counts", "durations", "order", "counters"]
    verdict: Literal["consistent", "doubtful", "wrong", "not-checked"]
    reason: str
    counters: list[str] | None
    dead: bool | None


class FileSummary(NamedTuple):
    """What one file is and holds."""

    file: str
    run: str
    format: str
    records: dict[str, int]
    tables: dict[str, int]
    not_checked: list[str]
    dialect: str | None
    error: str | None
    skipped: str | None


def view(kind: type[_Tuple], data: dict[str, Any]) -> _Tuple:
    """A JSON object as a named tuple. Keys are in camel case, and one that is absent gives None."""
    fields = {re.sub("[A-Z]", lambda upper: f"_{upper[0].lower()}", key): data[key] for key in data}
    if "locations" in fields:
        fields["locations"] = [view(Location, place) for place in fields["locations"]]
    if "location" in fields:
        fields["location"] = view(Location, fields["location"])
    return kind._make(map(fields.get, kind._fields))


class _View:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """As `--format json` writes it."""
        return copy.deepcopy(self._data)


class RuleResult(_View):
    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.rule: str = data["rule"]
        self.status: Status = data["status"]
        self.examined: int = data["examined"]
        self.violations: int = data["violations"]
        """Exact, while `findings` holds only the first few."""
        self.findings: list[Finding] = [view(Finding, finding) for finding in data["findings"]]
        self.summary: str | None = data.get("summary")
        """What was found or, if the rule is not applicable, why."""
        self.hint: str | None = data.get("hint")

    def __str__(self) -> str:
        return str(bridge.call("formatResult", result=self._data))

    def __repr__(self) -> str:
        return f"<RuleResult {self.rule} {self.status}>"


class _Verdict(_View):
    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.ok: bool = data["ok"]
        self.results: list[RuleResult] = [RuleResult(result) for result in data["results"]]

    @property
    def failures(self) -> list[RuleResult]:
        """The results that failed or crashed."""
        return [result for result in self._all_results() if result.status in ("failed", "crashed")]

    @property
    def warnings(self) -> list[RuleResult]:
        return [result for result in self._all_results() if result.status == "warned"]

    def __bool__(self) -> bool:
        # Else `assert check(...)` would pass whatever was found.
        return self.ok

    def _all_results(self) -> list[RuleResult]:
        return self.results

    def _describe(self) -> str:
        rules = dict.fromkeys(result.rule for result in self.failures or self.warnings)
        return "ok" if self.ok else f"not ok: {', '.join(rules)}"


class RunReport(_Verdict):
    """The verdict on one run. `report["time/ordered"]` is that rule's result."""

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.name: str = data["name"]
        self.files: list[str] = data["files"]
        self.aspects: list[AspectVerdict] = [view(AspectVerdict, each) for each in data.get("aspects", ())]
        self.usable: str = data.get("usable", "")
        """What can be used, in one sentence."""

    def __getitem__(self, rule: str) -> RuleResult:
        return {result.rule: result for result in self.results}[rule]

    def __contains__(self, rule: str) -> bool:
        return any(result.rule == rule for result in self.results)

    def __str__(self) -> str:
        return str(bridge.call("formatRun", run=self._data))

    def __repr__(self) -> str:
        return f"<RunReport {self.name} {self._describe()}>"


class Report(_Verdict):
    """The verdict on all runs. `results` holds what concerns them together."""

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.runs: list[RunReport] = [RunReport(run) for run in data["runs"]]

    @property
    def ignored(self) -> dict[str, str]:
        """Each file that was named or looks like profiler output, and why it was not read."""
        return {entry["file"]: entry["reason"] for entry in self._data["ignored"]}

    def format(self, format: ReportFormat = "text") -> str:
        return str(bridge.call("formatReport", report=self._data, format=format))

    def _all_results(self) -> list[RuleResult]:
        return [result for run in self.runs for result in run.results] + self.results

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<Report {self._describe()}>"


class JobVerdict(Report, RunReport):
    """What `assert_valid` gives for a job. `report["time/ordered"]` is that rule's worst result."""

    def __init__(self, data: dict[str, Any], name: str) -> None:
        files = dict.fromkeys(file for run in data["runs"] for file in run["files"])
        super().__init__({**data, "name": name, "files": list(files)})
        self._data = data

    def __getitem__(self, rule: str) -> RuleResult:
        worst_last = sorted(self._all_results(), key=lambda result: _BEST_FIRST.index(result.status))
        return {result.rule: result for result in worst_last}[rule]

    def __contains__(self, rule: str) -> bool:
        return any(result.rule == rule for result in self._all_results())


class CheckFailed(AssertionError):
    """A run is not valid. The message is its text report."""

    __module__ = "rocprof_check"
    report: RunReport


def report_on(runs: list[Any], *, ok: bool = True, **others: list[Any]) -> Report:
    """A report on runs that were checked one by one. Without any run, it is not ok."""
    ok = ok and bool(runs) and all(run["ok"] for run in runs)
    return Report({"schemaVersion": 1, "ok": ok, "runs": runs, "results": [], "ignored": [], **others})
