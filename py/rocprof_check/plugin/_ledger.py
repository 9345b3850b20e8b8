"""Gathers the session's verdicts, from xdist's workers too, for the closing summary and the report files."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .._bridge import bridge
from .._errors import RocprofCheckError
from .._report import Report, RuleResult, RunReport, report_on
from ._options import check_options, start_folder

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(24), name)


def _outline(run: dict[str, Any]) -> dict[str, Any]:
    """What the closing summary needs of a run. A large job's findings would take much memory."""
    kept = ("rule", "status", "accepted", "remedy", "examined", "violations")
    results = [{key: each[key] for key in kept if key in each} | {"findings": ()} for each in run["results"]]
    return {**run, "results": results, "overview": None}


def _parse_target(config: pytest.Config, setting: str) -> tuple[str, Path]:
    format, _, file = setting.partition(":")
    if not file:
        raise pytest.UsageError(f'--rocprof-report: "{setting}" is not FORMAT:FILE, such as html:report.html')
    try:
        bridge.call("checkFormat", format=format)
    except RocprofCheckError as error:
        bridge.close()
        raise pytest.UsageError(f"--rocprof-report: {error}") from None
    return format, start_folder(config) / Path(file).expanduser()


class Ledger:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._targets = [_parse_target(config, each) for each in config.getoption("rocprof_report") or ()]
        self._outlines: dict[str, dict[str, Any]] = {}
        # JSON texts, so that what several tests or workers found alike is there once.
        self._runs: dict[str, None] = {}
        self._results: dict[str, None] = {}
        self._is_whole = True
        self._notes: list[str] = []
        self.ignored: list[dict[str, str]] = []
        self.relations: dict[str, Any] = {}

    def add(self, runs: Sequence[RunReport], results: Sequence[RuleResult] = ()) -> None:
        self._note_outlines(_outline(run._data) for run in runs)
        if any(result.status in ("failed", "crashed") for result in results):
            self.add_failure()
        self._results.update(dict.fromkeys(json.dumps(result._data) for result in results))
        if self._targets:
            self._runs.update(dict.fromkeys(json.dumps(run._data) for run in runs))

    def add_note(self, note: str) -> None:
        self._notes.append(note)

    def add_failure(self) -> None:
        """Something failed that no run's verdict shows, so a report must not say that all is well."""
        self._is_whole = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        sent = getattr(node, "workeroutput", {}).get("rocprof_check")
        state: Any = json.loads(sent) if sent else ({}, {}, {}, [], {}, False)
        outlines, runs, results, ignored, relations, is_whole = state
        self.relations = self.relations or relations
        self.ignored = self.ignored or ignored
        self._note_outlines(outlines.values())
        self._runs.update(runs)
        self._results.update(results)
        self._is_whole &= is_whole

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.INTERRUPTED:
            self.add_failure()
        if hasattr(self._config, "workeroutput"):
            state = [self._outlines, self._runs, self._results, self.ignored, self.relations, self._is_whole]
            self._config.workeroutput["rocprof_check"] = json.dumps(state)
        elif not self._config.getoption("collectonly"):
            for format, path in self._targets:
                if not self._write(format, path) and session.exitstatus == pytest.ExitCode.OK:
                    session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        if not self._outlines and not self._notes:
            return
        terminalreporter.section("rocprof-check")
        try:
            closing = bridge.call("formatClosing", report=self._report(self._outlines.values())._data)
        except RocprofCheckError as error:
            closing = str(error)
        for line in [*(closing.split("\n") if self._outlines else ()), *self._notes]:
            terminalreporter.line(line, red=line.startswith("NOT OK "), green=line.startswith("OK "))

    def _note_outlines(self, outlines: Iterable[dict[str, Any]]) -> None:
        """Of a run that several tests checked, keeps a check that failed, or else the fullest."""
        for outline in outlines:
            both = (self._outlines.get(outline["name"], outline), outline)
            self._outlines[outline["name"]] = max(both, key=lambda run: (not run["ok"], len(run["results"])))

    def _report(self, runs: Iterable[dict[str, Any]]) -> Report:
        return report_on(
            sorted(runs, key=lambda run: _natural(run["name"])),
            ok=self._is_whole,
            results=list(map(json.loads, self._results)),
            ignored=self.ignored,
            **self.relations,
        )

    def _write(self, format: str, path: Path) -> bool:
        try:
            bridge.call(
                "writeReport",
                cwd=start_folder(self._config),
                report=self._report(map(json.loads, self._runs))._data,
                format=format,
                file=path,
                options=check_options(self._config),
            )
        except RocprofCheckError as error:
            self._notes.append(f"could not write the {format} report: {error}")
            return False
        self._notes.append(f"wrote {path}")
        return True
