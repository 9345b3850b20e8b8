"""What pytest calls."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from .._bridge import bridge
from .._checker import Checker
from ._job import collect_job
from ._ledger import Ledger
from ._options import add_options
from ._selection import Selection
from ._session import CHECKER, SessionChecker
from ._spec import collect_specs
from ._stray_paths import keep_cache_out_of_input, notice_missed_settings, start_again_if_needed


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    keep_cache_out_of_input(early_config, parser)
    notice_missed_settings(early_config, args)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    return start_again_if_needed(config)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rocprof: checks profiler output with rocprof-check")
    config.add_cleanup(bridge.close)
    ledger = Ledger(config)
    config.stash[CHECKER] = SessionChecker(config, ledger)
    config.pluginmanager.register(ledger)
    config.pluginmanager.register(Selection())
    config.pluginmanager.register(config.stash[CHECKER])


@pytest.fixture(scope="session")
def rocprof(pytestconfig: pytest.Config) -> Checker:
    """Checks profiler output: `rocprof.assert_valid(...)`, `rocprof.check(...)`, `rocprof.open_run(...)`."""
    return pytestconfig.stash[CHECKER]


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if isinstance(collector, pytest.Session) and report.passed:
        checker = collector.config.stash[CHECKER]
        report.result += [*collect_specs(collector, checker._ledger), *collect_job(collector, checker)]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if "rocprof" in getattr(item, "fixturenames", ()):
            item.add_marker("rocprof")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config: pytest.Config, log: object) -> object:
    # loadscope and loadfile keep a run together by themselves.
    is_ours = config.getoption("rocprof_dir") or config.getoption("rocprof_spec")
    if not is_ours or config.getoption("dist") not in ("load", "loadgroup", "worksteal"):
        return None
    from ._xdist import RunScheduling

    return RunScheduling(config, log)
