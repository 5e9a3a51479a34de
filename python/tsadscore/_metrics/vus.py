"""Areas in which alarms near an event earn partial credit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from .. import _core
from .._inputs.batch import map_series, on_scores
from .._inputs.columns import as_scores
from .._inputs.options import as_count, as_options
from .._inputs.signatures import By, per_series
from ..results import Areas

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Variant = Literal["tsb_ad", "original", "timeeval"]


@per_series
def vus(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    window: int = 100,
    n_thresholds: int | None = None,
    variant: Variant = "tsb_ad",
    by: By | None = None,
) -> Areas:
    """The volume under the surface: the mean of `range_auc` over the widths 0 to ``window``.

    Both values are NaN unless both classes occur. A window wider than the gaps between events
    makes nearly every sample count as a hit, for random scores too.

    Parameters
    ----------
    window
        The widest buffer, half of it on each side of an event. See `estimate_window`.
    n_thresholds
        Use only the scores at this many evenly spaced ranks. Published figures use 250; the
        default is exact.
    variant
        Whose definition to follow: TSB-AD's, the ``vus`` package's first, or TimeEval's.

    Examples
    --------
    >>> vus([0, 0, 1, 0, 0], [0.1, 0.2, 0.9, 0.3, 0.1], window=2)
    {'roc': 1.0, 'pr': 1.0}
    """
    volume = _either_area("vus_pr", window, n_thresholds, variant)
    return on_scores(_core.both_areas, y_true, scores, by, volume)


@per_series
def range_auc(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    window: int = 100,
    n_thresholds: int | None = None,
    variant: Variant = "tsb_ad",
    by: By | None = None,
) -> Areas:
    """ROC and precision-recall areas with one buffer, ``window`` wide, around each event.

    The options are those of `vus`.

    >>> round(range_auc([0, 0, 1, 0, 0, 0], [0, 1, 0, 0, 0, 0], window=4)["roc"], 2)
    0.88
    """
    area = _either_area("range_auc_pr", window, n_thresholds, variant)
    return on_scores(_core.both_areas, y_true, scores, by, area)


@per_series
def estimate_window(values: ArrayLike, *, by: By | None = None) -> int:
    """The period of a raw series, not of its scores, as TSB-AD picks the window of `vus`.

    It is the lag of the highest peak in the autocorrelation of the first 20,000 values, or 125
    if there is no peak or the highest is not at a lag from 6 to 303. A NaN among them leaves no
    peak, so fill gaps first.

    >>> estimate_window([hour % 24 for hour in range(1000)])
    24
    """
    inputs = [("values", values, as_scores)]
    return map_series(lambda series: _core.estimate_window(*series.inputs), inputs, by)


def _either_area(name: str, window: int, n_thresholds: int | None, variant: str) -> _core.Metric:
    options = {
        "window": as_count(window, "window"),
        "n_thresholds": n_thresholds,
        "variant": variant,
    }
    return _core.Metric(name, as_options(options))
