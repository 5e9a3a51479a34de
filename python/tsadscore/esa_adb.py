"""The scores of ESA-ADB, the European Space Agency's benchmark for satellite telemetry."""

from __future__ import annotations

import difflib
import reprlib
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from . import _core
from ._inputs.backends import backend_of
from ._inputs.batch import Series, map_series
from ._inputs.columns import as_labels
from ._inputs.groups import Grouping, numbered
from ._inputs.logs import Log, key_column, read_log, read_span, refuse_rows, require_columns
from ._inputs.options import as_flag, as_float, one_or_several
from ._inputs.spelling import refuse_near_misses
from ._inputs.time.axis import strictly_forward
from ._inputs.time.clocks import MISSING, Clock, midnight_error
from .results import EsaAdbScores

if TYPE_CHECKING:
    from ._inputs.columns import Array

__all__ = ["score"]

_CATEGORIES = ("Anomaly", "Rare Event", "Communication Gap")


def score(
    labels: Any,
    predictions: Any,
    *,
    select: Mapping[Any, Any] | None = None,
    subsystems: Mapping[Any, Iterable[Any]] | None = None,
    span: tuple[Any, Any] | None = None,
    beta: float = 0.5,
    as_published: bool = False,
) -> EsaAdbScores:
    """ESA-ADB's event-wise, alarming, affiliation, channel, subsystem and timing scores.

    Time is continuous. A label includes both of its ends, and each value of a prediction holds
    until its next row. The first also holds back to the start of the span, and the last to its end.

    Parameters
    ----------
    labels
        The benchmark's table: ``ID``, ``Channel``, ``StartTime``, ``EndTime`` and any others. Rows
        on a channel without a prediction count too, so drop those of channels that you leave out.
    predictions
        Timed 0/1 series by channel, each on its own axis, or a wide frame. One series gives no
        ``channel_`` scores.
    select
        The rows to be found, such as ``{"Category": ["Anomaly"]}``. An alarm on any other row is
        neither right nor wrong.
    subsystems
        The channels of each subsystem, which adds the ``subsystem_`` scores.
    span
        The ``(first, last)`` time tested. Rows of ``labels`` that do not lie wholly inside are left
        out. By default it is the shortest that holds all labels and predictions.
    beta
        How many times as much recall counts as precision.
    as_published
        Keep the benchmark's defect, by which affiliation recall may take an earlier false alarm
        for the nearest one.

    Examples
    --------
    >>> import pandas as pd
    >>> labels = {"ID": [1], "StartTime": ["2024-03-01 10:00"], "EndTime": ["2024-03-01 11:00"]}
    >>> flags = pd.Series([0, 1, 0, 0], pd.date_range("2024-03-01 09:00", periods=4, freq="h"))
    >>> scores = score(labels, flags)
    >>> scores["event_f"], scores["timing"]
    (1.0, 1.0)
    """
    options = as_float(beta, "beta"), as_flag(as_published, "as_published")
    by_channel = _read_predictions(predictions)
    has_channels = None not in by_channel
    log = _read_labels(labels, has_channels)
    clock = log.clock
    for _, _, own in by_channel.values():
        clock = clock.join(own, "labels and predictions")
    is_selected, tested = _selected_rows(log, select), None
    if span is not None:
        tested, span_clock = read_span(span)
        clock.join(span_clock, "span and the other times")
        if not (is_selected & (tested[0] <= log.start) & (log.end <= tested[1])).any():
            raise ValueError("no selected row of labels lies wholly inside span")

    groups = _number_subsystems(subsystems, by_channel)
    events = _grouping(log, "ID").numbers()
    channels = _number_channels(log, by_channel) if has_channels else np.full(len(events), -1)
    if has_channels and subsystems is None:  # otherwise each name was checked against them
        _refuse_misspelt_channels(_grouping(log, "Channel").keys, by_channel)
    scores = _core.esa_adb_score(
        (events, channels, log.start, log.end),
        as_labels(is_selected, "select"),
        [(axis, flags, groups[key]) for key, (axis, flags, _) in by_channel.items()],
        tested,
        *options,
    )
    for part, is_asked in (("channel", has_channels), ("subsystem", subsystems is not None)):
        if not is_asked:
            del scores[f"{part}_precision"], scores[f"{part}_recall"], scores[f"{part}_f"]
    return cast("EsaAdbScores", scores)


def _read_predictions(predictions: Any) -> dict[Any, tuple[_core._Axis, _core.Labels, Clock]]:
    """By channel, where a single series has the key None."""
    by_channel = {}

    def add(series: Series) -> None:
        if series.axis is None:
            raise TypeError(
                "predictions need a time axis: pass a frame with a time column, or series with a "
                "time index"
            )
        if len(series.path) > 1 or not len(series.inputs[0]):
            raise ValueError("predictions needs one series for each channel, of one row or more")
        axis, (flags,) = strictly_forward(series.axis, series.inputs)
        by_channel[series.key] = axis, flags, series.axis.clock

    map_series(add, [("predictions", predictions, as_labels)])
    if not by_channel:
        raise ValueError("predictions is empty")
    return by_channel


def _read_labels(labels: Any, has_channels: bool) -> Log:
    wanted = ["ID", "Channel", "StartTime", "EndTime"]
    if not has_channels:
        wanted.remove("Channel")
    table = require_columns(labels, "labels", wanted)
    log = read_log(table, "labels", names={"start": "StartTime", "end": "EndTime"})
    if not len(log.start):
        raise ValueError("labels has no rows")
    refuse_rows(log.end == MISSING, "labels", "has no EndTime")
    if log.clock.may_be_dates:
        raise midnight_error("labels")
    return log


def _grouping(log: Log, column: Any) -> Grouping:
    return Grouping([key_column(log, "labels", column)], f"labels[{column!r}]")


def _number_channels(log: Log, predicted: Collection[Any]) -> Array:
    """For each row, its channel's place among the predictions, or -1."""
    channels = _grouping(log, "Channel")
    refuse_near_misses(dict.fromkeys(channels.keys), predicted, "Channel")
    places = {key: place for place, key in enumerate(predicted)}
    if places.keys().isdisjoint(channels.keys):
        raise ValueError(
            f"no channel of predictions, {reprlib.repr(list(places))}, is among those of labels, "
            f"{reprlib.repr(channels.keys)}"
        )
    numbers: Array = np.array([places.get(key, -1) for key in channels.keys])[channels.numbers()]
    return numbers


def _refuse_misspelt_channels(labelled: Collection[Any], predicted: Collection[Any]) -> None:
    """A name that is misspelt on one side leaves each side with a channel that the other lacks."""
    only_predicted = [key for key in predicted if key not in labelled]
    only_labelled = [key for key in labelled if key not in predicted]
    if only_predicted and only_labelled:
        raise ValueError(
            f"only predictions has the channels {reprlib.repr(only_predicted)}, and only labels "
            f"has {reprlib.repr(only_labelled)}. If one is misspelt, correct it. If not, drop "
            "the rows of the channels that you do not test, or pass subsystems."
        )


def _number_subsystems(subsystems: Any, predicted: Collection[Any]) -> dict[Any, int]:
    if subsystems is None:
        return dict.fromkeys(predicted, 0)
    if not isinstance(subsystems, Mapping):
        raise TypeError(
            "subsystems must be a dict such as {'power': ['channel_1', 'channel_2']}, not "
            f"{reprlib.repr(subsystems)}"
        )
    if None in predicted:
        raise ValueError("subsystems needs predictions by channel: pass a dict of series")
    numbers: dict[Any, int] = {}
    for number, (name, channels) in enumerate(subsystems.items()):
        for channel in _distinct(channels, f"subsystems[{name!r}]"):
            if numbers.setdefault(channel, number) != number:
                raise ValueError(f"the channel {channel!r} is in two subsystems")
    if unknown := [channel for channel in predicted if channel not in numbers]:
        raise ValueError(f"the channels {reprlib.repr(unknown)} of predictions are in no subsystem")
    return numbers


def _selected_rows(log: Log, select: Any) -> Array:
    if not isinstance(select, Mapping | None):
        raise TypeError(
            f"select must be a dict such as {{'Category': ['Anomaly']}}, not {reprlib.repr(select)}"
        )
    is_selected = np.ones(len(log.start), bool)
    for column, values in (select or {}).items():
        wanted = _distinct(values, f"select[{column!r}]")
        held = key_column(log, "labels", column, "select")
        # Not a `Grouping`, since a row may lack a value here.
        name, backend = f"labels[{column!r}]", backend_of(held)
        groups = numbered(held, name)
        items = backend.keys_at(held, groups.first_rows())
        distinct = _distinct(items, name)
        refuse_near_misses(distinct, wanted, column)
        _refuse_misspelt_categories(distinct, wanted, column)
        is_selected &= np.array([item in wanted for item in items])[groups.numbers()]
        if not is_selected.any():
            raise ValueError(
                f"select leaves no row of labels, whose {column!r} holds "
                f"{reprlib.repr(list(distinct))}"
            )
    return is_selected


def _refuse_misspelt_categories(
    held: Collection[Any], wanted: Collection[Any], column: Any
) -> None:
    """Only the benchmark's words can be checked: "class_2" is no misspelling of "class_1"."""
    left_out = {
        name.casefold(): name for name in _CATEGORIES if name in held and name not in wanted
    }
    for value in wanted:
        if not isinstance(value, str) or value in held:
            continue
        if near := difflib.get_close_matches(value.casefold(), left_out, 1, 0.75):
            raise ValueError(
                f"select[{column!r}] has {value!r}, which no row of labels has. Write "
                f"{left_out[near[0]]!r} if you mean that, and otherwise leave it out."
            )


def _distinct(values: Any, name: str) -> dict[Any, None]:
    try:
        return dict.fromkeys(one_or_several(values, name))
    except TypeError as error:
        raise TypeError(f"{name} must hold values such as text or integers") from error
