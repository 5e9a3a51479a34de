"""Processes that make series of any length, so that a metric has a true value on each."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from numpy.random import Generator

import tsadscore

from ..inputs import Array, smd_event_lengths

THRESHOLD = 2.5
# The mean and spread of how far an event's scores rise, and the share of events that do not.
DETECTORS = {"blind": (0.0, 0.0, 0.0), "fair": (2.0, 1.0, 0.0), "near-perfect": (7.0, 1.0, 0.03)}
SMOOTHING = {"white": 1, "smooth": 20}
REFUSED = ("best_range_based_f1", "n_unscored")
METRICS = [
    name
    for name in tsadscore.evaluate([0, 1], [0, 1]) | tsadscore.evaluate([0, 1], [0, 1], threshold=1)
    if name not in REFUSED
]


@dataclass(frozen=True)
class World:
    detector: str
    noise: str
    lengths: str = "even"  # from 5 to 35 rows, or "SMD" for those of the Server Machine Dataset

    def __str__(self) -> str:
        return f"{self.detector}, {self.noise}, {self.lengths}"

    def runs(self, rng: Generator, n_events: int) -> Array:
        """The lengths of normal stretches and of events in turn, from a normal one to another."""
        pool = smd_event_lengths() if self.lengths == "SMD" else np.arange(5, 36)
        runs = rng.integers(100, 400, 2 * n_events + 1)
        runs[1::2] = rng.choice(pool, n_events)
        runs[[0, -1]] //= 2  # which keeps the share of anomalous rows the same for few events
        return runs

    def scores(self, rng: Generator, runs: Array) -> Array:
        """Noise of unit variance, raised on each event by an amount of that event's own."""
        width = SMOOTHING[self.noise]
        sums = np.cumsum(rng.standard_normal(runs.sum() + width))
        mean, spread, missed = DETECTORS[self.detector]
        rises = rng.normal(mean, spread, len(runs)) * (rng.random(len(runs)) >= missed)
        rises[0::2] = 0
        return (sums[width:] - sums[:-width]) / np.sqrt(width) + np.repeat(rises, runs)


def labels_of(runs: Array) -> Array:
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs)


@cache
def true_values(world: World, n_events: int) -> dict[str, float]:
    """Each metric on one series with far more events than any trial has."""
    rng = np.random.default_rng(0)
    runs = world.runs(rng, n_events)
    scores = world.scores(rng, runs)
    return tsadscore.evaluate(labels_of(runs), scores, metrics=METRICS, threshold=THRESHOLD)


WORLDS = [World(*kinds) for kinds in product(DETECTORS, SMOOTHING)]
SMD_WORLDS = [World(detector, "smooth", "SMD") for detector in DETECTORS]
