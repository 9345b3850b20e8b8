"""Takes a table from Node, as rows or as a DataFrame."""

from __future__ import annotations

import importlib
import tempfile
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from . import _wire
from ._bridge import bridge
from ._errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

__tracebackhide__ = True

Cell = Union[int, float, str]


def require_package(name: str, purpose: str) -> None:
    try:
        importlib.import_module(name)
    except ImportError as error:
        raise UsageError(f"{purpose} needs {name} ({error}); run `pip install {name}`") from None


class Columns(NamedTuple):
    types: dict[str, str]
    cells: list[list[Any]]

    def rows(self) -> list[dict[str, Any]]:
        return [dict(zip(self.types, row)) for row in zip(*self.cells)]

    def frame(self) -> pd.DataFrame:
        require_package("pandas", "a DataFrame")
        import pandas as pd

        return pd.DataFrame(
            {name: _array(kind, cells) for (name, kind), cells in zip(self.types.items(), self.cells)}
        )


def _array(kind: str, cells: list[Any]) -> Any:
    """Left to itself, pandas rounds a column of integers that has a gap."""
    import numpy as np
    import pandas as pd

    if kind != "int":
        return np.array(cells, dtype=float if kind == "float" else object)
    filled = [cell or 0 for cell in cells]
    low, high = min(filled, default=0), max(filled, default=0)
    for dtype in (np.int64, np.uint64):
        if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max:
            values = np.array(filled, dtype=dtype)
            gaps = np.array([cell is None for cell in cells], dtype=bool)
            return pd.arrays.IntegerArray(values, gaps) if gaps.any() else values
    return np.array(cells, dtype=object)


def fetch_columns(method: str, **params: Any) -> Columns:
    with tempfile.NamedTemporaryFile(prefix="rocprof-check-") as handover:
        types = bridge.call(method, file=handover.name, **params)
        cells: list[list[Any]] = [[] for _ in types]
        for line in handover:
            for column, batch in zip(cells, _wire.decode(line)):
                column += batch
    return Columns(types, cells)
