from __future__ import annotations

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


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("rocprof-check", "checking ROCm profiler output")
    for name, (metavar, purpose) in _REPEATABLE.items():
        group.addoption(f"--rocprof-{name}", action="append", metavar=metavar, help=f"{purpose}; repeatable")
    group.addoption("--rocprof-spec-output", metavar="DIR", help="keep the output of a spec's tests there")
    group.addoption("--rocprof-config", metavar="FILE", help="the config file")
    group.addoption("--rocprof-layout", metavar="RELEASE", help="demand all that this ROCm release writes")
    group.addoption("--rocprof-runs-are", choices=("passes", "ranks", "repeats"), help="how the runs relate")
    group.addoption("--rocprof-strict", action="store_true", help="fail on warnings too")
    group.addoption("--rocprof-update", action="store_true", help="write or renew the stored summaries")
    parser.addini("rocprof_config", "rocprof-check's config file, relative to this one")


def start_folder(config: pytest.Config) -> Path:
    """What paths on the command line are relative to, wherever a test has gone since."""
    return config.invocation_params.dir


def check_options(config: pytest.Config) -> CheckOptions:
    options = CheckOptions()
    for name in ("rules", "skip", "require", "strict", "layout", "runs_are"):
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
