"""Scores on a time axis, for one series or for each key of a fleet."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._events.conversion import choose_period
from .._inputs.backends import backend_of
from .._inputs.batch import Series, each, map_series
from .._inputs.columns import as_scores
from .._inputs.logs import ColumnNames, find_column, names_time
from .._inputs.series import columns_and_levels, names_in
from .._inputs.time.axis import strictly_forward
from .._inputs.time.clocks import Clock
from .._inputs.time.durations import Duration
from .._inputs.time.epochs import Unit
from .._inputs.time.stamps import read_stamps, stamp_column
from .._outputs import time_column

if TYPE_CHECKING:
    from .._core import _Axis, _Scored
    from .._inputs.columns import Array
    from .keys import Keys


class Scored(NamedTuple):
    """One series in time order."""

    path: tuple[Any, ...]
    rows: _Axis
    scores: Array
    period: int
    clock: Clock

    def with_key(self, key: int) -> _Scored:
        return key, self.rows, self.scores, self.period


def with_epoch_axis(scores: Any, name: str, unit: Unit | None) -> Any:
    """The scores, with stamps for the numbers in a column or index ``time`` or ``timestamp``.

    No other index counts, since filtering a table leaves one of row numbers.
    """
    if isinstance(scores, Mapping):
        if any(map(names_time, scores)):
            raise TypeError(f"{name} is a dict of series, so cannot hold times: pass a frame")
        return each(scores, lambda part: with_epoch_axis(part, name, unit))
    backend = backend_of(scores)
    if backend.is_bare(scores):
        return scores
    times = {key: x for key, x in columns_and_levels(scores, name).items() if names_time(key)}
    if not times or any(
        stamp_column(x, name) or backend_of(x).may_hold_text(x) for x in times.values()
    ):
        return scores
    key, column = times.popitem()
    if unit is None:
        raise TypeError(
            f"{key!r} of {name} holds numbers. If they are epoch times, pass unit='s' (or 'ms', "
            "'us', 'ns'). To count rows, pass the scores without it."
        )
    ticks, clock = read_stamps(column, f"{key!r} of {name}", unit=unit)
    is_frame = backend.is_frame(scores)
    columns = backend.columns(scores, name) if is_frame else {"score": backend.to_numpy(scores)}
    columns[key] = time_column(ticks, 1, clock, backend)
    return backend.make_frame(columns, backend.result_index(scores))


def read_scored(series: Series, period: Duration | None) -> Scored:
    path, (scores,), axis = series
    clock = axis.clock if axis else Clock("positions", length=len(scores))
    rows, (scores,) = strictly_forward(axis, [scores])
    step = choose_period(axis, rows, clock, None, period) if len(scores) else 1
    if step is None:
        raise ValueError(
            "the time axis of scores has no steady step, so it is unclear how long a row lasts. "
            "Pass period=, such as '5min'."
        )
    return Scored(path, rows, scores, step, clock)


def key_names_in(scores: Any, keys: Keys, names: ColumnNames) -> list[Any]:
    """What a long table calls each key, or None where it lacks one."""
    own = {name: name for name in names_in(scores, "scores")} if keys.names else {}
    return [find_column(own, names.get(key, key), key) for key in keys.names]


def read_fleet(
    scores: Any, keys: Keys, own: list[Any], period: Duration | None
) -> tuple[list[Scored], Array]:
    """Each series and the number of its key: from a long table, or else a dict or a wide frame."""
    fleet: list[Scored] = []
    by = None
    if own and all(name is not None for name in own):
        by = own if len(own) > 1 else own[0]
    map_series(
        lambda one: fleet.append(read_scored(one, period)), [("scores", scores, as_scores)], by
    )
    if not any(len(series.scores) for series in fleet):
        raise ValueError("scores is empty")
    paths = [series.path for series in fleet]
    depth = 1 if keys.names else 0
    if any(len(path) > depth for path in paths):
        raise ValueError(
            f"scores holds several series, {reprlib.repr([*dict.fromkeys(x[0] for x in paths)])}. "
            "Keep one column of scores. If they are a fleet's, name the column of incidents that "
            "holds these keys, as in by='host'."
        )
    if not keys.names:
        return fleet, np.zeros(1, np.int64)
    wanted = len(keys.names)
    parts = [path[0] if path and wanted > 1 else path for path in paths]
    if not all(isinstance(part, tuple) and len(part) == wanted for part in parts):
        raise ValueError(
            f"by names {keys.names}, but the columns and index levels of scores are "
            f"{names_in(scores, 'scores')}. Pass a long table with those, or a dict by key."
        )
    return fleet, keys.of_columns(list(zip(*parts, strict=True)), "scores")


def joint_clock(fleet: list[Scored]) -> Clock:
    clock = fleet[0].clock
    for series in fleet:
        clock = clock.join(series.clock, "the series of scores")
    return clock
