"""Telling events from labels, for the metrics that take either."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .. import _core
from .._inputs.batch import Input, each, map_series, on_flags, read_input, walk
from .._inputs.by import names_of, read_by
from .._inputs.columns import as_labels
from .._inputs.logs import is_event_table, refuse_unnamed_table
from .._inputs.series import Column, GroupNames
from .._inputs.time.axis import Axis
from .._inputs.time.stamps import is_stamp, stamp_column
from .intervals import Events, as_events, events_by, joint_clock

_Result = TypeVar("_Result")


class _Listed(NamedTuple):
    """Events that are yet to be read. An empty list may turn out to be labels."""

    source: Any


def compare(
    y_true: Any,
    y_pred: Any,
    by: Any,
    of_events: Callable[[_core.Events, _core.Events], _Result],
    of_labels: Callable[[_core.Labels, _core.Labels, Axis | None], _Result],
    ordered: bool = False,
) -> _Result:
    """Applies to each pair of series whichever function fits what they hold."""
    if by is None and _core.is_ready(y_true, False) and _core.is_ready(y_pred, False):
        return on_flags(of_labels, y_true, y_pred, None, None)
    if by is None and type(y_true) is type(y_pred) is Events:
        return of_events(*_comparable(y_true, y_pred))
    return _compare_any(y_true, y_pred, by, of_events, of_labels, ordered)


def _compare_any(
    y_true: Any,
    y_pred: Any,
    by: Any,
    of_events: Callable[..., _Result],
    of_labels: Callable[..., _Result],
    ordered: bool,
) -> _Result:
    groups = None if by is None else read_by(by, {"y_true": y_true, "y_pred": y_pred})
    names = names_of(groups)

    def read(argument: Input) -> Any:
        name, values, _ = argument
        if _holds_events(values):
            return _Listed(values)
        if isinstance(values, Mapping):
            refuse_unnamed_table(values, name)
        return read_input(argument, names)

    def visit(_: object, items: list[Column | _Listed]) -> Any:
        first, second = (item.source if isinstance(item, _Listed) else item for item in items)
        if not isinstance(first, Column) and not isinstance(second, Column):
            if groups is None:
                return of_events(*_comparable(first, second))
            pairs = _pairs_by_group(first, second, names)
            return each(pairs, lambda pair: of_events(*_comparable(*pair)))
        for name, item in (("y_true", first), ("y_pred", second)):
            if not isinstance(item, Column) and not _is_empty_list(item):
                raise _mixed(name)
        return map_series(
            lambda series: of_labels(*series.inputs, series.axis),
            _inputs(first, second),
            groups,
            ordered,
        )

    result: _Result = walk(visit, _inputs(y_true, y_pred), read)
    return result


def _comparable(y_true: Any, y_pred: Any) -> tuple[_core.Events, _core.Events]:
    events, predicted = as_events(y_true, "y_true"), as_events(y_pred, "y_pred")
    joint_clock(events, predicted, "y_true and y_pred")
    return events._set, predicted._set


def _inputs(y_true: Any, y_pred: Any) -> tuple[Input, Input]:
    return ("y_true", y_true, as_labels), ("y_pred", y_pred, as_labels)


def _holds_events(values: Any) -> bool:
    if not isinstance(values, list | tuple):
        if isinstance(values, Events) or is_event_table(values):
            return True
        return stamp_column(values, "a series") is not None
    # One item of each type is enough to tell.
    examples = dict(zip(map(type, values), values, strict=True)).values()
    return not examples or any(
        is_stamp(item) or isinstance(item, dict) or np.shape(np.array(item, object)) == (2,)
        for item in examples
    )


def _is_empty_list(values: Any) -> bool:
    return isinstance(values, list | tuple) and not values


def _pairs_by_group(y_true: Any, y_pred: Any, by: GroupNames | None) -> dict[Any, tuple[Any, Any]]:
    """A group that one table lacks has no events there."""
    if by is None:
        raise TypeError("for tables of events, by must name a column of both")
    events, predicted = events_by(y_true, "y_true", by.names), events_by(y_pred, "y_pred", by.names)
    is_wrapped = by.as_tuples and len(by.names) == 1
    return {
        (key,) if is_wrapped else key: (events.get(key, Events()), predicted.get(key, Events()))
        for key in events | predicted
    }


def _mixed(name: str) -> TypeError:
    kinds = ("events", "labels") if name == "y_true" else ("labels", "events")
    return TypeError(
        f"y_true holds {kinds[0]} and y_pred holds {kinds[1]}. Convert one with to_events or "
        "to_labels; an array of (start, end) pairs becomes events with Events.from_bounds."
    )
