"""What the tests that no Python file declares have in common."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ._options import start_folder


def place(config: pytest.Config, name: str) -> dict[str, Any]:
    """The path and the id of a collector. Like a test file's, the id is relative to pytest's root."""
    path = Path(os.path.abspath(start_folder(config) / name))
    shown = path.relative_to(config.rootpath) if config.rootpath in path.parents else path
    return {"name": name, "path": path, "nodeid": shown.as_posix().replace("::", ":")}


class Item(pytest.Item):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.add_marker("rocprof")

    def skip(self, reason: str) -> None:
        raise pytest.skip.Exception(reason, _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.parent and self.parent.name}: {self.name}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        # `-W error` turns a warning into an exception.
        return str(excinfo.value) if excinfo.errisinstance(Warning) else super().repr_failure(excinfo, style)


class _Failure(Item):
    message = ""

    def runtest(self) -> None:
        pytest.fail(self.message, pytrace=False)


class Unusable(pytest.Collector):
    """What would make the command exit with 2 is one failing test, and the session's others still run."""

    def __init__(self, *, test: str, error: Exception, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._test = test
        self._message = str(error)

    def collect(self) -> Iterator[pytest.Item]:
        item = _Failure.from_parent(self, name=self._test)
        item.message = self._message
        yield item
