"""The config's types, for editors. Generated from its schema by ts/engine/generated.test.ts."""

# fmt: off
# ruff: noqa: E501, I001

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Union


Domain = Literal[
    "hip_api",
    "hsa_api",
    "marker_api",
    "rccl_api",
    "rocdecode_api",
    "rocjpeg_api",
    "kernel_dispatch",
    "memory_copy",
    "memory_allocation",
    "scratch_memory",
    "counter_collection",
    "other_record",
    "pc_sample_host_trap",
    "pc_sample_stochastic",
    "pc_sample",
    "slice",
    "timemory_row",
    "timemory_node",
    "causal_experiment",
    "counter_definition",
    "counter_request",
    "spm_file",
    "merged_dispatch",
    "counter_value",
    "counter_instance",
    "slice_counter",
    "track_sample",
    "api_argument",
    "statistic",
    "domain_statistic",
    "agent",
    "counter",
    "code_object",
    "kernel_symbol",
    "host_function",
    "marker_message",
    "kernel_label",
    "operation",
    "callback",
    "retirement",
    "process",
    "environment_variable",
    "setting",
    "saved_file",
    "collection_period",
    "slice_argument",
    "timemory_metric",
    "causal_progress",
    "causal_sample",
]


RuleId = Literal[
    "agents/logical-ids",
    "agents/references",
    "agents/type-resources",
    "alloc/fields",
    "alloc/free-agent",
    "catalogue/cycles",
    "catalogue/duplicates",
    "catalogue/evaluation",
    "catalogue/references",
    "catalogue/shared-events",
    "catalogue/syntax",
    "compat/all-agents",
    "compat/argument-annotations",
    "compat/category-counts",
    "compat/counter-tracks",
    "compat/event-annotations",
    "compat/exec-mask",
    "compat/system-tree",
    "config/unused-acceptance",
    "copy/direction-agents",
    "copy/direction-call",
    "copy/speed",
    "corr/ancestor",
    "corr/api-unique",
    "corr/async-has-call",
    "corr/positive",
    "corr/same-thread",
    "counters/all-zero",
    "counters/available",
    "counters/complete",
    "counters/counts",
    "counters/dead",
    "counters/definitions",
    "counters/derived",
    "counters/dispatch-unique",
    "counters/finite",
    "counters/has-values",
    "counters/laws",
    "counters/match-dispatch",
    "counters/references",
    "counters/requested",
    "counters/wave-cycles",
    "counters/waves",
    "cross/perfetto-complete",
    "cross/perfetto-counters",
    "cross/records",
    "cross/same-run",
    "kernel/dispatch-complete",
    "kernel/dispatch-unique",
    "kernel/host-functions",
    "kernel/ids",
    "kernel/launch-fits",
    "kernel/launches-dispatched",
    "kernel/one-identity",
    "kernel/overlap",
    "kernel/queue-agent",
    "kernel/rename-resolves",
    "kernel/symbol-resolves",
    "legacy/counters-complete",
    "legacy/duration",
    "legacy/duration-fits",
    "legacy/host-times",
    "legacy/non-negative",
    "legacy/trace-agrees",
    "marker/message-resolves",
    "passes/complete",
    "passes/delivered",
    "passes/derived",
    "passes/joined",
    "passes/laws",
    "passes/same-dispatches",
    "passes/same-launch",
    "passes/same-order",
    "passes/same-work",
    "pcs/arbiter",
    "pcs/decoded",
    "pcs/dispatch-resolves",
    "pcs/hardware-ids",
    "pcs/instruction-class",
    "pcs/wave-count",
    "pcs/within-dispatch",
    "privacy/credentials",
    "scratch/fields",
    "sdk/external-is-thread",
    "sdk/phases",
    "sdk/retired",
    "sdk/tables-agree",
    "spm/descriptor",
    "spm/files",
    "spm/no-data",
    "spm/segments",
    "spm/timestamps",
    "stats/match-records",
    "stats/row-consistent",
    "structure/csv-shape",
    "structure/encoding",
    "structure/has-records",
    "structure/kind-operation",
    "structure/layout",
    "structure/process-thread",
    "structure/readable",
    "structure/record-fields",
    "structure/references",
    "structure/sections",
    "structure/unique-records",
    "system/children-fit",
    "system/graph-size",
    "system/nesting",
    "time/after-launch",
    "time/before-wait",
    "time/calls-nest",
    "time/in-sequence",
    "time/ordered",
    "time/takes-time",
    "time/usual-duration",
    "time/within-process",
    "time/within-run",
    "validate/causal",
    "validate/perfetto",
    "validate/rocpd",
    "validate/timemory",
]


class _ExpectationSequence(TypedDict):
    repeat: "_Items"


class _RequiredExpectation(TypedDict):
    select: Union["_Domain", Sequence["_Domain"]]


class Expectation(_RequiredExpectation, total=False):
    where: "_Test"
    format: Literal["json", "rocpd", "csv", "perfetto", "otf2", "sdk-json", "pytorch", "legacy-csv", "legacy-json", "legacy-text", "summary", "rocpd-summary", "collection-periods", "timemory", "causal", "system-metadata", "catalogue", "counter-input", "workload", "spm"]
    scope: Literal["run", "job"]
    order: str
    description: str
    per: Union[str, Sequence[str]]
    count: "_Condition"
    each: "_Test"
    total: "_Test"
    set: Mapping[str, "_Items"]
    includes: Mapping[str, "_Items"]
    sequence: Mapping[str, Union["_Items", _ExpectationSequence]]
    same: Union[str, Sequence[str]]
    groups: "_Schema0"
    others: Literal["allowed", "forbidden"]
    optional: bool


_Domain = Literal["hip_api", "hsa_api", "marker_api", "rccl_api", "rocdecode_api", "rocjpeg_api", "kernel_dispatch", "memory_copy", "memory_allocation", "scratch_memory", "counter_collection", "other_record", "pc_sample_host_trap", "pc_sample_stochastic", "pc_sample", "slice", "timemory_row", "timemory_node", "causal_experiment", "counter_definition", "counter_request", "spm_file", "merged_dispatch", "counter_value", "counter_instance", "slice_counter", "track_sample", "api_argument", "statistic", "domain_statistic", "agent", "counter", "code_object", "kernel_symbol", "host_function", "marker_message", "kernel_label", "operation", "callback", "retirement", "process", "environment_variable", "setting", "saved_file", "collection_period", "slice_argument", "timemory_metric", "causal_progress", "causal_sample", "run", "file"]


_Test = Union[Union[str, Mapping[str, "_Condition"]], Sequence[Union[str, Mapping[str, "_Condition"]]]]


_Condition = Union["_Item", Sequence["_Item"]]


_Item = Union["_Scalar", "_Bounds"]


_Scalar = Union[str, float, int, bool]


_Bounds = TypedDict("_Bounds", {
    "min": "_Amount",
    "max": "_Amount",
    "above": "_Amount",
    "below": "_Amount",
    "multipleOf": "_Amount",
    "matches": str,
    "not": "_Condition",
}, total=False)


_Amount = Union[float, int, str]


_Items = Sequence["_Item"]


_Schema0 = Union["_Groups"]


_Groups = Mapping[str, Union[float, "_Assertions"]]


class _AssertionsSequence(TypedDict):
    repeat: "_Items"


class _Assertions(TypedDict, total=False):
    per: Union[str, Sequence[str]]
    count: "_Condition"
    each: "_Test"
    total: "_Test"
    set: Mapping[str, "_Items"]
    includes: Mapping[str, "_Items"]
    sequence: Mapping[str, Union["_Items", _AssertionsSequence]]
    same: Union[str, Sequence[str]]
    groups: "_Schema0"
    others: Literal["allowed", "forbidden"]
    optional: bool


class _ConfigRules(TypedDict, total=False):
    severity: Literal["off", "warning", "error"]
    options: Mapping[str, Any]


class _ConfigAcceptMessage(TypedDict):
    matches: str


class _ConfigAcceptFile(TypedDict):
    matches: str


class _ConfigAcceptRun(TypedDict):
    matches: str


class _RequiredConfigAccept(TypedDict):
    rule: str
    reason: str


class _ConfigAccept(_RequiredConfigAccept, total=False):
    message: Union[str, _ConfigAcceptMessage]
    file: Union[str, _ConfigAcceptFile]
    run: Union[str, _ConfigAcceptRun]


class _RequiredConfigPython(TypedDict):
    file: str


class _ConfigPython(_RequiredConfigPython, total=False):
    functions: Sequence[str]
    family: str
    fixtures: Mapping[str, Literal["rows", "frame", "dotdict", "dict"]]
    timeout: float


class _ConfigCompareKernels(TypedDict, total=False):
    threshold: float
    counters: Mapping[str, float]
    failOn: Union[Literal["scratch", "registers"], Sequence[Literal["scratch", "registers"]]]


class _ConfigCompare(TypedDict, total=False):
    threshold: float
    counters: Mapping[str, float]
    failOn: Union[Literal["scratch", "registers"], Sequence[Literal["scratch", "registers"]]]
    minShare: float
    kernels: Mapping[str, Union[float, Literal["ignore"], _ConfigCompareKernels]]
    by: Literal["total", "call"]
    allowOtherGpu: bool


class Config(TypedDict, total=False):
    version: Literal[1]
    """The version of this format."""
    extends: Union[str, Sequence[str]]
    """Config files that this one adds to."""
    rules: Mapping[str, Union[Literal["off", "warning", "error"], _ConfigRules]]
    """The severity and options of rules, by id or glob."""
    accept: Sequence[_ConfigAccept]
    """Known findings that do not count, each with its reason."""
    require: Union[str, Sequence[str]]
    """Domains that must have records in every run."""
    expect: Mapping[str, "Expectation"]
    """What the profile should hold, by name."""
    catalogue: Union[str, Sequence[str]]
    """The counter catalogue, and then any files of extra counters."""
    runsAre: Literal["passes", "ranks", "repeats"]
    """How the runs relate, where their layout does not show it."""
    layout: Union[str, float]
    """A ROCm release, such as 7.1, whose every column and section the files must have."""
    plugins: Union[str, Sequence[str]]
    """TypeScript or JavaScript files that export rules."""
    python: Union[str, Sequence[Union[str, _ConfigPython]]]
    """Python files or functions to run as rules."""
    compare: _ConfigCompare
    """What `compare` takes for a regression. Amounts are in percent."""
