"""Upstream's options and fixtures as a pytest plugin. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import pytest

from .. import plugin
from .._errors import RocprofCheckError
from ..plugin._session import CHECKER
from . import _shared
from ._loaders import FIXTURES, OPTIONS, TYPES, load_fixture, option_value
from ._modules import serve_sdk_modules

__tracebackhide__ = True

_AGENT_INDEXES = ("absolute", "relative", "type-relative")
_types = pytest.StashKey[dict[str, str]]()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    # It comes by itself later, but not with PYTEST_DISABLE_PLUGIN_AUTOLOAD.
    if not pluginmanager.is_registered(plugin):
        pluginmanager.register(plugin, "rocprof_check")
    parser.addini("rocprof_fixture_types", f"FIXTURE=TYPE, where TYPE is {' or '.join(TYPES)}", "args")
    parser.addini("rocprof_skip_missing", "skip a test whose input file does not exist", "bool", False)
    parser.addini("rocprof_shadow_sdk", "serve rocprofiler_sdk even if a real one is there", "bool", False)


def _add_free_options(parser: pytest.Parser, config: pytest.Config) -> None:
    groups = [parser._anonymous, *parser._groups]
    taken = {name for group in groups for option in group.options for name in option.names()}
    ours = [name for name in OPTIONS if name not in taken]
    group = parser.getgroup("rocprof-check compat", "options of rocprofiler-sdk's test suites")
    for name in ours:
        fixtures = [fixture for fixture in FIXTURES if FIXTURES[fixture].option == name]
        choices = _AGENT_INDEXES if name == "--agent-index" else None
        group.addoption(name, choices=choices, help=f"for {', '.join(fixtures) or 'input_json_pass1 to 3'}")

    # A conftest that is found only during collection must not collide with them either.
    add_option = parser.addoption

    def add_unless_ours(*names: str, **attributes: Any) -> None:
        shared = next((name for name in names if name in ours), None)
        if not shared:
            add_option(*names, **attributes)
            return
        dest = shared[2:].replace("-", "_")
        value = config.getoption(dest)
        setattr(
            config.option, attributes.get("dest", dest), attributes.get("default") if value is None else value
        )

    parser.addoption = add_unless_ours  # type: ignore[method-assign]


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> Iterator[None]:
    """A conftest needs the modules when it is imported, and adds its options first: ours are the rest."""
    early_config.add_cleanup(serve_sdk_modules(shadow=early_config.getini("rocprof_shadow_sdk")))
    yield
    _add_free_options(parser, early_config)


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    types = config.stash[_types] = {}
    for setting in config.getini("rocprof_fixture_types"):
        name, _, kind = setting.strip(",").partition("=")
        if name not in FIXTURES or kind not in TYPES:
            raise pytest.UsageError(
                f'rocprof_fixture_types: "{setting}" is not a fixture, "=" and one of {", ".join(TYPES)}'
            )
        types[name] = kind
    checker = config.stash[CHECKER]
    _shared.checkers.append(checker)
    config.add_cleanup(lambda: _shared.checkers.remove(checker))


def _define(name: str) -> Any:
    def fixture(request: pytest.FixtureRequest) -> Iterator[Any]:
        config = request.config
        options = {option: config.getoption(option, None) for option in OPTIONS}
        try:
            loaded = load_fixture(name, options, config.stash[_types].get(name))
        except RocprofCheckError as error:
            path = option_value(name, options)
            if path and config.getini("rocprof_skip_missing") and not os.path.exists(path):
                pytest.skip(f"{path} does not exist")
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        yield loaded
        if name == "rocpd_data":
            loaded.close()

    fixture.__doc__ = f"From {FIXTURES[name].option}, as in rocprofiler-sdk's suites."
    return pytest.fixture(name=name)(fixture)


globals().update({name: _define(name) for name in FIXTURES})
