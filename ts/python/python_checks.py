"""Lists and calls a team's pytest-style functions, without pytest. The verdict is the function's own."""

from __future__ import annotations

import contextlib
import inspect
import io
import itertools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

# The npm package has rocprof_check in py/, beside dist/. With the wheel it is installed already.
_SHIPPED = Path(__file__).parent.parent / "py"
if (_SHIPPED / "rocprof_check").is_dir():
    sys.path.insert(0, str(_SHIPPED))

from python_fixtures import Fixtures, NotApplicable, RunFiles, is_fixture  # noqa: E402
from python_source import describe_error, import_file  # noqa: E402

from rocprof_check.compat._modules import serve_sdk_modules  # noqa: E402

SHOWN_OUTPUT = 200

serve_sdk_modules()


def _test_names(module: ModuleType) -> Iterator[str]:
    for name, member in vars(module).items():
        if name.startswith("test") and inspect.isfunction(member) and not is_fixture(member):
            yield name
        elif name.startswith("Test") and inspect.isclass(member):
            methods = inspect.getmembers(member, inspect.isfunction)
            yield from (f"{name}::{method}" for method, _ in methods if method.startswith("test"))


def _owners(module: ModuleType, name: str) -> list[Any]:
    """The module, the class if there is one, and the function."""
    return list(itertools.accumulate(name.split("::"), getattr, initial=module))


def list_functions(file: str, names: list[str]) -> dict[str, Any]:
    """The file's test functions, and those among `names` that are called otherwise."""
    try:
        module = import_file(file, fresh=True)
    except BaseException as error:
        return {"functions": [], "error": describe_error(error, file)}
    named = [name for name in names if inspect.isfunction(vars(module).get(name))]
    functions = []
    for name in dict.fromkeys([*_test_names(module), *named]):
        doc = inspect.getdoc(_owners(module, name)[-1])
        functions.append({"name": name, "doc": doc.splitlines()[0] if doc else None})
    return {"functions": functions, "error": None}


def _marks(owners: list[Any]) -> Iterator[Any]:
    for owner in owners:
        marks = getattr(owner, "pytestmark", [])
        yield from marks if isinstance(marks, list) else [marks]


def _parameter_sets(argnames: Any, argvalues: Any, **_: Any) -> list[dict[str, Any]]:
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    is_bare = isinstance(argnames, str) and len(names) == 1
    sets = []
    for value in argvalues:
        if type(value).__name__ != "ParameterSet":
            sets.append(dict(zip(names, [value] if is_bare else value)))
        elif not any(_skip_reason(mark, {}) for mark in value.marks):
            sets.append(dict(zip(names, value.values)))
    return sets


def _cases(marks: list[Any]) -> Iterator[dict[str, Any]]:
    sets = [_parameter_sets(*mark.args, **mark.kwargs) for mark in marks if mark.name == "parametrize"]
    for combination in itertools.product(*sets):
        yield {name: value for part in combination for name, value in part.items()}


def _skip_reason(mark: Any, namespace: dict[str, Any]) -> str | None:
    if mark.name == "skip":
        return str(mark.kwargs.get("reason") or (mark.args or ["it is marked skip"])[0])
    if mark.name not in ("skipif", "xfail"):
        return None
    conditions = mark.args or [mark.kwargs.get("condition", True)]
    holds = any(eval(test, dict(namespace)) if isinstance(test, str) else test for test in conditions)
    return str(mark.kwargs.get("reason", f"it is marked {mark.name}")) if holds else None


def _call(function: Callable[..., object], fixtures: Fixtures) -> None:
    with fixtures:
        returned = fixtures.call(function)
    if inspect.iscoroutine(returned) or inspect.isgenerator(returned):
        returned.close()
        raise TypeError("an async or generator function cannot be a check: its body would not run")


def run_function(file: str, name: str, run: dict[str, Any], types: dict[str, str]) -> dict[str, Any]:
    module = import_file(file)
    owners = _owners(module, name)
    marks = list(_marks(owners))
    skipped = next(filter(None, (_skip_reason(mark, vars(module)) for mark in marks)), None)
    files = RunFiles(run, types)
    outcome: dict[str, Any] = {
        "cases": 0,
        "failures": [],
        "error": None,
        "skipped": skipped,
        "served": files.served,
    }
    for case in [] if skipped else _cases(marks):
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                function = getattr(owners[1](), name.split("::")[1]) if "::" in name else owners[-1]
                _call(function, Fixtures(module, files, case))
        except BaseException as error:
            # pytest's outcomes are known by name, as pytest need not be installed.
            kind = type(error).__name__
            if isinstance(error, NotApplicable) or kind in ("Skipped", "SkipTest", "XFailed"):
                outcome["skipped"] = str(error) or "it skipped itself"
                continue
            raised = describe_error(error, file, inspect.unwrap(owners[-1]).__code__.co_firstlineno)
            if case:
                raised["message"] = f"[{', '.join(map(str, case.values()))}] {raised['message']}"
            if output := " ".join(printed.getvalue()[-SHOWN_OUTPUT:].split()):
                raised["message"] += f"; it printed: {output}"
            if not isinstance(error, AssertionError) and kind != "Failed":
                return {**outcome, "error": raised}
            outcome["failures"].append(raised)
        outcome["cases"] += 1
    return outcome
