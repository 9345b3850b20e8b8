from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

import pytest

from .._checker import CheckOptions

_REPEATABLE = {
    "dir": ("PATH", "check the profiler output there, with one test per run and rule"),
    "spec": ("FILE", "run the tests that a harness spec declares"),
    "rules": ("GLOB", "run only these rules"),
    "skip": ("GLOB", "leave out these rules"),
    "require": ("DOMAINS", "fail a run that has no records of these domains"),
    "catalogue": ("PATH", "a counter catalogue that the profiler used"),
    "report": ("FORMAT:FILE", "write a report on all that was checked"),
}
_INI_NAMES = ("pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_PYTEST_SECTION = re.compile(rb"^\[(tool[.:])?pytest", re.MULTILINE)
_OUR_SETTING = re.compile(rb"^[^#\n]*(rocprof_config|--rocprof-|rocprof_check\.compat)", re.MULTILINE)


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("rocprof-check", "checking ROCm profiler output")
    for name, (metavar, purpose) in _REPEATABLE.items():
        group.addoption(f"--rocprof-{name}", action="append", metavar=metavar, help=f"{purpose}; repeatable")
    group.addoption("--rocprof-spec-output", metavar="DIR", help="keep the output of a spec's tests there")
    group.addoption("--rocprof-config", metavar="FILE", help="the config file")
    group.addoption("--rocprof-strict", action="store_true", help="fail on warnings too")
    parser.addini("rocprof_config", "rocprof-check's config file, relative to this one")


def start_folder(config: pytest.Config) -> Path:
    """What paths on the command line are relative to, wherever a test has gone since."""
    return config.invocation_params.dir


def check_options(config: pytest.Config) -> CheckOptions:
    options = CheckOptions()
    for name in ("rules", "skip", "require", "strict"):
        if value := config.getoption(f"rocprof_{name}"):
            options[name] = value
    if any(target.startswith("html:") for target in config.getoption("rocprof_report") or ()):
        options["overview"] = True
    if catalogues := config.getoption("rocprof_catalogue"):
        options["catalogue"] = [start_folder(config) / path for path in catalogues]
    if path := config.getoption("rocprof_config"):
        options["config"] = start_folder(config) / path
    elif path := config.getini("rocprof_config"):
        options["config"] = (config.inipath.parent if config.inipath else start_folder(config)) / path
    return options


def keep_cache_out_of_input(config: pytest.Config, parser: pytest.Parser) -> None:
    """pytest takes the path in `--rocprof-dir PATH` for tests, and may choose it as the home of its cache."""
    start = start_folder(config)
    for given in config.known_args_namespace.rocprof_dir or ():
        path = Path(os.path.abspath(start / given))
        if config.rootpath != start and config.rootpath in (path, path.parent) and not config.inipath:
            parser.addini("cache_dir", "Cache directory path", default=str(start / ".pytest_cache"))


def refuse_missed_settings(config: pytest.Config, args: Sequence[str]) -> None:
    """It also looks for its ini file there, and would quietly go on without the project's own rules."""
    start, known = start_folder(config), config.known_args_namespace
    strays = {
        path: option
        for option, path in zip(args, args[1:])
        if option.startswith("--") and os.path.exists(start / path) and _is_our_option_with_value(option)
    }
    if not strays or known.inifilename:
        return
    named = [start / each.partition("::")[0] for each in known.file_or_dir if each not in strays]
    tests = [os.path.abspath(path) for path in named if os.path.exists(path)]
    ini = _nearest_ini(Path(os.path.commonpath(tests or [start])))
    if ini and ini != config.inipath and _OUR_SETTING.search(ini.read_bytes()):
        path, option = next(iter(strays.items()))
        raise pytest.UsageError(
            f"pytest took {path} for a place of tests, and so missed the settings in {ini}; "
            f'write each option with "=", as in {option}={path}, or add -c {ini}'
        )


def _is_our_option_with_value(option: str) -> bool:
    if option.startswith("--rocprof-"):
        return option != "--rocprof-strict" and "=" not in option
    from ..compat._loaders import OPTIONS

    return option in OPTIONS


def _nearest_ini(path: Path) -> Path | None:
    candidates = (folder / name for folder in (path, *path.parents) for name in _INI_NAMES)
    readable = (file for file in candidates if os.path.isfile(file) and os.access(file, os.R_OK))
    return next((file for file in readable if _PYTEST_SECTION.search(file.read_bytes())), None)
