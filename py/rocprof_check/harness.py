"""Runs the tests that a spec declares, and judges them as `rocprof-check run` does."""

from __future__ import annotations

import itertools
import os
import warnings
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ._bridge import bridge
from ._errors import RocprofWarning
from ._loading import StrPath
from ._report import Report

__all__ = ["Outcome", "Spec", "SpecTest", "open_spec"]
__tracebackhide__ = True

_ids = itertools.count(1)


class SpecTest(NamedTuple):
    name: str
    labels: list[str]
    depends_on: list[str]
    skip: str | None
    """Why it is left out on this host."""


class Outcome(NamedTuple):
    name: str
    status: Literal["passed", "failed", "skipped"]
    cause: str
    reason: str
    seconds: float
    log: str | None
    folder: str | None
    report: Report | None
    """What the rules found, if the test checks its output."""
    text: str
    """What the command prints about it."""


class Spec:
    """The expanded tests of a spec. Each runs at most once."""

    def __init__(self, source: StrPath | Mapping[str, Any], output_dir: StrPath | None, cwd: StrPath) -> None:
        self._description = {"id": next(_ids), "source": source, "outputDir": output_dir}
        self._cwd = cwd
        self.tests: list[SpecTest] = [
            SpecTest(test["name"], test["labels"], test["dependsOn"], test.get("skip"))
            for test in bridge.call("harness.openSpec", cwd=cwd, spec=self._description)
        ]

    def run(self, name: str) -> Outcome:
        """Runs a test after those that it depends on, within its own time limit."""
        result = bridge.call("harness.runTest", timed=False, cwd=self._cwd, spec=self._description, name=name)
        for warning in result.get("warnings", ()):
            warnings.warn(f"{name}: {warning}", RocprofWarning, stacklevel=2)
        if "report" in result:
            result["report"] = Report(result["report"])
        return Outcome._make(map(result.get, Outcome._fields))

    def close(self) -> None:
        """Of a temporary folder, this leaves only the files of failed tests."""
        if bridge.is_running:
            bridge.call("harness.closeSpec", cwd=self._cwd, spec=self._description)

    def __enter__(self) -> Spec:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


def open_spec(source: StrPath | Mapping[str, Any], *, output_dir: StrPath | None = None) -> Spec:
    """Reads a YAML, JSON or TypeScript file, or takes a dict. Output is temporary without `output_dir`."""
    return Spec(source, output_dir, os.getcwd())
