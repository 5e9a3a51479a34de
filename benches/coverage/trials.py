"""Repeated draws from one world."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

import tsadscore

from ..inputs import Array
from .worlds import METRICS, THRESHOLD, World, labels_of, true_values

RESAMPLES = 200


class Outcome(NamedTuple):
    """For one metric, an entry per trial."""

    covered: Array
    width: Array
    called_different: Array


def run_trials(world: World, n_events: int, n_trials: int, truth_events: int) -> dict[str, Outcome]:
    truth, rows = true_values(world, truth_events), defaultdict(list)
    rng = np.random.default_rng([n_events, *str(world).encode()])
    for _ in range(n_trials):
        runs = world.runs(rng, n_events)
        labels, first, second = labels_of(runs), world.scores(rng, runs), world.scores(rng, runs)
        for metric in METRICS:
            bars = tsadscore.interval(labels, first, metric, threshold=THRESHOLD)
            gap = tsadscore.difference(labels, first, second, metric, threshold=THRESHOLD)
            is_covered = bars["low"] <= truth[metric] <= bars["high"]
            rows[metric].append((is_covered, bars["high"] - bars["low"], gap["p_value"] < 0.05))
    return {metric: Outcome(*np.array(own, float).T) for metric, own in rows.items()}


def compare_with_rows(world: World, n_events: int, n_trials: int, truth_events: int) -> Array:
    """Coverage and width for ROC AUC: ours, and then those of a bootstrap over rows."""
    truth, rows = true_values(world, truth_events)["roc_auc"], []
    rng = np.random.default_rng([n_events, *str(world).encode()])
    for _ in range(n_trials):
        runs = world.runs(rng, n_events)
        labels, scores = labels_of(runs), world.scores(rng, runs)
        ours = tsadscore.interval(labels, scores, "roc_auc")
        ends = (ours["low"], ours["high"]), _bootstrap(rng, labels, scores)
        rows.append([figure for low, high in ends for figure in (low <= truth <= high, high - low)])
    return np.mean(rows, axis=0)


def _bootstrap(rng: Generator, labels: Array, scores: Array) -> Array:
    draws = (rng.integers(len(labels), size=len(labels)) for _ in range(RESAMPLES))
    areas = [tsadscore.roc_auc(labels[rows], scores[rows]) for rows in draws]
    return np.nanquantile(areas, [0.025, 0.975])


def is_beyond_chance(failures: Array, allowed: float, n_cells: int) -> bool:
    """Whether more trials failed than a true rate of `allowed` explains, in any of `n_cells`."""
    from scipy.stats import binom

    return bool(binom.sf(failures.sum() - 1, len(failures), allowed) < 0.05 / n_cells)
