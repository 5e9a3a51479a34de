"""Telling whether the caller's own metric is the one that a checkpoint was made with."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from numbers import Number
from types import CodeType

from ..._metrics.metric import Metric
from ..._metrics.plan import Function


def digest_of(function: Function) -> str:
    """It covers the function's code, and the numbers and text that it is bound to or reads.

    It cannot cover all that a function depends on. Other functions that it calls count by their
    names, and objects such as lists and arrays by their types.
    """
    return blake2b(ascii(_parts(function)).encode(), digest_size=8).hexdigest()


def _parts(function: Function) -> object:
    if isinstance(function, partial):
        return _parts(function.func), _plain(function.args), _by_name(function.keywords)
    inner = inspect.unwrap(function)
    if not inspect.isfunction(inner):
        return _plain(inner)
    code, module = inner.__code__, inner.__globals__
    named = {name: module[name] for name in _globals_read_by(code) if name in module}
    for name, cell in zip(code.co_freevars, inner.__closure__ or (), strict=True):
        with suppress(ValueError):  # the variable has no value yet
            named[name] = cell.cell_contents
    return _plain(code), _plain(inner.__defaults__), _by_name(named | (inner.__kwdefaults__ or {}))


def _globals_read_by(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            yield step.argval
        elif isinstance(step.argval, CodeType):  # such as a generator expression
            yield from _globals_read_by(step.argval)


def _by_name(values: dict[str, object]) -> object:
    return [(name, _plain(values[name])) for name in sorted(values)]


def _plain(value: object) -> object:
    """What stays the same from one process to the next, which an address in memory does not."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _plain(value.co_consts)
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, Number | str | slice | Metric | None):
        return value
    return getattr(value, "__name__", type(value).__name__)
