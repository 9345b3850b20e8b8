from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdist.scheduler import LoadGroupScheduling


class _IndexedIds(list[str]):
    """xdist looks up each test's place in the collection, which is slow with the tests of 1,000 runs."""

    def __init__(self, ids: Sequence[str]) -> None:
        super().__init__(ids)
        self._places = {nodeid: place for place, nodeid in enumerate(ids)}

    def index(self, nodeid: str, *_bounds: Any) -> int:
        return self._places[nodeid]


class RunScheduling(LoadGroupScheduling):  # type: ignore[misc]
    """Keeps the tests of a run or a spec on one worker. Those of Python files are spread one by one."""

    def _split_scope(self, nodeid: str) -> str:
        owner = nodeid.partition("::")[0]
        return str(super()._split_scope(nodeid)) if owner.endswith(".py") else owner

    def add_node_collection(self, node: Any, *collection: Any) -> None:
        super().add_node_collection(node, *collection)
        if node in self.registered_collections:
            self.registered_collections[node] = _IndexedIds(self.registered_collections[node])
