"""Upstream's `OTF2Reader`. Its frame holds objects of the `otf2` package, so that package reads the trace."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from .._errors import UsageError
from .._loading import TRACE_FILES, StrPath
from .._tables import require_package
from ._perfetto import as_paths

if TYPE_CHECKING:
    import pandas as pd

__tracebackhide__ = True

_PLACE_COLUMNS = ["system_tree_node", "location_group", "location"]
_REGION_COLUMNS = {
    "region": "region",
    "attributes": "attributes",
    "depth": "depth",
    "name": "name",
    "category": "category",
    "start_ts": "enter_nsec",
    "end_ts": "leave_nsec",
}


class Region:
    """An Enter event and its Leave. Their attributes are members too."""

    category = "unk"

    def __init__(self, enter: Any, leave: Any, depth: int, location: object = None) -> None:
        self.attributes = [event.attributes for event in (enter, leave) if event.attributes is not None]
        for attributes in reversed(self.attributes):
            vars(self).update({key.name: value for key, value in attributes.items()})
        self.region = enter.region
        self.name = enter.region.name
        self.depth = depth
        self.enter_nsec = enter.time
        self.leave_nsec = leave.time
        self.delta_nsec = leave.time - enter.time

    def __str__(self) -> str:
        return f"{self.name} ({self.delta_nsec} ns)"


def _regions(trace: Any) -> Iterator[tuple[Any, Region]]:
    """Records that overlap do not nest, and one without duration leaves before it enters."""
    from otf2.events import Enter, Leave

    entered: defaultdict[Any, list[Any]] = defaultdict(list)
    left_early: defaultdict[Any, list[Any]] = defaultdict(list)
    for location, event in trace.events:
        stack = entered[location]
        if isinstance(event, Enter):
            early = left_early.get((location, event.region, event.time))
            if early:
                yield location, Region(event, early.pop(), len(stack))
            else:
                stack.append(event)
        elif isinstance(event, Leave):
            depth = next((at for at in reversed(range(len(stack))) if stack[at].region == event.region), None)
            if depth is None:
                left_early[location, event.region, event.time].append(event)
            else:
                yield location, Region(stack.pop(depth), event, depth)


class OTF2Reader:
    def __init__(self, filename: StrPath | Sequence[StrPath]) -> None:
        self.filename = as_paths(filename)

    def read(self) -> tuple[pd.DataFrame, list[Any]]:
        require_package("otf2", "an OTF2 frame")
        require_package("pandas", "an OTF2 frame")
        import otf2
        import pandas as pd

        traces, rows = [], []
        for path in self.filename:
            if not os.path.isfile(path):
                raise UsageError(f"{path}: no such file")
            traces.append(otf2.reader.Reader(path))
            definitions = traces[-1].definitions.system_tree_node_domains
            domains = {entry.system_tree_node: entry.system_tree_node_domain for entry in definitions}
            for location, region in _regions(traces[-1]):
                place = [location.group.system_tree_parent, location.group, location]
                members = [getattr(region, member) for member in _REGION_COLUMNS.values()]
                rows.append([*place, *members, domains.get(place[0])])
        frame = pd.DataFrame(rows, columns=[*_PLACE_COLUMNS, *_REGION_COLUMNS, "system_tree_node_domain"])
        frame.attrs[TRACE_FILES] = self.filename
        return frame, traces


def read_trace(filename: StrPath) -> None:
    print(OTF2Reader(filename).read()[0])
