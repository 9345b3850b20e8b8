"""The checks that upstream's suites share, under their names and signatures. Each hands its data to Node."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._bridge import bridge
from .._checker import Checker, enforce, find_run
from .._report import RunReport
from .._sources import Sources, files_behind

__tracebackhide__ = True

_TRACED = ("hip", "hsa", "marker", "kernel", "memory_copy")
_STORED = (*_TRACED, "memory_allocation", "rocdecode_api", "rocjpeg_api")
_DRAWN = (*_STORED, "counter_collection", "scratch_memory")

checkers = [Checker()]
"""The last is in use. Each pytest session adds its own, which knows its options and fixtures."""


def _judge(method: str, sources: Iterable[object], **params: object) -> RunReport:
    checker = checkers[-1]
    with Sources(checker._origin) as files:
        run = find_run(files.inputs(sources))
        report = RunReport(
            bridge.call(f"upstream.{method}", timed=True, run=run, options=checker._options({}), **params)
        )
    checker._record([report])
    return report


def _compare(trace: object, json_data: object, categories: Sequence[str], format: str) -> RunReport:
    """Tests change their fixtures, so files are compared wherever they are known."""
    checker = checkers[-1]
    sources = [
        files_behind(json_data)
        or checker._origin(json_data)
        or checker._input_path("--json-input")
        or json_data,
        files_behind(trace) or checker._origin(trace) or trace,
    ]
    names = [categories] if isinstance(categories, str) else categories
    return _judge("compareFormats", sources, categories=names, format=format)


def test_perfetto_data(pftrace_data: object, json_data: object, categories: Sequence[str] = _DRAWN) -> None:
    enforce(_compare(pftrace_data, json_data, categories, "perfetto"))


def test_otf2_data(otf2_data: object, json_data: object, categories: Sequence[str] = _TRACED) -> None:
    enforce(_compare(otf2_data, json_data, categories, "otf2"))


def test_rocpd_data(rocpd_data: object, json_data: object, categories: Sequence[str] = _STORED) -> None:
    enforce(_compare(rocpd_data, json_data, categories, "rocpd"))


def exec_mask_manipulation_validate_csv(df: object, all_sampled: bool = False) -> None:
    enforce(_judge("checkSamples", [df], workload="exec-mask", allSampled=bool(all_sampled)))


def validate_json_exec_mask_manipulation(
    data_json: object, pc_sampling_method: str = "host_trap", all_sampled: bool = False
) -> None:
    settings = {"workload": "exec-mask", "sampling": pc_sampling_method, "allSampled": bool(all_sampled)}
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
