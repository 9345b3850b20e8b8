"""`--rocprof-spec`: one test for each expanded test of a harness spec."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pytest

from .._errors import RocprofCheckError
from ..harness import Outcome, Spec, SpecTest
from ._ledger import Ledger
from ._nodes import Item, Unusable, place
from ._options import start_folder


class SpecFile(pytest.Collector):
    def __init__(self, *, spec: Spec, ledger: Ledger, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._spec = spec
        self._ledger = ledger

    def collect(self) -> Iterator[pytest.Item]:
        for test in self._spec.tests:
            yield SpecItem.from_parent(self, name=test.name, test=test, file=self)

    def run(self, name: str) -> Outcome:
        try:
            outcome = self._spec.run(name)
        except RocprofCheckError as error:
            self._ledger.add_failure()
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if outcome.report is not None:
            self._ledger.add(outcome.report.runs, outcome.report.results)
        if outcome.status == "failed":
            self._ledger.add_failure()
        return outcome


class SpecItem(Item):
    def __init__(self, *, test: SpecTest, file: SpecFile, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._file = file
        self.extra_keyword_matches.update(test.labels)

    def runtest(self) -> None:
        outcome = self._file.run(self.name)
        if outcome.status == "failed":
            pytest.fail(outcome.text, pytrace=False)
        if outcome.status == "skipped":
            self.skip(outcome.reason)


def collect_specs(session: pytest.Session, ledger: Ledger) -> Iterator[pytest.Collector]:
    config = session.config
    for path in dict.fromkeys(config.getoption("rocprof_spec") or ()):
        try:
            spec = Spec(path, config.getoption("rocprof_spec_output"), start_folder(config))
        except RocprofCheckError as error:
            ledger.add_failure()
            yield Unusable.from_parent(session, test="can-be-run", error=error, **place(config, path))
        else:
            config.add_cleanup(spec.close)
            yield SpecFile.from_parent(session, spec=spec, ledger=ledger, **place(config, path))
