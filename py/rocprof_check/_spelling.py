"""The types of options that are either written out in a call, where a wrong key is an error, or any value.

Editors complete from the `TypedDict` of a union. mypy gives a dict display the key type of its `_Display`,
and so checks each key. A variable has its type already, and passes as a member that says nothing about keys.
"""

from collections.abc import Hashable, Iterable, Sized
from typing import Any, ClassVar, Protocol, TypeVar, Union

from ._config_types import Config, EntryKey, Expectation, ExpectationKey

_Key = TypeVar("_Key", covariant=True)
_Value = TypeVar("_Value", covariant=True)


class _Display(Protocol[_Key, _Value]):
    """It is no subtype of the other members, or mypy would drop it from the union."""

    __hash__: ClassVar[None]  # type: ignore[assignment]

    def keys(self) -> Iterable[_Key]: ...
    def values(self) -> Iterable[_Value]: ...


class _AnyMapping(Protocol):
    @property
    def items(self) -> object: ...


_Anything = Union[Hashable, Sized]

GivenExpectations = Union[
    _Display[str, Union[Expectation, _Display[ExpectationKey, Any], _Anything]], _AnyMapping
]

_Section = Union[_Display[str, Union[_Display[EntryKey, Any], _Anything]], _Anything]
# Any key passes at the top, where `{**loaded, ...}` is common: unpacking a dict needs `str` keys.
GivenConfig = Union[Config, _Display[str, _Section], _AnyMapping]
