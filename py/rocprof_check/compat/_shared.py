"""The checks that upstream's suites share, under their names and signatures. Each hands its data to Node."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any

from .._bridge import bridge
from .._checker import Checker, enforce, find_run
from .._errors import UsageError
from .._report import RunReport
from .._sources import OriginFinder, Sources, files_behind
from ._perfetto import PerfettoReader

__tracebackhide__ = True

_TRACED = ("hip", "hsa", "marker", "kernel", "memory_copy")
_STORED = (*_TRACED, "memory_allocation", "rocdecode_api", "rocjpeg_api")
_DRAWN = (*_STORED, "counter_collection", "scratch_memory")
_CONVERTED = ("agent", "counter_collection", "kernel", "memory_allocation", "memory_copy", "regions")

checkers = [Checker()]
"""The last is in use. Each pytest session adds its own, which knows its options and fixtures."""


def _ask(
    method: str, sources: Iterable[object], origin: OriginFinder | None = None, **params: object
) -> RunReport:
    checker = checkers[-1]
    with Sources(origin or checker._origin) as files:
        run = find_run(files.inputs(sources))
        report = RunReport(bridge.call(method, timed=True, run=run, **params))
    checker._record([report])
    return report


def _judge(
    method: str, sources: Iterable[object], origin: OriginFinder | None = None, **params: Any
) -> RunReport:
    return _ask(f"upstream.{method}", sources, origin, options=checkers[-1]._options({}), **params)


def _run_rule(rule: str, *sources: object) -> RunReport:
    """The session's choice of rules and domains is about whole runs, and does not apply."""
    settings = checkers[-1]._options({})
    options: dict[str, object] = {
        name: settings[name] for name in ("config", "strict", "layout") if name in settings
    }
    return _ask("checkRun", sources, options={**options, "rules": rule})


def _files_of(loaded: object, option: str | None = None) -> object:
    """Tests change their fixtures, so files are judged wherever they are known."""
    checker = checkers[-1]
    if isinstance(loaded, PerfettoReader):
        return loaded.filename
    given = option and checker._input_path(option)
    known = [checker._origin(loaded), given]
    # A later conftest takes a pattern for --json-input.
    return files_behind(loaded) or next((path for path in known if path and os.path.isfile(path)), loaded)


def _names(categories: Sequence[str]) -> Sequence[str]:
    return [categories] if isinstance(categories, str) else categories


def _compare(trace: object, json_data: object, categories: Sequence[str], format: str) -> RunReport:
    sources = [_files_of(json_data, "--json-input"), _files_of(trace)]
    return _judge("compareFormats", sources, categories=_names(categories), format=format)


def test_perfetto_data(pftrace_data: object, json_data: object, categories: Sequence[str] = _DRAWN) -> None:
    enforce(_compare(pftrace_data, json_data, categories, "perfetto"))


def test_otf2_data(otf2_data: object, json_data: object, categories: Sequence[str] = _TRACED) -> None:
    enforce(_compare(otf2_data, json_data, categories, "otf2"))


def test_rocpd_data(rocpd_data: object, json_data: object, categories: Sequence[str] = _STORED) -> None:
    enforce(_compare(rocpd_data, json_data, categories, "rocpd"))


def test_csv_data(
    csv_data: Sequence[tuple[str, object]], json_data: object, categories: Sequence[str] = _CONVERTED
) -> None:
    """Takes pairs of a file's name and its rows."""
    if not all(isinstance(pair, (tuple, list)) for pair in csv_data):
        raise UsageError(
            "test_csv_data takes pairs of a file's name and its rows, as its suite's conftest gives"
        )
    names = {id(rows): os.fspath(name) for name, rows in csv_data}
    sources = [_files_of(json_data, "--json-input"), *(rows for _, rows in csv_data)]
    settings = {"categories": _names(categories), "format": "csv"}
    enforce(_judge("compareFormats", sources, lambda loaded: names.get(id(loaded)), **settings))


def test_otf2_system_tree_node(otf2_data: object) -> None:
    enforce(_run_rule("compat/system-tree", _files_of(otf2_data)))


def test_perfetto_arg_annotations(pftrace_reader: object) -> None:
    enforce(_run_rule("compat/argument-annotations", _files_of(pftrace_reader)))


def test_perfetto_event_id_annotations(pftrace_reader: object) -> None:
    enforce(_run_rule("compat/event-annotations", _files_of(pftrace_reader)))


def test_counter_collection_perfetto_data(pftrace_reader: object, json_data: object) -> None:
    enforce(
        _run_rule("compat/counter-tracks", _files_of(json_data, "--json-input"), _files_of(pftrace_reader))
    )


def exec_mask_manipulation_validate_csv(df: object, all_sampled: bool = False) -> None:
    enforce(_judge("checkSamples", [df], workload="exec-mask", allSampled=bool(all_sampled)))


def validate_json_exec_mask_manipulation(
    data_json: object, pc_sampling_method: str = "host_trap", all_sampled: bool = False
) -> None:
    settings: dict[str, Any] = {
        "workload": "exec-mask",
        "sampling": pc_sampling_method,
        "allSampled": bool(all_sampled),
    }
    enforce(_judge("checkSamples", [data_json], **settings))


def validate_all_agents_are_sampled(
    input_samples_csv: object, input_kernel_trace_csv: object, input_agent_info_csv: object
) -> None:
    sources = [input_samples_csv, input_kernel_trace_csv, input_agent_info_csv]
    enforce(_judge("checkSamples", sources, workload="all-agents"))


def validate_stochastic_samples_csv(df: object) -> None:
    enforce(_judge("checkSamples", [df], workload="gfx9", sampling="stochastic"))


def validate_stochastic_samples_json(data_json: object) -> None:
    enforce(_judge("checkSamples", [data_json], workload="gfx9", sampling="stochastic"))
