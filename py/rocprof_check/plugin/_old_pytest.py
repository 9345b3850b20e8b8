"""The plugin under pytest 6 and earlier: it leaves other projects alone, and tells its own users why not."""

from __future__ import annotations

import pytest

from ._options import add_options

_TOO_OLD = f"rocprof-check needs pytest 7 or later, not {pytest.__version__}; run `pip install -U pytest`"


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    if any(value for name, value in vars(config.option).items() if name.startswith("rocprof_")):
        raise pytest.UsageError(_TOO_OLD)


@pytest.fixture
def rocprof() -> None:
    pytest.fail(_TOO_OLD, pytrace=False)
