from __future__ import annotations

from typing import Any

from .._loading import StrPath, load_json, remember

__tracebackhide__ = True


def _convert(value: Any) -> Any:
    if isinstance(value, dict):
        return dotdict(value)
    return [_convert(member) for member in value] if isinstance(value, (list, tuple)) else value


class dotdict(dict[str, Any]):
    """A dict whose keys are also attributes, at every depth. A missing attribute is None."""

    def __init__(self, d: Any = ()) -> None:
        super().__init__(d)
        for key, value in self.items():
            if isinstance(value, (dict, list, tuple)):
                self[key] = _convert(value)

    def __getattr__(self, name: str) -> Any:
        # copy, pickle and NumPy ask for optional protocols, and would call None.
        if name.startswith("__"):
            raise AttributeError(name)
        return self.get(name)

    __setattr__ = dict.__setitem__
    __delattr__ = dict.__delitem__


def _without_converting(members: dict[str, Any]) -> dotdict:
    made = dotdict.__new__(dotdict)
    made.update(members)
    return made


def load_dotdict(path: StrPath) -> Any:
    # The parser works from the inside out, so the members are converted already.
    loaded = load_json(path, _without_converting)
    return remember(_without_converting(loaded), path) if isinstance(loaded, dict) else loaded
