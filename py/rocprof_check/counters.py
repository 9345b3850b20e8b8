"""Counter catalogues, derived expressions, and the dumps of the streaming performance monitor (SPM)."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from . import _wire
from ._bridge import bridge
from ._loading import StrPath
from ._report import Location, view

__all__ = [
    "Catalogue",
    "Counter",
    "CounterRecord",
    "Difference",
    "RuleFinding",
    "SpmDump",
    "SpmSample",
    "SpmXcc",
    "decode_spm",
    "evaluate",
    "lint_catalogue",
    "load_catalogue",
    "spm_samples",
]
__tracebackhide__ = True

Dialect = Literal["sdk", "legacy"]
Kind = Literal["basic", "derived", "constant"]


class Counter(NamedTuple):
    id: int
    architecture: str
    name: str
    kind: Kind
    block: str
    event: str
    expression: str
    description: str
    location: Location | None


class Difference(NamedTuple):
    change: Literal["added", "removed", "changed"]
    architecture: str
    name: str
    fields: list[dict[str, str]]
    """Each has `field`, `before` and `after`."""
    message: str


class RuleFinding(NamedTuple):
    rule: str
    severity: Literal["error", "warning"]
    message: str
    locations: list[Location]


class CounterRecord(NamedTuple):
    value: float
    position: dict[str, int]


class SpmXcc(NamedTuple):
    xcc: int
    file: str
    samples: int
    totals: list[int]
    no_data: list[int]
    partial: bool


class SpmDump(NamedTuple):
    """`totals` and `no_data` have one entry per event. `partial` says that decoding stopped early."""

    segment_bytes: int
    events: list[str]
    samples: int
    totals: list[int]
    no_data: list[int]
    partial: bool
    xccs: list[SpmXcc]
    findings: list[RuleFinding]


class SpmSample(NamedTuple):
    xcc: int
    sample: int
    timestamp: int
    values: list[int | None]


class Catalogue:
    def __init__(self, paths: Sequence[StrPath]) -> None:
        self._paths = [os.path.abspath(path) for path in paths]
        outline = self._call("loadCatalogue")
        self.dialect: Dialect = outline["dialect"]
        self.architectures: list[str] = outline["architectures"]

    def counters(self, architecture: str, kind: Kind | None = None) -> list[Counter]:
        listed = self._call("listCounters", architecture=architecture, kind=kind)
        return [view(Counter, counter) for counter in listed]

    def counter(self, architecture: str, name_or_id: str | int) -> Counter | None:
        found = self._call("findCounter", architecture=architecture, counter=name_or_id)
        return view(Counter, found) if found else None

    def has(self, architecture: str, name_or_id: str | int) -> bool:
        return self.counter(architecture, name_or_id) is not None

    def compare(
        self,
        architecture: str,
        table: Sequence[Mapping[str, object]],
        kind: Literal["basic", "derived"] | None = None,
    ) -> list[Difference]:
        """How the catalogue departs from a table of expected counters. Fields left out are not compared.

        With `kind`, counters of another kind are left out on both sides.
        """
        differences = self._call("compareCounters", architecture=architecture, table=table, kind=kind)
        return [view(Difference, difference) for difference in differences]

    def diff(self, after: Catalogue, architecture: str | None = None) -> list[Difference]:
        differences = self._call("diffCatalogues", others=after._paths, architecture=architecture)
        return [view(Difference, difference) for difference in differences]

    def _call(self, method: str, **params: Any) -> Any:
        return bridge.call(f"counters.{method}", paths=self._paths, **params)


def load_catalogue(*paths: StrPath) -> Catalogue:
    """A catalogue of any generation. Further files add to the first, as extra counters do."""
    return Catalogue(paths)


def lint_catalogue(*paths: StrPath, architecture: str | None = None) -> list[RuleFinding]:
    findings = bridge.call("counters.lintCatalogue", paths=paths, architecture=architecture)
    return [view(RuleFinding, finding) for finding in findings]


def evaluate(
    expression: str,
    values: Mapping[str, float | Sequence[float] | Mapping[str, object]],
    *,
    catalogue: Catalogue | None = None,
    architecture: str | None = None,
    dialect: Dialect | None = None,
    as_profiler: bool = False,
) -> list[CounterRecord]:
    """A value is a number, one per instance, or `{"dimensions": {"XCC": 2}, "values": [...]}`."""
    records = bridge.call(
        "counters.evaluate",
        expression=expression,
        values=values,
        paths=catalogue and catalogue._paths,
        architecture=architecture,
        dialect=dialect,
        asProfiler=as_profiler,
    )
    return [CounterRecord(float(record["value"]), record["position"]) for record in records]


def decode_spm(
    folder: StrPath, *, descriptor: StrPath | None = None, events: str | Sequence[str] | None = None
) -> SpmDump:
    """Sums a dump. What is wrong with it is in `findings`."""
    dump = bridge.call("counters.decodeSpm", timed=False, folder=folder, descriptor=descriptor, events=events)
    return view(SpmDump, dump)._replace(
        xccs=[view(SpmXcc, xcc) for xcc in dump["xccs"]],
        findings=[view(RuleFinding, finding) for finding in dump["findings"]],
    )


def spm_samples(
    folder: StrPath, *, descriptor: StrPath | None = None, events: str | Sequence[str] | None = None
) -> Iterator[SpmSample]:
    """Each sample, XCC by XCC. A damaged dump raises `UsageError`."""
    with tempfile.NamedTemporaryFile(prefix="rocprof-check-") as handover:
        bridge.call(
            "counters.spmSamples", folder=folder, descriptor=descriptor, events=events, file=handover.name
        )
        for line in handover:
            yield SpmSample(**_wire.decode(line))
