"""The score of SKAB's change-point leaderboard."""

from __future__ import annotations

from typing import Any, Literal, cast

from .. import _core
from .._inputs.batch import Series, each, map_series
from .._inputs.columns import as_labels
from .._inputs.signatures import By
from .._inputs.time.axis import strictly_forward
from .._inputs.time.clocks import POSITIONS
from .._inputs.time.durations import Duration, as_duration
from .._outputs import plain_delay
from ..results import ChangePointScore
from .corpus import by_position, rival_detectors


def change_point_score(
    y_true: object,
    y_pred: object,
    *,
    window: Duration,
    placement: Literal["after", "before", "around"] = "after",
    profile: Literal["standard", "reward_low_FP_rate", "reward_low_FN_rate"] = "standard",
    by: By | None = None,
) -> ChangePointScore:
    """SKAB's change-point score of one 0/1 series, or one score for lists or dicts of them.

    Each change point has a window, whose first flag earns more the earlier it comes. Every flagged
    row outside all windows is a false alarm. Silence scores 0, and a flag at the start of every
    window 100. One truth against several predictions gives a dict, a result for each.

    Parameters
    ----------
    window
        A length of time such as SKAB's ``"60s"``, or a number of rows if there is no time axis. A
        window that would overlap the one before starts where that ends.
    placement
        Where a window lies. ``mean_delay`` runs from its start for ``"after"``, to its end for
        ``"before"``, and from its middle for ``"around"``.
    profile
        The costs of false alarms and misses, as for `nab_score`.

    Examples
    --------
    >>> change_point_score([0, 1, 0, 0, 0], [0, 1, 1, 0, 0], window=2)
    {'score': 100.0, 'n_missed': 0, 'n_false': 0, 'mean_delay': 0.0}
    """
    truth = by_position(y_true)

    def score(flags: Any) -> ChangePointScore:
        corpus: list[Series] = []
        map_series(corpus.append, [("y_true", truth, as_labels), ("y_pred", flags, as_labels)], by)
        clocks = [axis.clock if axis else POSITIONS for _, _, axis in corpus] or [POSITIONS]
        if len({clock.kind for clock in clocks}) > 1:
            raise TypeError("only some series have a time axis, so no window fits them all")
        forward = [strictly_forward(axis, inputs) for _, inputs, axis in corpus]
        rows = [(axis, own, other) for axis, (own, other) in forward]
        ticks = as_duration(window, "window", clocks[0])
        result = _core.change_point_score(rows, ticks, placement, profile)
        result["mean_delay"] = plain_delay(result["mean_delay"], clocks[0])
        return cast("ChangePointScore", result)

    detectors = rival_detectors(truth, by_position(y_pred), by)
    if detectors is None:
        return score(by_position(y_pred))
    return cast("ChangePointScore", each(detectors, score))
