"""pytest looks for its ini file before it knows a plugin's options, and takes the path in
`--rocprof-dir PATH` for a place of tests. This mends what follows from that."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

import pytest

from ._options import start_folder

_INI_NAMES = ("pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_PYTEST_SECTION = re.compile(rb"^\[(tool[.:])?pytest", re.MULTILINE)
_OUR_SETTING = re.compile(rb"^[^#\n]*(rocprof_config|--rocprof-|rocprof_check\.compat)", re.MULTILINE)

_MENDED_ARGUMENTS = pytest.StashKey[list[str]]()


def keep_cache_out_of_input(config: pytest.Config, parser: pytest.Parser) -> None:
    """pytest may choose the profile's folder as the home of its cache."""
    start = start_folder(config)
    for given in config.known_args_namespace.rocprof_dir or ():
        path = Path(os.path.abspath(start / given))
        if config.rootpath != start and config.rootpath in (path, path.parent) and not config.inipath:
            parser.addini("cache_dir", "Cache directory path", default=str(start / ".pytest_cache"))


def notice_missed_settings(config: pytest.Config, args: Sequence[str]) -> None:
    """pytest would quietly go on without the project's settings, and so without its own rules."""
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
    if not ini or ini == config.inipath:
        return
    typed = list(config.invocation_params.args)
    # Without the ini file, pytest does not know the options of rocprof_check.compat, and cannot get that far.
    if all(option.startswith("--rocprof-") and option in typed for option in strays.values()):
        config.stash[_MENDED_ARGUMENTS] = _joined(typed)
    elif _OUR_SETTING.search(ini.read_bytes()):
        path, option = next(iter(strays.items()))
        raise pytest.UsageError(
            f"pytest took {path} for a place of tests, and so missed the settings in {ini}; "
            f'write each option with "=", as in {option}={path}, or add -c {ini}'
        )


def start_again_if_needed(config: pytest.Config) -> int | None:
    """The exit status of a new session that does find the settings, if this one missed them."""
    if _MENDED_ARGUMENTS not in config.stash:
        return None
    if capture := config.pluginmanager.getplugin("capturemanager"):
        capture.stop_global_capturing()
    return pytest.main(config.stash[_MENDED_ARGUMENTS], plugins=config.invocation_params.plugins)


def _joined(args: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for word in args:
        if joined and joined[-1].startswith("--rocprof-") and _is_our_option_with_value(joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _is_our_option_with_value(option: str) -> bool:
    if option.startswith("--rocprof-"):
        return option != "--rocprof-strict" and "=" not in option
    from ..compat._loaders import OPTIONS

    return option in OPTIONS


def _nearest_ini(path: Path) -> Path | None:
    candidates = (folder / name for folder in (path, *path.parents) for name in _INI_NAMES)
    readable = (file for file in candidates if os.path.isfile(file) and os.access(file, os.R_OK))
    return next((file for file in readable if _PYTEST_SECTION.search(file.read_bytes())), None)
