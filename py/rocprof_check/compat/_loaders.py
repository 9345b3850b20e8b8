"""The fixtures of rocprofiler-sdk's suites, without pytest. Each load gives a fresh object."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import UsageError
from .._loading import load_frame, load_json, load_rows
from ._dotdict import load_dotdict
from ._otf2 import OTF2Reader
from ._perfetto import PerfettoReader
from ._rocpd import RocpdReader
from ._text import load_collection_periods, load_iteration_range, load_summary

__tracebackhide__ = True


class Fixture(NamedTuple):
    option: str
    kind: str | None
    """How the name of a run's file of this kind ends; None if the option is no such file."""
    load: Callable[[Any], Any]


def _rows_if_present(path: str) -> list[dict[str, str]]:
    return load_rows(path) if os.path.exists(path) else []


def _samples(path: str) -> Any:
    if not os.path.isfile(path):
        print("PC sampling unavailable")  # CTest takes these words for a skip.
        return None
    texts = dict.fromkeys(("Instruction", "Instruction_Comment", "Instruction_Type", "Stall_Reason"), str)
    dtypes = {**texts, "Exec_Mask": "uint64", "Wave_Issued_Instruction": bool}
    return load_frame(path, na_filter=False, dtype=dtypes)


def _agent_frame(path: str) -> Any:
    return load_frame(path, na_filter=False, dtype={"Name": str})


def _frame_or_dotdict(path: str) -> Any:
    return load_frame(path) if path.lower().endswith((".csv", ".csv.gz")) else load_dotdict(path)


def _code_objects(folder: str) -> dict[str, list[str]]:
    paths = sorted(map(str, Path(folder).rglob("*.hsaco")))
    return {"hsa_memory_load": [path for path in paths if re.search(r"gfx\w+_copy_memory\.hsaco", path)]}


def _as_given(value: str | None) -> str | None:
    return value


def _is_true(value: str | None) -> bool:
    return value == "True"


_JSON = "results.json"
_KERNELS = "kernel_trace.csv"
_COUNTERS = "counter_collection.csv"
_PASSES = (1, 2, 3, 4)

FIXTURES: dict[str, Fixture] = {
    "json_data": Fixture("--json-input", _JSON, load_dotdict),
    "json_input_data": Fixture("--json-input", _JSON, load_dotdict),
    "pftrace_data": Fixture("--pftrace-input", "results.pftrace", lambda at: PerfettoReader(at).read()[0]),
    "otf2_data": Fixture("--otf2-input", "results.otf2", lambda path: OTF2Reader(path).read()[0]),
    "pftrace_reader": Fixture("--pftrace-input", "results.pftrace", PerfettoReader),
    "otf2_system_tree_node_data": Fixture("--otf2-sys-tree-input", None, lambda at: OTF2Reader(at).read()[0]),
    "rocpd_data": Fixture("--rocpd-input", "results.db", lambda path: RocpdReader(path).read()[0]),
    "agent_info_input_data": Fixture("--agent-input", "agent_info.csv", load_rows),
    "hip_input_data": Fixture("--hip-input", "hip_api_trace.csv", _rows_if_present),
    "hsa_input_data": Fixture("--hsa-input", "hsa_api_trace.csv", load_rows),
    "marker_input_data": Fixture("--marker-input", "marker_api_trace.csv", load_rows),
    "memory_copy_input_data": Fixture("--memory-copy-input", "memory_copy_trace.csv", load_rows),
    "kernel_input_data": Fixture("--kernel-input", _KERNELS, load_rows),
    "counter_input_data": Fixture("--counter-input", _COUNTERS, load_frame),
    "hip_stats_data": Fixture("--hip-stats", "hip_api_stats.csv", _rows_if_present),
    "hsa_stats_data": Fixture("--hsa-stats", "hsa_api_stats.csv", _rows_if_present),
    "kernel_stats_data": Fixture("--kernel-stats", "kernel_stats.csv", _rows_if_present),
    "memory_copy_stats_data": Fixture("--memory-copy-stats", "memory_copy_stats.csv", _rows_if_present),
    "hsa_trace_input_data": Fixture("--hsa-trace-input", "hsa_api_trace.csv", load_rows),
    "kernel_trace_input_data": Fixture("--kernel-trace-input", _KERNELS, load_rows),
    "csv_data": Fixture("--csv-input", None, load_rows),
    "csv_input_data": Fixture("--csv-input", "scratch_memory_trace.csv", load_rows),
    "csv_kernel_input": Fixture("--csv-kernel-input", _KERNELS, load_rows),
    "csv_memory_copy_input": Fixture("--csv-memory-copy-input", "memory_copy_trace.csv", load_rows),
    "csv_memory_allocation_input": Fixture(
        "--csv-memory-allocation-input", "memory_allocation_trace.csv", load_rows
    ),
    "input_data": Fixture("--input", None, _frame_or_dotdict),
    **{f"input_csv_pass{n}": Fixture(f"--input-csv-pass{n}", None, load_frame) for n in _PASSES},
    "input_csv_pmc1": Fixture("--input-csv-pmc1", None, load_frame),
    **{f"input_json_pass{n}": Fixture(f"--input-json-pass{n}", None, load_dotdict) for n in _PASSES},
    "input_csv": Fixture("--input-csv", None, _samples),
    "input_samples_csv": Fixture("--input-samples-csv", None, _samples),
    "input_json": Fixture("--input-json", _JSON, load_json),
    "input_samples_json": Fixture("--input-samples-json", _JSON, load_json),
    "input_kernel_trace_csv": Fixture("--input-kernel-trace-csv", _KERNELS, load_frame),
    "input_agent_info_csv": Fixture("--input-agent-info-csv", "agent_info.csv", _agent_frame),
    "summary_data": Fixture("--summary-input", "summary.txt", load_summary),
    "collection_period_data": Fixture("--collection-period-input", None, load_collection_periods),
    "code_object_file_path": Fixture("--code-object-input", None, _code_objects),
    "all_sampled": Fixture("--all-sampled", None, _is_true),
    "agent_index": Fixture("--agent-index", None, _as_given),
    "output_path": Fixture("--output-path", None, _as_given),
    "rocm_path": Fixture("--rocm-path", None, _as_given),
    "retain_agent_prefix_flag": Fixture("--retain-agent-prefix", None, _as_given),
    "trace_data_csv": Fixture("--trace-input-csv", None, _as_given),
    "trace_data_json": Fixture("--trace-input-json", None, _as_given),
    "trace_data_pftrace": Fixture("--trace-input-pftrace", None, _as_given),
}

OPTIONS: list[str] = [*dict.fromkeys(fixture.option for fixture in FIXTURES.values()), "--json-config"]

TYPES: dict[str, Callable[[Any], Any]] = {
    "rows": load_rows,
    "frame": load_frame,
    "dotdict": load_dotdict,
    "dict": load_json,
}
"""What a fixture can be asked to be, in place of its usual type."""


def file_for(name: str, files: Iterable[str]) -> str | None:
    """Which of a run's files feeds this fixture."""
    kind = FIXTURES[name].kind
    pattern = kind and re.compile(rf"(^|_){re.escape(kind)}(\.gz)?$", re.IGNORECASE)
    return next((file for file in files if pattern and pattern.search(os.path.basename(file))), None)


def option_value(name: str, options: Mapping[str, str | None]) -> str | None:
    """The thread-trace suite gives its JSON file as --input."""
    return options.get(FIXTURES[name].option) or (options.get("--input") if name == "json_data" else None)


def _loader(name: str, options: Mapping[str, str | None]) -> Callable[[Any], Any]:
    # The suites that want rows are those that have agents and counters, and no trace.
    is_traced = options.get("--pftrace-input") or options.get("--hsa-input")
    wants_rows = name == "counter_input_data" and options.get("--agent-input") and not is_traced
    return load_rows if wants_rows else FIXTURES[name].load


def load_fixture(name: str, options: Mapping[str, str | None], as_type: str | None = None) -> Any:
    """A fixture, given the values of the command line's options and perhaps one of `TYPES`."""
    load = TYPES[as_type] if as_type else _loader(name, options)
    value = option_value(name, options)
    if value is None and load not in (_as_given, _is_true):
        raise UsageError(f"the fixture {name} needs {FIXTURES[name].option}")
    jobs = options.get("--json-config")
    if jobs and name.startswith("input_json_pass"):
        return {"json_data": load(value), "iteration_range": load_iteration_range(jobs, int(name[-1]))}
    return load(value)
