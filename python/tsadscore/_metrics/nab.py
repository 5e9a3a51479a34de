"""The score of the Numenta Anomaly Benchmark."""

from __future__ import annotations

from typing import Any, Literal, cast

from .. import _core
from .._inputs.batch import each, map_series
from .._inputs.options import as_float
from .._inputs.signatures import By
from ..results import NabScore
from .corpus import by_position, corpus_inputs, rival_detectors


def nab_score(
    y_true: object,
    scores: object,
    profile: Literal["standard", "reward_low_FP_rate", "reward_low_FN_rate"] = "standard",
    threshold: float | None = None,
    probation: float = 0.15,
    *,
    by: By | None = None,
) -> NabScore:
    """The Numenta Anomaly Benchmark's score of one series, or of lists or dicts of them.

    Each true event is one NAB window: labels are not widened. Silence scores 0, and an alarm at
    the start of every window 100. One truth against several scores gives a dict, a result for each.

    Parameters
    ----------
    threshold
        By default, the one threshold that is best for the whole corpus: an oracle upper bound.
    probation
        The share of each series, counted on at most 5,000 samples, whose alarms are ignored.

    Examples
    --------
    >>> nab_score([0, 0, 1, 1, 0], [0.1, 0.2, 0.9, 0.3, 0.4])
    {'score': 100.0, 'raw': 1.0, 'threshold': 0.9}
    """
    options = (
        profile,
        None if threshold is None else as_float(threshold, "threshold"),
        as_float(probation, "probation"),
    )

    def score(detections: Any) -> NabScore:
        corpus: list[Any] = []
        map_series(
            lambda series: corpus.append(tuple(series.inputs)),
            corpus_inputs(y_true, detections),
            by,
        )
        return _core.nab_score(corpus, *options)

    detectors = rival_detectors(by_position(y_true), by_position(scores), by)
    return score(scores) if detectors is None else cast(NabScore, each(detectors, score))
