"""The arguments of one call of a check: a run's files under upstream's names, and the team's own fixtures."""

from __future__ import annotations

import contextlib
import difflib
import inspect
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from python_source import import_file

from rocprof_check import Checker, Run, UsageError
from rocprof_check.compat._loaders import FIXTURES, TYPES, file_for

RUN_FIXTURE = "rocprof_run"


class NotApplicable(Exception):
    """The run lacks a file that the check asks for."""


class _CheckedRun(Run):
    """A table lost with a damaged file makes the check not applicable, as that file's fixture would."""

    def _columns(self, domain: str) -> Any:
        try:
            return super()._columns(domain)
        except UsageError as error:
            if any(str(error).startswith(name) for name in self.files):
                raise NotApplicable(str(error)) from None
            raise


def is_fixture(member: object) -> bool:
    return _marker(member) is not None


def _marker(member: object) -> Any:
    """What `pytest.fixture` leaves on a function: before pytest 8.4, and since."""
    attributes = getattr(member, "__dict__", {})
    return attributes.get("_pytestfixturefunction") or attributes.get("_fixture_function_marker")


def _fixtures_of(module: ModuleType) -> dict[str, Any]:
    return {
        _marker(member).name or name: member for name, member in vars(module).items() if is_fixture(member)
    }


class RunFiles:
    def __init__(self, run: dict[str, Any], types: dict[str, str]) -> None:
        self._name = run["name"]
        self._files = {file["name"]: file for file in run["files"]}
        self._types = types
        self.served: list[str] = []

    def load(self, fixture: str) -> object:
        name = file_for(fixture, self._files)
        if name is None:
            raise NotApplicable(f"the run has no {FIXTURES[fixture].kind} for {fixture}")
        if self._files[name]["unread"]:
            raise NotApplicable(self._files[name]["unread"])
        self.served.append(name)
        load = TYPES[self._types[fixture]] if fixture in self._types else FIXTURES[fixture].load
        return load(self._files[name]["path"])

    def open(self) -> Run:
        files = self._files.values()
        self.served.extend(self._files)
        found = [{**file, "bytes": os.path.getsize(file["path"])} for file in files]
        return _CheckedRun(Checker(), {"name": self._name, "files": found})


class Fixtures(contextlib.ExitStack):
    def __init__(self, module: ModuleType, run: RunFiles, case: dict[str, Any]) -> None:
        super().__init__()
        self._module = module
        self._run = run
        self._values = dict(case)

    def call(self, function: Callable[..., Any]) -> Any:
        parameters = inspect.signature(function).parameters.values()
        wanted = [
            p.name
            for p in parameters
            if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]
        for name in wanted:
            if name not in self._values:
                self._values[name] = self._make(name)
        return function(**{name: self._values[name] for name in wanted})

    def _make(self, name: str) -> object:
        # Upstream's names come first: a suite's own fixtures of those names read pytest's options.
        if name in FIXTURES and FIXTURES[name].kind:
            return self._run.load(name)
        if name == "rocprof":
            return Checker()
        if name == "tmp_path":
            return Path(self.enter_context(tempfile.TemporaryDirectory()))
        fixture = self._own_fixture(name)
        if fixture is None and name == RUN_FIXTURE:
            return self._run.open()
        if fixture is None or _marker(fixture).params:
            known = [RUN_FIXTURE, *(each for each in FIXTURES if FIXTURES[each].kind)]
            nearest = difflib.get_close_matches(name, known)
            advice = f'; did you mean "{nearest[0]}"?' if nearest and fixture is None else ""
            raise LookupError(f"the fixture {name} cannot be served outside pytest{advice}")
        function = inspect.unwrap(fixture)
        if inspect.isgeneratorfunction(function):
            steps = self.call(function)
            value = next(steps)
            self.callback(next, steps, None)
            return value
        return self.call(function)

    def _own_fixture(self, name: str) -> Any:
        fixture = _fixtures_of(self._module).get(name)
        conftest = Path(str(self._module.__file__)).with_name("conftest.py")
        if fixture is None and conftest.is_file():
            fixture = _fixtures_of(import_file(str(conftest))).get(name)
        return fixture
