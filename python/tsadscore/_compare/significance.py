"""Which differences between detectors are more than noise."""

from __future__ import annotations

import math
from collections.abc import Hashable
from itertools import combinations
from typing import Any

import numpy as np

from .. import _core
from .._extras import require
from ..results import Significance

# Up to here scipy tries every sign pattern if there are ties, at a second per pair of detectors.
_FEW_SERIES = 13


def significance(
    values: list[list[float]],
    lower_is_better: bool,
    detectors: list[Hashable],
    baselines: list[Hashable],
    alpha: float,
) -> Significance:
    """``values`` has a row per series, with NaN where a detector failed."""
    stats = require("scipy.stats", "stats")
    if not values:
        raise ValueError("no series has labels on which this metric is defined")
    ranks = [rank for _, rank in _core.standings(len(detectors), values, lower_is_better)]
    mean_ranks = dict(sorted(zip(detectors, ranks, strict=True), key=lambda item: item[1]))
    sign = -1 if lower_is_better else 1
    merits = sign * np.array(_core.with_failures(values, lower_is_better)).T
    columns = dict(zip(detectors, merits, strict=True))

    statistic = friedman_p = math.nan
    last_if_failed = np.where(np.isnan(values).T, -np.inf, merits)
    if len(detectors) > 2 and (last_if_failed != last_if_failed[0]).any():
        statistic, friedman_p = map(float, stats.friedmanchisquare(*last_if_failed))

    raw, winners = {}, {}
    for first, second in combinations(detectors, 2):
        differences = columns[first] - columns[second]
        unequal = differences[differences != 0]
        sizes = stats.rankdata(np.abs(unequal))
        # The direction that the test looks at, which one large difference cannot turn.
        lead = np.sign(unequal) @ sizes
        if len(differences) <= _FEW_SERIES or not len(unequal):
            raw[first, second] = _exact_p(sizes, lead)
        else:
            raw[first, second] = float(stats.wilcoxon(differences).pvalue)
        winners[first, second] = winners[second, first] = first if lead > 0 else second

    p_values = {name: dict.fromkeys(mean_ranks, 1.0) for name in mean_ranks}
    adjusted = 0.0
    for smaller, ((first, second), p) in enumerate(sorted(raw.items(), key=lambda item: item[1])):
        adjusted = min(1.0, max(adjusted, p * (len(raw) - smaller)))  # Holm
        p_values[first][second] = p_values[second][first] = adjusted

    def beats(name: Hashable, other: Hashable) -> bool:
        return p_values[name][other] < alpha and winners[name, other] == name

    return {
        "n_series": len(values),
        "mean_ranks": mean_ranks,
        "friedman_statistic": statistic,
        "friedman_p": friedman_p,
        "p_values": p_values,
        "beats_baselines": [
            name for name in mean_ranks if baselines and all(beats(name, b) for b in baselines)
        ],
    }


def _exact_p(ranks: Any, lead: float) -> float:
    """The share of all sign patterns whose signed ranks sum to at least as much, either way."""
    leads = np.zeros(1)
    for rank in ranks:
        leads = np.concatenate([leads - rank, leads + rank])
    return float(np.mean(np.abs(leads) >= abs(lead)))
