"""The one reader of series: any arguments become checked series, by key if there are several."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from .._core import Labels, is_ready
from .backends import backend_of
from .by import group_column, names_of, read_by, refuse_other_keys
from .columns import as_labels, as_scores, as_weights
from .groups import Grouping
from .pairing import check_keys, check_lengths, line_up
from .series import NO_KEYS, Column, GroupNames, RowKeys, read_column, read_series
from .time.axis import Axis

_Key = TypeVar("_Key")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

Path: TypeAlias = tuple[Any, ...]
"""The keys that lead to a series in the dicts of a result."""

Input: TypeAlias = tuple[str, Any, Callable[[Any, str], Any]]
"""An argument's name, its one series or several, and a function such as `as_scores` to check one.

The first input is the truth. If it is one series while the others are dicts or wide frames, each
of their series is paired with it. One series of weights is shared in the same way.
"""


class Series(NamedTuple):
    """The inputs of one series, checked, lined up and in time order."""

    path: Path
    inputs: Sequence[Any]
    axis: Axis | None

    @property
    def key(self) -> Any:
        """Its key in the innermost dict of results, or None for a single series."""
        return self.path[-1] if self.path else None


def on_scores(
    kernel: Callable[..., _Result],
    y_true: Any,
    scores: Any,
    by: Any,
    *options: Any,
    ordered: bool = True,
    truth_name: str = "y_true",
) -> _Result:
    """``kernel(labels, scores, *options)`` of each series, as `map_series` arranges results."""
    is_plain = by is None and is_ready(y_true, False) and is_ready(scores, True)
    if is_plain and len(y_true) == len(scores):
        truth = Labels(y_true, truth_name)
        # Unpacking even no options takes a twentieth of a small call.
        return kernel(truth, scores, *options) if options else kernel(truth, scores)
    inputs = (truth_name, y_true, as_labels), ("scores", scores, as_scores)
    return _apply(kernel, inputs, by, options, ordered)


def on_weighted_scores(
    kernel: Callable[..., _Result], y_true: Any, scores: Any, weights: Any, by: Any, *options: Any
) -> _Result:
    """``kernel(labels, scores, weights, *options)`` of each series, whose rows have no order."""
    if weights is None:
        return on_scores(kernel, y_true, scores, by, None, *options, ordered=False)
    inputs = (
        ("y_true", y_true, as_labels),
        ("scores", scores, as_scores),
        ("sample_weight", weights, as_weights),
    )
    return _apply(kernel, inputs, by, options, ordered=False)


def on_flags(
    kernel: Callable[..., _Result],
    y_true: Any,
    y_pred: Any,
    by: Any,
    *options: Any,
    ordered: bool = True,
    names: tuple[str, str] = ("y_true", "y_pred"),
) -> _Result:
    """``kernel(labels, prediction, *options)`` of each series."""
    is_plain = by is None and is_ready(y_true, False) and is_ready(y_pred, False)
    if is_plain and len(y_true) == len(y_pred):
        return kernel(Labels(y_true, names[0]), Labels(y_pred, names[1]), *options)
    inputs = (names[0], y_true, as_labels), (names[1], y_pred, as_labels)
    return _apply(kernel, inputs, by, options, ordered)


def map_series(
    compute: Callable[[Series], _Result],
    inputs: Sequence[Input],
    by: Any = None,
    ordered: bool = True,
) -> _Result:
    """The result of the one series, or a dict of results for dicts, wide frames or groups.

    ``ordered`` says that the result depends on the order of rows, so that several series stacked
    into one are refused. `per_series` tells type checkers when the result is a dict.
    """
    if by is None and (bare := _read_bare(inputs)):
        return compute(Series((), bare, None))
    groups = None if by is None else read_by(by, {name: values for name, values, _ in inputs})
    names = names_of(groups)

    def visit(path: Path, columns: list[Column]) -> Any:
        partial = [x for x, one in zip(columns, inputs, strict=True) if one[2] is as_scores]
        if groups is None:
            return compute(_one_series(path, columns, partial, ordered))
        (*values, grouping), keys = line_up([*columns, group_column(groups, columns)], partial)
        if isinstance(groups, Column):
            refuse_other_keys(groups, columns)
        return _map_groups(compute, path, values, keys, grouping, ordered)

    result: _Result = walk(visit, inputs, lambda one: read_input(one, names))
    return result


def read_one(inputs: Sequence[Input], ordered: bool = True) -> Series:
    """For functions that take one series in each argument."""
    if bare := _read_bare(inputs):
        return Series((), bare, None)
    single = [(name, read_column(values, name), check) for name, values, check in inputs]
    return map_series(lambda series: series, single, None, ordered)


def read_alone(
    values: Any, name: str, check: Callable[[Any, str], _Item], ordered: bool = True
) -> _Item:
    """One series that is paired with nothing, in time order."""
    if type(values) is np.ndarray:
        return check(values, name)
    checked: _Item = read_one([(name, values, check)], ordered).inputs[0]
    return checked


def read_input(one: Input, by: GroupNames | None) -> Column | dict[Any, Any]:
    """A column whose values are checked, or a dict of parts that are yet to be read."""
    name, values, check = one
    series = read_series(values, name, by)
    if isinstance(series, dict):
        return series
    return Column(check(series.values, name), name, series.keys, series.source)


def walk(
    visit: Callable[[Path, list[Any]], Any], inputs: Sequence[Input], read: Callable[[Input], Any]
) -> Any:
    """``visit(path, items)`` for each key that the inputs share, in dicts as deep as theirs.

    ``read`` gives an input's one item, or a dict of its parts, which are then read in turn.
    """
    return _descend(visit, inputs, read, (), list(map(read, inputs)))


def each(
    items: Mapping[_Key, _Item], compute: Callable[[_Item], _Result], role: str = "series"
) -> dict[_Key, _Result]:
    """A result per key. An error says which series it is about."""
    results = {}
    for key, item in items.items():
        try:
            results[key] = compute(item)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{role} {key!r}: {error}") from error
    return results


def _apply(
    kernel: Callable[..., _Result],
    inputs: Sequence[Input],
    by: Any,
    options: tuple[Any, ...],
    ordered: bool,
) -> _Result:
    if by is None and (bare := _read_bare(inputs)):
        return kernel(*bare, *options)
    return map_series(lambda series: kernel(*series.inputs, *options), inputs, by, ordered)


def _read_bare(inputs: Sequence[Input]) -> list[Any] | None:
    """The checked inputs, if each is one series without keys, which leaves nothing to arrange."""
    for _, values, _ in inputs:
        is_column = type(values) is Column
        if not (values.keys is NO_KEYS if is_column else backend_of(values).is_bare(values)):
            return None
    checked = []
    for name, values, check in inputs:
        checked.append(check(values.values if type(values) is Column else values, name))
        if len(checked[-1]) != len(checked[0]):
            check_lengths(checked[0], checked[-1], f"{inputs[0][0]} and {name}")
    return checked


def _descend(
    visit: Callable[[Path, list[Any]], Any],
    inputs: Sequence[Input],
    read: Callable[[Input], Any],
    path: Path,
    items: list[Any],
) -> Any:
    if dict not in map(type, items):
        return visit(path, items)
    named = [(name, item, check) for (name, _, check), item in zip(inputs, items, strict=True)]
    lead, keys = next((name, item) for name, item, _ in named if type(item) is dict)
    for name, item, check in named[1:]:
        if type(item) is not dict:
            if check is as_weights:
                continue
            raise TypeError(
                f"{lead} is a dict or wide frame, of {reprlib.repr(list(keys))}, but {name} is "
                "one series. Pick one, or give both the same keys. If one of those is the time "
                "column, give it a time dtype. If the rows are events, to_labels makes labels of "
                "them."
            )
        check_keys(keys, lead, item, name)

    def part(key: Hashable) -> Any:
        parts = [read((name, x[key], check)) if type(x) is dict else x for name, x, check in named]
        return _descend(visit, inputs, read, (*path, key), parts)

    return each({key: key for key in keys}, part)


def _one_series(path: Path, columns: list[Column], partial: list[Column], ordered: bool) -> Series:
    values, keys = line_up(columns, partial)
    if ordered and keys.are_nested():
        raise _stacked("have a MultiIndex", "by=, such as by='host'")
    return _in_time_order(path, values, keys.axis, ordered)


def _map_groups(
    compute: Callable[[Series], _Result],
    path: Path,
    values: list[Any],
    keys: RowKeys,
    grouping: Grouping,
    ordered: bool,
) -> dict[Any, _Result]:
    if ordered and keys.index and keys.index.is_nested():
        varying = [name for name, level in keys.index.levels() if grouping.varies_within(level)]
        if len(varying) > 1:
            raise _stacked(f"of a group differ in the index levels {varying}", "a list in by=")
    axis = keys.axis if ordered else None
    stamps = grouping.split(axis.stamps) if axis else []
    parts = list(zip(*map(grouping.split, values), strict=True))

    def group(number: int) -> _Result:
        own = axis and axis.with_stamps(stamps[number])
        return compute(_in_time_order((*path, grouping.keys[number]), parts[number], own, ordered))

    return each({key: number for number, key in enumerate(grouping.keys)}, group)


def _in_time_order(path: Path, values: Sequence[Any], axis: Axis | None, ordered: bool) -> Series:
    if axis is None:
        return Series(path, values, None)
    in_order = [axis.sort(column) for column in values]
    if ordered and axis.is_stacked():
        raise _stacked("repeat over 40% of their timestamps", "by=")
    return Series(path, in_order, axis)


def _stacked(evidence: str, cure: str) -> ValueError:
    return ValueError(
        f"the rows {evidence}, so they seem to be several series, and this result depends on the "
        f"order of rows. Say which row belongs to which series with {cure}."
    )
