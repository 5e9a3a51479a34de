"""Threshold rules and error bars."""

from collections.abc import Iterator
from functools import partial
from math import isclose
from typing import Any

import numpy as np
import rapidstats
from scipy.stats import genpareto

import tsadscore
from tsadscore.thresholds import PeaksOverThreshold, Quantile, Sigma

from ..case import Case, Inputs, Peer, Target
from ..inputs import Array, labels_and_scores

QUANTILE, SIGMA, TAIL = Quantile(0.99), Sigma(), PeaksOverThreshold()
VARIANTS: dict[str, dict[str, Any]] = {
    "continuous": {},
    "float32": {"score_dtype": "float32"},
    "tied": {"distribution": "tied"},
}
DEFAULT_RESAMPLES = 1000
# At 1M, rapidstats' default takes minutes, and memory that grows with each resample. So it draws
# fewer there, and the target shrinks alike.
RESAMPLES = {"20k": DEFAULT_RESAMPLES, "1M": 20}


def _scores(**options: Any) -> Inputs:
    return [(scores,) for _, scores in labels_and_scores("1M", **options)]


def _numpy_quantile(scores: Array) -> Any:
    return np.quantile(scores, QUANTILE.q)


def _numpy_sigma(scores: Array) -> Any:
    return scores.mean() + SIGMA.k * scores.std()


def _scipy_tail(scores: Array) -> Any:
    start = np.quantile(scores, TAIL.level)
    excesses = (scores[scores > start] - start).astype(float)
    tail = genpareto.fit(excesses, floc=0)
    return start + genpareto.isf(TAIL.risk * len(scores) / len(excesses), *tail)


def _rule_cases() -> Iterator[Case]:
    for variant, options in VARIANTS.items():
        # NumPy rounds at the width of the scores, and SciPy's search stops at four digits.
        as_numpy = partial(isclose, rel_tol=1e-5 if variant == "float32" else 1e-9)
        as_scipy = partial(isclose, rel_tol=1e-3)
        for rule, peer, speedup in [
            (QUANTILE, Peer("numpy", _numpy_quantile, as_numpy), 2),
            (SIGMA, Peer("numpy", _numpy_sigma, as_numpy), 2),
            (TAIL, Peer("scipy", _scipy_tail, as_scipy), 10),
        ]:
            name = f"{type(rule).__name__} 1M {variant}"
            yield Case(name, rule.fit, partial(_scores, **options), [Target([peer], speedup)])


def _interval_case(size: str, resamples: int) -> Case:
    bootstrap = rapidstats.Bootstrap(iterations=resamples)
    name = f"rapidstats {resamples} of {DEFAULT_RESAMPLES} resamples"
    peer = Peer("rapidstats" if resamples == DEFAULT_RESAMPLES else name, bootstrap.roc_auc, None)
    return Case(
        f"interval roc_auc {size}",
        partial(tsadscore.interval, metric="roc_auc"),
        partial(labels_and_scores, size),
        [Target([peer], 500 * resamples / DEFAULT_RESAMPLES)],
    )


CASES = [*_rule_cases(), *(_interval_case(*pair) for pair in RESAMPLES.items())]
