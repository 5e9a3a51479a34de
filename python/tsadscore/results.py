"""The keys of the dicts that functions return, for type checkers and annotations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    from datetime import timedelta

    import numpy as np
    from numpy.typing import NDArray


class Report(TypedDict):
    """What every protocol returns."""

    precision: float
    recall: float
    f1: float


class PointReport(Report):
    """The result of a protocol that counts samples."""

    tp: int
    fp: int
    fn: int


class EventReport(Report):
    """The result of a protocol that counts events."""

    n_events: int
    n_detected: int


class CompositeReport(PointReport, EventReport):
    """The result of ``composite``, which counts both samples and events."""


class AffiliationReport(Report):
    """The result of ``affiliation``. Each array has an entry per true event."""

    event_precision: NDArray[np.float64]
    event_recall: NDArray[np.float64]
    precision_distance: NDArray[np.float64]
    recall_distance: NDArray[np.float64]


class _ProtocolExtras(TypedDict, total=False):
    tp: int
    fp: int
    fn: int
    n_events: int
    n_detected: int
    event_precision: NDArray[np.float64]
    event_recall: NDArray[np.float64]
    precision_distance: NDArray[np.float64]
    recall_distance: NDArray[np.float64]


class BestThreshold(Report, _ProtocolExtras):
    """A protocol's result at its best threshold, with whichever keys that protocol has."""

    threshold: float
    f_beta: float


class Areas(TypedDict):
    """The result of ``vus`` and ``range_auc``."""

    roc: float
    pr: float


class Evaluation(TypedDict, total=False):
    """The result of ``evaluate`` with its default metrics, which depend on ``threshold``."""

    roc_auc: float
    average_precision: float
    vus_roc: float
    vus_pr: float
    best_pointwise_f1: float
    pointwise_precision: float
    pointwise_recall: float
    pointwise_f1: float
    best_point_adjusted_f1: float
    point_adjusted_precision: float
    point_adjusted_recall: float
    point_adjusted_f1: float
    best_composite_f1: float
    composite_precision: float
    composite_recall: float
    composite_f1: float
    best_event_wise_f1: float
    event_wise_precision: float
    event_wise_recall: float
    event_wise_f1: float
    best_range_based_f1: float
    range_based_precision: float
    range_based_recall: float
    range_based_f1: float
    best_affiliation_f1: float
    affiliation_precision: float
    affiliation_recall: float
    affiliation_f1: float
    n_unscored: int
    threshold: float  # what a rule chose; when pooled, a dict by series


TsbAdMetrics = TypedDict(
    "TsbAdMetrics",
    {
        "AUC-PR": float,
        "AUC-ROC": float,
        "VUS-PR": float,
        "VUS-ROC": float,
        "Standard-F1": float,
        "PA-F1": float,
        "Event-based-F1": float,
        "R-based-F1": float,
        "Affiliation-F": float,
    },
)


class _FalseAlarmRates(TypedDict, total=False):
    false_alarm_rate: NDArray[np.float64]


class Curve(_FalseAlarmRates):
    """One entry per distinct score, highest first. Only pointwise has ``false_alarm_rate``."""

    threshold: NDArray[np.float64]
    precision: NDArray[np.float64]
    recall: NDArray[np.float64]


class _ByKey(TypedDict, total=False):
    groups: dict[Any, Any]


class AlertReport(Report, _ByKey):
    """The result of ``score_alerts``. Its dicts of columns go straight into a data frame."""

    n_incidents: int
    n_open: int
    n_caught: int
    n_pages: int
    n_false_pages: int
    n_repeat_pages: int
    false_pages_per_day: float
    time_in_alarm: float
    mean_delay: timedelta | float
    median_delay: timedelta | float
    max_delay: timedelta | float
    incidents: dict[str, Any]
    pages: dict[str, Any]


class AlertCurve(TypedDict):
    """The result of ``alert_curve``: a report's figures, with an entry for each threshold."""

    threshold: NDArray[np.float64]
    precision: NDArray[np.float64]
    recall: NDArray[np.float64]
    f1: NDArray[np.float64]
    n_incidents: NDArray[np.int64]
    n_open: NDArray[np.int64]
    n_caught: NDArray[np.int64]
    n_pages: NDArray[np.int64]
    n_false_pages: NDArray[np.int64]
    n_repeat_pages: NDArray[np.int64]
    false_pages_per_day: NDArray[np.float64]
    time_in_alarm: NDArray[np.float64]
    time_in_alarm_while_scored: NDArray[np.float64]
    mean_delay: NDArray[Any]
    median_delay: NDArray[Any]
    max_delay: NDArray[Any]


class AlertRule(TypedDict):
    """The result of ``choose_alert_rule``."""

    threshold: float
    hold: int | str | timedelta | np.timedelta64
    report: AlertReport
    chance_recall: float


class NabScore(TypedDict):
    """The result of ``nab_score``."""

    score: float
    raw: float
    threshold: float


class ChangePointScore(TypedDict):
    """The result of ``change_point_score``."""

    score: float
    n_missed: int
    n_false: int
    mean_delay: timedelta | float


class Diagnosis(TypedDict):
    """The result of ``diagnosis``."""

    hit_rate: float
    ndcg: float
    chance: float


class _ByChannel(TypedDict, total=False):
    channel_precision: float
    channel_recall: float
    channel_f: float
    subsystem_precision: float
    subsystem_recall: float
    subsystem_f: float


class EsaAdbScores(_ByChannel):
    """The result of ``esa_adb.score``."""

    event_precision: float
    event_recall: float
    event_f: float
    alarming_precision: float
    affiliation_precision: float
    affiliation_recall: float
    affiliation_f: float
    timing: float
    n_early: int
    n_late: int


class RandomGuess(TypedDict):
    """The result of ``random_guess``."""

    f1: float
    probability: float
    expected_f1: float


class Chance(TypedDict):
    """The result of ``chance``."""

    value: float
    random_mean: float
    random_p95: float
    p_value: float


class Interval(TypedDict):
    """The result of ``interval``."""

    value: float
    low: float
    high: float
    n_events: int


class Difference(TypedDict):
    """The result of ``difference``."""

    value: float
    low: float
    high: float
    p_value: float


class Significance(TypedDict):
    """The result of ``Leaderboard.significance``. Detectors come best first."""

    n_series: int
    mean_ranks: dict[Any, float]
    friedman_statistic: float
    friedman_p: float
    p_values: dict[Any, dict[Any, float]]
    beats_baselines: list[Any]
    baseline_p_values: dict[Any, float]
    untested: list[Any]
    shift_only: list[Any]


class BestPointReport(PointReport):
    """The result of ``telemetry.best_point_adjusted_f1``."""

    threshold: float


class OperatingPoint(TypedDict):
    """The result of ``telemetry.false_alarm_rate_at_recall``."""

    threshold: float
    recall: float
    false_alarm_rate: float
    precision: float


class SequenceCounts(TypedDict):
    """What ``telemetry.sequence_prf`` reads from each row."""

    true_positives: int
    false_positives: int
    false_negatives: int


class SequenceMatches(SequenceCounts):
    """The result of ``telemetry.evaluate_sequences``."""

    tp_sequences: list[tuple[int, int]]
    fp_sequences: list[tuple[int, int]]


class SequenceReport(SequenceCounts, Report):
    """The result of ``telemetry.sequence_prf``."""

    f_half: float
