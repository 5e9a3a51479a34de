"""A drop-in for ``TSB_AD.evaluation.metrics``: change the import line and keep the call."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from . import _core
from ._inputs.batch import Input, Series, map_series
from ._inputs.columns import as_labels, as_scores
from ._inputs.options import as_count, check_choice
from ._inputs.signatures import By, per_series
from .results import TsbAdMetrics

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["get_metrics"]


@per_series
def get_metrics(
    score: ArrayLike,
    labels: ArrayLike,
    slidingWindow: int = 100,
    pred: ArrayLike | None = None,
    version: Literal["opt", "opt_mem"] = "opt",
    thre: int = 250,
    *,
    by: By | None = None,
) -> TsbAdMetrics:
    """The nine figures of the TSB-AD benchmark, on its grids of thresholds. Scores come first.

    For exact values, use `tsadscore.evaluate`. All nine are NaN without true anomalies.

    Parameters
    ----------
    slidingWindow, thre
        The window of VUS, and its number of thresholds.
    pred
        The prediction that the five F-scores are of. Without it each is the best on its grid.
    version
        Changes no value.

    Examples
    --------
    >>> metrics = get_metrics([0.1, 0.9, 0.3, 0.4], [0, 1, 1, 0], slidingWindow=0)
    >>> metrics["AUC-ROC"], metrics["PA-F1"]
    (0.75, 1.0)
    """
    check_choice(version, "version", ("opt", "opt_mem"))
    window = as_count(slidingWindow, "slidingWindow", 0, _core.MAX_WINDOW)
    n_thresholds = as_count(thre, "thre", 2, _core.MAX_THRESHOLDS)
    inputs: list[Input] = [("labels", labels, as_labels), ("score", score, as_scores)]
    if pred is not None:
        inputs.append(("pred", pred, as_labels))

    def figures(series: Series) -> TsbAdMetrics:
        anomalous, scores, *flags = series.inputs
        prediction = flags[0] if flags else None
        return _core.tsb_ad_metrics(anomalous, scores, window, prediction, n_thresholds)

    return map_series(figures, inputs, by)
