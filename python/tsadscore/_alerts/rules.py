"""From scores to an alert rule: the figures at every threshold, and the best rule."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, cast

from .. import _core
from .._inputs.logs import ColumnNames, refuse_unused_names
from .._inputs.options import as_float, one_or_several
from .._inputs.time.durations import Duration
from .._inputs.time.epochs import Unit
from ..results import AlertCurve, AlertRule
from .fleet import joint_clock, key_names_in, read_fleet, with_epoch_axis
from .report import figure_columns, make_report
from .setting import Setting

if TYPE_CHECKING:
    from .._core import _Scored


def alert_curve(
    incidents: Any,
    scores: Any,
    *,
    hold: Duration = 0,
    early: Duration = 0,
    late: Duration = 0,
    group: Duration = 0,
    by: Hashable | list[Any] | None = None,
    exclude: Any = None,
    weight: Hashable | None = None,
    period: Duration | None = None,
    columns: ColumnNames | None = None,
    unit: Unit | None = None,
) -> AlertCurve:
    """The figures of `score_alerts` at every distinct score, as arrays, highest threshold first.

    Each point equals `score_alerts` on `to_alerts`, with a ``span`` from the first stamp of
    ``scores`` to the last. An incident in a gap of the data counts as missed. One key is extra:
    ``time_in_alarm_while_scored`` is ``time_in_alarm``, or its value over the time that has scores
    if that is higher, as it is when the data has gaps.

    Parameters
    ----------
    scores
        One series. With ``by``, a long table that has those columns, or a dict of series by key.
    hold, period
        As for `to_alerts`.
    incidents, early, late, group, by, exclude, weight, columns, unit
        As for `score_alerts`. ``unit`` also applies to ``scores``, as in `to_alerts`.

    Examples
    --------
    >>> curve = alert_curve([(4, 5)], [0.1, 0.9, 0.1, 0.1, 0.7, 0.1])
    >>> curve["threshold"].tolist(), curve["recall"].tolist(), curve["n_false_pages"].tolist()
    ([0.9, 0.7, 0.1], [0.0, 1.0, 0.0], [1, 1, 1])
    """
    setting = Setting(
        incidents,
        margins=(early, late, group),
        by=by,
        exclude=exclude,
        weight=weight,
        columns=columns,
        unit=unit,
    )
    fleet = _fleet_for(setting, scores, period)
    ticks = setting.ticks(hold, "hold")
    curve = setting.run(
        lambda against: _core.alert_curve(against, fleet, ticks),
        lambda curve: (curve["n_caught"], curve["n_false_pages"]),
    )
    thresholds = {"threshold": curve.pop("threshold")}
    return cast("AlertCurve", thresholds | figure_columns(curve, setting.clock))


def choose_alert_rule(
    incidents: Any,
    scores: Any,
    *,
    max_false_pages_per_day: float,
    max_time_in_alarm: float = 0.05,
    hold: Duration | Iterable[Duration] = (0,),
    early: Duration = 0,
    late: Duration = 0,
    group: Duration = 0,
    by: Hashable | list[Any] | None = None,
    exclude: Any = None,
    weight: Hashable | None = None,
    period: Duration | None = None,
    columns: ColumnNames | None = None,
    unit: Unit | None = None,
) -> AlertRule:
    """The ``threshold`` and ``hold`` with the best recall within two limits, and their ``report``.

    Ties go to fewer false pages, then to the shorter mean delay. Noise can fit a budget too, so
    compare the recall with ``chance_recall``, that of the same alerts shifted in a circle. The
    choice looks at the incidents: check it on a later period before you trust its figures.

    Parameters
    ----------
    max_false_pages_per_day
        For the whole fleet. One a week is ``1 / 7``.
    max_time_in_alarm
        The largest share of the time outside incidents in which the rule may fire. It limits the
        curve's ``time_in_alarm_while_scored``, so gaps in the data cannot hide a noisy rule.
    hold
        The holds to try, such as ``[0, "10min", "30min"]``.
    incidents, scores, early, late, group, by, exclude, weight, period, columns, unit
        As for `alert_curve`.

    Raises
    ------
    ValueError
        If no rule within the limits catches anything.

    Examples
    --------
    >>> import pandas as pd
    >>> scores = pd.Series([1, 5, 1, 8, 1], pd.date_range("2024-03-01 09:00", periods=5, freq="h"))
    >>> incidents = [("2024-03-01 11:50", "2024-03-01 13:00")]
    >>> rule = choose_alert_rule(incidents, scores, max_false_pages_per_day=0)
    >>> rule["threshold"], rule["report"]["recall"]
    (8.0, 1.0)
    """
    budget = as_float(max_false_pages_per_day, "max_false_pages_per_day")
    share = as_float(max_time_in_alarm, "max_time_in_alarm")
    setting = Setting(
        incidents,
        margins=(early, late, group),
        by=by,
        exclude=exclude,
        weight=weight,
        columns=columns,
        unit=unit,
    )
    fleet = _fleet_for(setting, scores, period)
    if setting.clock.kind != "stamps":
        raise ValueError(
            "false pages a day need a time axis: pass scores as a frame with a time column, or as "
            "a series with a time index"
        )
    holds = {setting.ticks(one, "hold"): one for one in as_holds(hold)}
    rule = setting.run(
        lambda against: _core.choose_alert_rule(against, fleet, sorted(holds), budget, share),
        lambda rule: (rule["threshold"], rule["hold"], rule["report"]["n_caught"]) if rule else (),
    )
    if rule is None:
        raise ValueError(
            f"no rule catches an incident within {budget:.3g} false pages a day and {share:.3g} of "
            "the time in alarm. Check that the incidents lie within the time of the scores and "
            "share their keys, and see alert_curve for what a catch would cost."
        )
    rule |= {"hold": holds[rule["hold"]], "report": make_report(rule["report"], setting)}
    return cast("AlertRule", rule)


def as_holds(hold: Any) -> list[Any]:
    holds = one_or_several(hold, "hold")
    if not holds:
        raise ValueError("hold is empty: give at least one, such as 0")
    return holds


def _fleet_for(setting: Setting, scores: Any, period: Duration | None) -> list[_Scored]:
    scores = with_epoch_axis(scores, "scores", setting.unit)
    own = key_names_in(scores, setting.keys, setting.names)
    unmet = {role: name for role, name in setting.names.items() if name not in own}
    refuse_unused_names(unmet, list(setting.logs.values()), "incidents")
    fleet, keys = read_fleet(scores, setting.keys, own, period)
    setting.meet(joint_clock(fleet), "scores")
    return [series.with_key(key) for series, key in zip(fleet, keys.tolist(), strict=True)]
