"""What type checkers are told of functions that give a dict when given several series."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sized
from typing import Any, ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

By: TypeAlias = Sized | int
"""A column of keys, a list of such columns, or the name of a column or an index level."""

_Params = ParamSpec("_Params")
_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


class PerSeries(Protocol[_Params, _Result]):
    __name__: str

    @overload
    def __call__(self, *args: Any, by: By, **kwargs: Any) -> dict[Any, _Result]: ...
    @overload
    def __call__(
        self, only: Mapping[_Key, Any], option: int | None = None, /, **kwargs: Any
    ) -> dict[_Key, _Result]: ...
    @overload
    def __call__(
        self, first: object, second: Mapping[_Key, Any], /, *args: Any, **kwargs: Any
    ) -> dict[_Key, _Result]: ...
    @overload
    def __call__(self, *args: _Params.args, **kwargs: _Params.kwargs) -> _Result: ...


def per_series(function: Callable[_Params, _Result]) -> PerSeries[_Params, _Result]:
    """Changes only the function's type."""
    return cast("PerSeries[_Params, _Result]", function)
