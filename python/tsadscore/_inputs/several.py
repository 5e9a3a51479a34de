"""Dicts and wide frames: one call for each of their series."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

import numpy as np

from .columns import short_path
from .libraries import library_of
from .logs import is_log
from .tables import Column, read_series

_Params = ParamSpec("_Params")
_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


class PerSeries(Protocol[_Params, _Result]):
    """A function of two series, which for two mappings of them returns a dict."""

    __name__: str

    @overload
    def __call__(
        self, first: Mapping[_Key, Any], second: Mapping[_Key, Any], /, *args: Any, **kwargs: Any
    ) -> dict[_Key, _Result]: ...
    @overload
    def __call__(self, *args: _Params.args, **kwargs: _Params.kwargs) -> _Result: ...


def per_series(function: Callable[_Params, _Result]) -> PerSeries[_Params, _Result]:
    """Lets a function whose first two arguments are series take several series in each."""
    positional = function.__code__.co_varnames[: function.__code__.co_argcount]
    names, later_names = positional[:2], positional[2:]
    call: Callable[..., Any] = function
    array = np.ndarray

    @wraps(function)
    def dispatch(*args: Any, **kwargs: Any) -> Any:
        if len(args) > 1 and type(args[0]) is array and type(args[1]) is array:
            return call(*args, **kwargs)
        if len(args) < 2:
            if any(name not in kwargs for name in names[len(args) :]):
                return call(*args, **kwargs)  # for Python's own complaint
            args += tuple(kwargs.pop(name) for name in names[len(args) :])
        first, second = _read(args[0], names[0]), _read(args[1], names[1])
        if not isinstance(first, dict) and not isinstance(second, dict):
            return call(first, second, *args[2:], **kwargs)
        check_keys(first, names[0], second, names[1])
        options = dict(zip(later_names, args[2:], strict=False)) | kwargs
        if len(options) < len(args[2:]) + len(kwargs):
            return call(*args, **kwargs)
        # An iterator among the options would be spent on the first series.
        options = {key: list(x) if isinstance(x, Iterator) else x for key, x in options.items()}
        split = {}
        if options.get("pred") is not None:  # the one option that is a series too
            split = _read(options.pop("pred"), "pred")
            check_keys(first, names[0], split, "pred")
        return each(
            first,
            lambda key: dispatch(
                first[key], second[key], **options, **{"pred": split[key]} if split else {}
            ),
        )

    return cast("PerSeries[_Params, _Result]", dispatch)


def each(keys: Mapping[_Key, Any], compute: Callable[[_Key], _Result]) -> dict[_Key, _Result]:
    """A result per key. An error says which series it is about."""
    results = {}
    for key in keys:
        try:
            results[key] = compute(key)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"series {key!r}: {error}") from error
    return results


def check_keys(first: Any, first_name: str, second: Any, second_name: str) -> None:
    if not (isinstance(first, Mapping) and isinstance(second, Mapping)):
        several, one = (first_name, second_name)[:: 1 if isinstance(first, Mapping) else -1]
        keys = list(first if several == first_name else second)[:8]
        raise TypeError(
            f"{several} is a dict or wide frame, of {keys}, but {one} is one series. Pick one, or "
            "give both the same keys. If one of those is the time column, give it a time dtype."
        )
    if first.keys() != second.keys():
        raise ValueError(
            f"the keys of {first_name} and {second_name} must match, but only {first_name} has "
            f"{[key for key in first if key not in second][:8]} and only {second_name} has "
            f"{[key for key in second if key not in first][:8]}"
        )


def _read(values: Any, name: str) -> Any:
    """A table of events stays whole, though it has several columns."""
    if (array := short_path(values)) is not None and len(array):  # an empty list may be events
        return array
    if not library_of(values) and not isinstance(values, Mapping):
        return values
    return Column(values, None, values) if is_log(values) else read_series(values, name)
