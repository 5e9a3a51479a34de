"""One leaderboard for each seed, and whom it names."""

from collections.abc import Sequence

import numpy as np

import tsadscore
from tsadscore.thresholds import Quantile

from ..inputs import Array, event_labels
from .detectors import BLIND, weak

ALPHA = 0.05
WEAK = "weak but real"
THRESHOLDS = ("none", "a rule", "a number")


def generated_series(count: int = 30, length: int = 4000) -> list[Array]:
    rng = np.random.default_rng(0)
    return [event_labels(rng, int(rng.uniform(0.5, 1.5) * length), 0.05, 4) for _ in range(count)]


def named(series: Sequence[Array], threshold: str, seed: int) -> dict[tuple[str, str], bool]:
    """For each detector and metric, whether it is in ``beats_baselines``."""
    rng = np.random.default_rng(seed)
    labels = dict(enumerate(series))
    scores = {
        kind: {key: draw(rng, len(own)) for key, own in labels.items()}
        for kind, draw in BLIND.items()
    }
    scores[WEAK] = {key: weak(rng, own) for key, own in labels.items()}
    numbers = {
        kind: float(np.quantile(np.concatenate(list(own.values())), 0.97))
        for kind, own in scores.items()
    }
    given = dict(zip(THRESHOLDS, (None, Quantile(0.97), numbers), strict=True))[threshold]
    board = tsadscore.leaderboard(labels, scores, threshold=given, seed=seed, progress=False)

    verdicts = {}
    for kind in scores:
        # Alone on a board, a detector is easiest to name: there is no correction for the others.
        alone = board.select(detectors=[kind])
        for metric in board.metrics:
            names = alone.significance(metric, alpha=ALPHA)["beats_baselines"]
            verdicts[kind, metric] = kind in names
    return verdicts
