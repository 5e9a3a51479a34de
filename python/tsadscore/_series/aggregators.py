"""Several detectors' verdicts or scores, combined row by row."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from .. import _core
from .._inputs.batch import walk
from .._inputs.columns import as_scores
from .._inputs.options import as_float, as_names
from .._inputs.pairing import line_up, refuse_repeats
from .._inputs.series import Column, read_column, read_series
from .._inputs.time.axis import Axis
from .._outputs import like, on_new_axis

if TYPE_CHECKING:
    from .._inputs.columns import Array

    _Axes = list[_core._Axis]


class _Aggregator:
    def aggregate(self, *inputs: Any, names: Iterable[str] | None = None) -> Any:
        """Combine two or more series, or the columns of one frame, into one named ``anomaly``.

        The result has the container and the row order of the first input with an index or a
        time axis. Series on different time axes are joined on all their stamps, in time order,
        and are unknown where they have no row.
        Several dicts or wide frames give a dict, each key combined on its own.
        ``names`` are what error messages call the inputs.

        >>> OrAggregator().aggregate([0, 1, 0], [0, 0, 1], names=["spike", "drift"])
        array([0., 1., 1.])
        """
        names = _names(names, len(inputs))
        series = [read_series(values, name) for name, values in zip(names, inputs, strict=True)]
        if len(series) > 1 and all(isinstance(one, dict) for one in series):
            arguments = [(name, x, as_scores) for name, x in zip(names, series, strict=True)]
            return walk(
                lambda _, parts: self._aggregate(_flatten(parts, names)),
                arguments,
                lambda argument: read_series(argument[1], argument[0]),
            )
        return self._aggregate(_flatten(series, names))

    def _aggregate(self, columns: list[Column]) -> Any:
        names = [column.name for column in columns]
        axes = [column.keys.axis for column in columns if column.keys.axis]
        lead = next((column for column in columns if not column.keys.are_positions()), columns[0])
        is_nested = any(column.keys.are_nested() for column in columns)
        if not is_nested and not all(_hold_same_stamps(axes[0], axis) for axis in axes[1:]):
            unit = _joint_unit(columns, axes)
            stamps, combined = self._combine(
                [axis.sort(column.values) for axis, column in zip(axes, columns, strict=True)],
                names,
                [(axis.sort(axis.stamps), axis.unit // unit) for axis in axes],
            )
            joined = Axis(stamps, unit, axes[0].clock, "the inputs")
            return on_new_axis(lead.source, axes[0], joined, combined)
        arrays, _ = line_up(columns)
        return like(lead.source, lead.keys.axis, self._combine(arrays, names, [])[1])

    def _combine(self, columns: list[Array], names: list[str], axes: _Axes) -> tuple[Any, Array]:
        """Row by row, or with ``axes`` on the union of their stamps, which is returned too."""
        raise NotImplementedError


@dataclass(frozen=True)
class OrAggregator(_Aggregator):
    """Anomalous if any input is. Otherwise unknown (NaN) if any input is unknown.

    >>> OrAggregator().aggregate([1, 0, 0], [None, None, 0])
    array([ 1., nan,  0.])
    """

    def _combine(self, columns: list[Array], names: list[str], axes: _Axes) -> tuple[Any, Array]:
        return _core.combine_verdicts(columns, names, "or", 0, axes)


@dataclass(frozen=True)
class AndAggregator(_Aggregator):
    """Normal if any input is. Otherwise unknown (NaN) if any input is unknown.

    >>> AndAggregator().aggregate([1, 0, 1], [None, None, 1])
    array([nan,  0.,  1.])
    """

    def _combine(self, columns: list[Array], names: list[str], axes: _Axes) -> tuple[Any, Array]:
        return _core.combine_verdicts(columns, names, "and", 0, axes)


@dataclass(frozen=True)
class VoteAggregator(_Aggregator):
    """Anomalous if at least the share ``threshold`` of the known inputs is.

    >>> VoteAggregator().aggregate([1, 1, 0], [0, 0, None], [0, None, None])
    array([0., 1., 0.])
    """

    threshold: float = 0.5

    def __post_init__(self) -> None:
        self._combine([], [], [])  # the core checks the option

    def _combine(self, columns: list[Array], names: list[str], axes: _Axes) -> tuple[Any, Array]:
        share = as_float(self.threshold, "threshold")
        return _core.combine_verdicts(columns, names, "vote", share, axes)


@dataclass(frozen=True)
class ScoreAggregator(_Aggregator):
    """The mean, maximum or median of the known scores in each row, once they share a scale.

    ``normalize="rank"`` maps each input to its midranks, from 0 to 1. ``"robust"`` keeps the
    spacing, in robust standard deviations from the input's median.

    >>> ScoreAggregator().aggregate([1, 2, 3], [10, 900, 20])
    array([0.  , 0.75, 0.75])
    """

    how: Literal["mean", "max", "median"] = "mean"
    normalize: Literal["rank", "robust", "none"] = "rank"

    def __post_init__(self) -> None:
        self._combine([], [], [])  # the core checks the options

    def _combine(self, columns: list[Array], names: list[str], axes: _Axes) -> tuple[Any, Array]:
        return _core.combine_scores(columns, self.how, self.normalize, axes)


def _names(names: Iterable[str] | None, count: int) -> list[str]:
    if names is None or count < 2:
        return [f"inputs[{position}]" for position in range(count)]
    given = as_names(names, "names")
    if len(given) != count:
        raise ValueError(f"names must have one entry per input: {count}, not {len(given)}")
    return given


def _flatten(inputs: list[Column | dict[Any, Any]], names: list[str]) -> list[Column]:
    """Every column of every input, as scores."""
    columns = []
    for name, series in zip(names, inputs, strict=True):
        for key, part in series.items() if isinstance(series, dict) else [(None, series)]:
            label = name if part is series else f"{name}[{key!r}]"
            column = read_column(part, label)
            columns.append(
                Column(as_scores(column.values, label), label, column.keys, column.source)
            )
    if len(columns) < 2:
        raise ValueError(
            "aggregate needs several series: pass them as separate inputs, or as one frame"
        )
    return columns


def _hold_same_stamps(first: Axis, second: Axis) -> bool:
    return first.matches(second, "the inputs") or _core.same_axis(
        first.in_order(), second.in_order()
    )


def _joint_unit(columns: list[Column], axes: list[Axis]) -> int:
    """The unit of the union of the axes, if they can be joined."""
    if len(axes) < len(columns):
        raise ValueError(
            "the inputs have different time axes, so one without an axis cannot be paired with them"
        )
    clock = axes[0].clock
    for axis in axes:
        clock = clock.join(axis.clock, "the inputs")
        refuse_repeats(axis, "the inputs")
    return math.gcd(*(axis.unit for axis in axes))
