from __future__ import annotations

from collections.abc import Iterator, Sequence

import pytest

from .._checker import Checker
from .._report import RuleResult, RunReport
from .._summary import Comparison
from ._ledger import Ledger
from ._options import check_options


class SessionChecker(Checker):
    """The `rocprof` fixture: it has the command line's options, and knows the files of a suite's fixtures."""

    def __init__(self, config: pytest.Config, ledger: Ledger) -> None:
        super().__init__(**check_options(config))
        self._config = config
        self._ledger = ledger
        self._item: pytest.Item | None = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self._item = item
        yield
        self._item = None

    def _origin(self, loaded: object) -> str | None:
        from ..compat._loaders import FIXTURES

        arguments = getattr(self._item, "funcargs", None) or {}
        options = [FIXTURES[name].option for name in FIXTURES.keys() & arguments if arguments[name] is loaded]
        return super()._origin(loaded) or next(map(self._input_path, options), None)

    def _input_path(self, option: str) -> str | None:
        value = self._config.getoption(option, None)
        return str(value) if value else None

    def _record(self, runs: Sequence[RunReport], results: Sequence[RuleResult] = ()) -> None:
        self._ledger.add(runs, results)

    def _updates_summaries(self) -> bool:
        return bool(self._config.getoption("rocprof_update"))

    def _record_comparison(self, comparison: Comparison) -> None:
        if not comparison.ok:
            self._ledger.add_failure()
        if updated := comparison._data.get("updated"):
            self._ledger.add_note(f"wrote {updated}")


CHECKER = pytest.StashKey[SessionChecker]()
