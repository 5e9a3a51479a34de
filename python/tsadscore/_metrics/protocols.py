"""Protocols: the rules by which a binary prediction earns precision and recall."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from .. import _core
from .._inputs.batch import on_flags
from .._inputs.options import as_options
from .._inputs.signatures import By, per_series
from ..results import AffiliationReport, CompositeReport, EventReport, PointReport, Report

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Bias = Literal["flat", "front", "back", "middle"]


@per_series
def pointwise(y_true: ArrayLike, y_pred: ArrayLike, *, by: By | None = None) -> PointReport:
    """Precision, recall and F1 over single samples.

    Precision is NaN without predictions; recall and F1 are NaN without true anomalies.

    >>> pointwise([0, 1, 1, 0], [0, 1, 0, 1])
    {'precision': 0.5, 'recall': 0.5, 'f1': 0.5, 'tp': 1, 'fp': 1, 'fn': 1}
    """
    report: PointReport = _score(y_true, y_pred, by, "pointwise")
    return report


@per_series
def point_adjusted(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    k: float = 0.0,
    delay: int | None = None,
    weight: Literal["length", "event", "sqrt", "log"] = "length",
    by: By | None = None,
) -> PointReport:
    """Pointwise scores after flagging the whole of each event that was detected.

    One lucky flag earns a long event, so random guessing does well at the defaults.

    Parameters
    ----------
    k
        An event is filled when more than this share of it is flagged (PA%K). 0 is classic point
        adjustment and 1 is pointwise.
    delay
        An event whose first ``delay + 1`` samples hold no flag is missed, whatever follows.
    weight
        What an event of ``n`` samples counts for, as a hit or a miss: ``n``, 1, or the square root
        of ``n`` or the logarithm of ``n + 3`` to the base 3, rounded down. Each false alarm counts
        1. Any but ``"length"`` needs ``k=0``.

    Examples
    --------
    >>> point_adjusted([1, 1, 1, 0], [0, 0, 1, 0])
    {'precision': 1.0, 'recall': 1.0, 'f1': 1.0, 'tp': 3, 'fp': 0, 'fn': 0}
    >>> point_adjusted([1, 1, 1, 0], [0, 0, 1, 0], k=0.5)["f1"]
    0.5
    """
    keywords = "k", "delay", "weight"
    report: PointReport = _score(y_true, y_pred, by, "point_adjusted", keywords, (k, delay, weight))
    return report


@per_series
def balanced_point_adjusted(
    y_true: ArrayLike, y_pred: ArrayLike, *, width: int | None = None, by: By | None = None
) -> PointReport:
    """Point adjustment in which each false alarm also flags ``width // 2`` samples on each side.

    That takes away what random alarms gain. The default width is the mean length of an event.

    >>> balanced_point_adjusted([1, 1, 0, 0, 0, 0], [1, 0, 0, 0, 1, 0])["fp"]
    3
    """
    report: PointReport = _score(
        y_true, y_pred, by, "balanced_point_adjusted", ("width",), (width,)
    )
    return report


@per_series
def composite(y_true: ArrayLike, y_pred: ArrayLike, *, by: By | None = None) -> CompositeReport:
    """Precision over samples, with recall over events: one flag detects an event.

    >>> report = composite([1, 1, 0, 1], [0, 1, 0, 0])
    >>> report["precision"], report["recall"]
    (1.0, 0.5)
    """
    report: CompositeReport = _score(y_true, y_pred, by, "composite")
    return report


@per_series
def segment_wise(y_true: ArrayLike, y_pred: ArrayLike, *, by: By | None = None) -> EventReport:
    """Each detected event is a hit, and each run of alarms that touches no event a false alarm.

    Flagging everything scores 1; `event_wise` closes that gap.

    >>> segment_wise([1, 1, 0, 0, 0], [0, 1, 0, 1, 1])
    {'precision': 0.5, 'recall': 1.0, 'f1': 0.66..., 'n_events': 1, 'n_detected': 1}
    """
    report: EventReport = _score(y_true, y_pred, by, "segment_wise")
    return report


@per_series
def event_wise(y_true: ArrayLike, y_pred: ArrayLike, *, by: By | None = None) -> EventReport:
    """`segment_wise`, with precision scaled by the share of normal samples that are not flagged.

    >>> event_wise([1, 1, 0, 0], [0, 1, 1, 0])["precision"]
    0.5
    """
    report: EventReport = _score(y_true, y_pred, by, "event_wise")
    return report


@per_series
def range_based(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    alpha: float = 0.0,
    cardinality: Literal["one", "reciprocal"] = "one",
    bias: Bias = "flat",
    precision_bias: Bias = "flat",
    by: By | None = None,
) -> Report:
    """The mean covered share of each event (recall), and of each run of alarms (precision).

    Parameters
    ----------
    alpha
        The share of an event's recall that any overlap earns.
    cardinality
        ``"reciprocal"`` divides a range's overlap by the number of pieces that it comes in.
    bias, precision_bias
        Which positions weigh most in an event, and in a run of alarms.

    Examples
    --------
    >>> range_based([1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 0])
    {'precision': 0.5, 'recall': 0.25, 'f1': 0.33...}
    """
    keywords = "alpha", "cardinality", "bias", "precision_bias"
    values = alpha, cardinality, bias, precision_bias
    report: Report = _score(y_true, y_pred, by, "range_based", keywords, values)
    return report


@per_series
def affiliation(y_true: ArrayLike, y_pred: ArrayLike, *, by: By | None = None) -> AffiliationReport:
    """How near alarms are to the nearest event, compared with a random instant around it.

    Near misses earn credit, and alarming everywhere gets an F1 of about 0.67. The four arrays
    have an entry per event; distances are in samples.

    >>> report = affiliation([0, 0, 1, 0, 0], [0, 1, 0, 0, 0])
    >>> report["precision"], report["precision_distance"]
    (0.6, array([0.5]))
    """
    report: AffiliationReport = _score(y_true, y_pred, by, "affiliation")
    return report


@per_series
def etapr(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    theta_p: float = 0.5,
    theta_r: float = 0.1,
    by: By | None = None,
) -> Report:
    """Credit for events and runs of alarms that sufficiently cover one another.

    A run counts if ``theta_p`` of it lies in detected events, and an event is detected if such
    runs cover ``theta_r`` of it. There is no exact sweep, so `best_threshold` needs
    ``n_thresholds``.

    >>> etapr([1, 1, 1, 1, 0], [0, 0, 1, 1, 0])["recall"]
    0.75
    """
    report: Report = _score(y_true, y_pred, by, "etapr", ("theta_p", "theta_r"), (theta_p, theta_r))
    return report


def _score(
    y_true: Any,
    y_pred: Any,
    by: By | None,
    name: str,
    keywords: tuple[str, ...] = (),
    values: tuple[Any, ...] = (),
) -> Any:
    try:
        protocol = _kept(name, keywords, *values) if values else _plain(name)
    except TypeError:  # rare, so only now are scalars such as NumPy's converted
        protocol = _core.Protocol(name, as_options(dict(zip(keywords, values, strict=True))))
    return on_flags(protocol.score, y_true, y_pred, by, ordered=protocol.depends_on_order)


@lru_cache
def _plain(name: str) -> _core.Protocol:
    return _core.Protocol(name, {})


@lru_cache(typed=True)  # to read the options takes a quarter of a short call
def _kept(name: str, keywords: tuple[str, ...], *values: Any) -> _core.Protocol:
    return _core.Protocol(name, dict(zip(keywords, values, strict=True)))
