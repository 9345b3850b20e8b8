"""Lets the id of a run's or a spec's test be an argument. pytest would look for a file of that name."""

from __future__ import annotations

import os
from pathlib import Path

import pytest

from ._nodes import Item, Unusable
from ._options import start_folder


class Selection:
    def __init__(self) -> None:
        self._arguments: dict[tuple[Path, str], str] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        config = session.config
        given = [*(config.getoption("rocprof_dir") or ()), *(config.getoption("rocprof_spec") or ())]
        if not given or config.getoption("pyargs"):
            return

        def absolute(path: str) -> Path:
            return Path(os.path.abspath(start_folder(config) / path))

        for argument in config.args:
            owner, _, name = argument.partition("::")
            path = absolute(owner)
            if name and (not path.is_file() or path in map(absolute, given)):
                self._arguments[path, name] = argument
        # xdist's workers collect for themselves, from the arguments that the first process still has.
        if not config.pluginmanager.has_plugin("dsession"):
            config.args = [each for each in config.args if each not in self._arguments.values()]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if not self._arguments:
            return
        ours = {(item.path, item.name): item for item in items if isinstance(item, Item)}
        # What kept a folder or a spec from being read matters more than the id that it then lacks.
        if any(isinstance(item.parent, Unusable) for item in ours.values()):
            return
        for key, argument in self._arguments.items():
            if key not in ours:
                raise pytest.UsageError(f"not found: {argument}")
        unnamed = {item for key, item in ours.items() if key not in self._arguments}
        items[:] = [item for item in items if item not in unnamed]
