"""The validators of rocprof-sys output. Each keyword is a flag of the command of the same name."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ._bridge import bridge
from ._loading import StrPath
from ._report import Location, view
from ._wire import as_options

__all__ = [
    "Prediction",
    "Validation",
    "ValidationFailure",
    "validate_causal",
    "validate_perfetto",
    "validate_rocpd",
    "validate_timemory",
]
__tracebackhide__ = True


class Prediction(NamedTuple):
    """Two regular expressions that name a curve, a point on it, and its program speedup, all in percent."""

    experiment: str
    progress_point: str
    virtual_speedup: int
    expected: float
    tolerance: float


class ValidationFailure(NamedTuple):
    message: str
    locations: list[Location]


class Validation:
    """A verdict. It is false if validation failed, so `assert validate_perfetto(...)` works."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.ok: bool = data["ok"]
        self.exit_code: int = data["exitCode"]
        self.examined: int = data["examined"]
        self.failures: list[ValidationFailure] = [view(ValidationFailure, item) for item in data["failures"]]
        self.stdout: list[str] = data["stdout"]
        self.stderr: list[str] = data["stderr"]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<Validation {'ok' if self.ok else [failure.message for failure in self.failures]}>"


def _validate(name: str, arguments: Mapping[str, object], input_name: str = "path") -> Validation:
    """The caller's other arguments are the options."""
    options = as_options(arguments)
    given = options.pop(input_name, None)
    return Validation(bridge.call(f"validators.{name}", timed=False, input=given, options=options))


def validate_perfetto(
    path: StrPath,
    *,
    categories: Sequence[str] = (),
    labels: Sequence[str] = (),
    label_substrings: Sequence[str] = (),
    counts: Sequence[int] = (),
    depths: Sequence[int] = (),
    key_names: Sequence[str] = (),
    key_counts: Sequence[int] = (),
    counter_names: Sequence[str] = (),
    print: bool = False,
    strict: bool = False,
    exact_labels: bool = False,
    counter_names_presence_only: bool = False,
    check_counter_pairing: bool = False,
    flow_events: Sequence[str] = (),
) -> Validation:
    """Compares a trace's slices, annotations and counter tracks with what is expected of them."""
    return _validate("perfetto", locals())


def validate_timemory(
    path: StrPath,
    *,
    metric: str,
    labels: Sequence[str] = (),
    counts: Sequence[int] = (),
    depths: Sequence[int] = (),
    print: bool = False,
    strict: bool = False,
) -> Validation:
    """Compares the call paths of one metric with what is expected of them."""
    return _validate("timemory", locals())


def validate_causal(
    paths: StrPath | Sequence[StrPath],
    *,
    validate: Sequence[Prediction | tuple[str, str, int, float, float]] = (),
    experiments: str | None = None,
    progress_points: str | None = None,
    speedups: Sequence[int] = (),
    min_experiments: int | None = None,
    num_points: int | None = None,
    stddev: float | None = None,
    samples: float | None = None,
    ci: bool = False,
    strict: bool = False,
) -> Validation:
    """Compares the speedups that causal profiles predict with the expected ones. Files are pooled."""
    arguments = dict(locals())
    arguments["validate"] = [as_options(Prediction(*prediction)._asdict()) for prediction in validate]
    return _validate("causal", arguments, "paths")


def validate_rocpd(
    database: StrPath,
    *,
    validation_rules: StrPath | Sequence[StrPath],
    gpu_category_to_skip: Sequence[str] = (),
    missing_metrics: Sequence[str] = (),
    timeout: float | None = None,
    strict: bool = False,
) -> Validation:
    """Checks a database, which it only reads, against rule files. `timeout` is in seconds for each query."""
    if isinstance(validation_rules, (str, os.PathLike)):
        validation_rules = [validation_rules]
    return _validate("rocpd", locals(), "database")
