"""Gathers the session's verdicts, from xdist's workers too, for the closing summary and the report files."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .._bridge import bridge
from .._errors import RocprofCheckError
from .._report import RuleResult, RunReport, report_on
from ._options import check_options, start_folder

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

_MAX_LISTED_RUNS = 10


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(24), name)


def _printable(name: str) -> str:
    return name if name.isprintable() else repr(name)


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
        self._verdicts: dict[str, bool] = {}
        # JSON texts, so that what several tests or workers found alike is there once.
        self._runs: dict[str, None] = {}
        self._results: dict[str, None] = {}
        self._is_whole = True
        self._notes: list[str] = []
        self.ignored: list[dict[str, str]] = []

    def add(self, runs: Sequence[RunReport], results: Sequence[RuleResult] = ()) -> None:
        self._note_verdicts({run.name: run.ok for run in runs})
        if any(result.status in ("failed", "crashed") for result in results):
            self.add_failure()
        if self._targets:
            self._runs.update(dict.fromkeys(json.dumps(run._data) for run in runs))
            self._results.update(dict.fromkeys(json.dumps(result._data) for result in results))

    def add_failure(self) -> None:
        """Something failed that no run's verdict shows, so a report must not say that all is well."""
        self._is_whole = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        sent = getattr(node, "workeroutput", {}).get("rocprof_check")
        verdicts, runs, results, ignored, is_whole = json.loads(sent) if sent else ({}, {}, {}, [], False)
        self.ignored = self.ignored or ignored
        self._note_verdicts(verdicts)
        self._runs.update(runs)
        self._results.update(results)
        self._is_whole &= is_whole

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self._config, "workeroutput"):
            state = [self._verdicts, self._runs, self._results, self.ignored, self._is_whole]
            self._config.workeroutput["rocprof_check"] = json.dumps(state)
        elif not self._config.getoption("collectonly"):
            for format, path in self._targets:
                if not self._write(format, path, session) and session.exitstatus == pytest.ExitCode.OK:
                    session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        if not self._verdicts and not self._notes:
            return
        bad = sorted((name for name, ok in self._verdicts.items() if not ok), key=_natural)
        total = len(self._verdicts)
        terminalreporter.section("rocprof-check")
        for name in bad[:_MAX_LISTED_RUNS]:
            terminalreporter.line(f"NOT OK {_printable(name)}", red=True)
        terminalreporter.line(f"{total} run{'s' * (total != 1)}: {total - len(bad)} OK, {len(bad)} not OK")
        for left_out in self.ignored:
            terminalreporter.line(
                _printable(f"ignored {left_out['file']}: {left_out['reason']}"), yellow=True
            )
        for note in self._notes:
            terminalreporter.line(note)

    def _note_verdicts(self, verdicts: dict[str, bool]) -> None:
        for name, ok in verdicts.items():
            self._verdicts[name] = ok and self._verdicts.get(name, True)

    def _write(self, format: str, path: Path, session: pytest.Session) -> bool:
        runs = sorted(map(json.loads, self._runs), key=lambda run: _natural(run["name"]))
        results = list(map(json.loads, self._results))
        is_whole = self._is_whole and session.exitstatus != pytest.ExitCode.INTERRUPTED
        report = report_on(runs, ok=is_whole, results=results, ignored=self.ignored)
        try:
            bridge.call(
                "writeReport",
                cwd=start_folder(self._config),
                report=report._data,
                format=format,
                file=path,
                options=check_options(self._config),
            )
        except RocprofCheckError as error:
            self._notes.append(f"could not write the {format} report: {error}")
            return False
        self._notes.append(f"wrote {path}")
        return True
