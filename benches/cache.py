"""Time per point as the input grows, beside controls that tell the cache from the algorithm."""

from collections.abc import Callable
from functools import partial
from timeit import repeat

import numpy as np

import tsadscore

from .inputs import event_labels
from .tuned_numpy import read_once

SIZES = (10**5, 10**6, 10**7, 10**8)


def calls(n: int) -> dict[str, Callable[[], object]]:
    rng = np.random.default_rng(0)
    labels, few = event_labels(rng, n, 0.01), event_labels(rng, n, 2000 / n)
    scores = rng.standard_normal(n) + labels
    return {
        "reading the input once": partial(read_once, labels, scores),
        "reading the scores in random order": partial(scores.take, rng.integers(0, n, n)),
        "roc_auc": partial(tsadscore.roc_auc, labels, scores),
        "roc_auc, 2,000 anomalous samples": partial(tsadscore.roc_auc, few, scores),
        "evaluate": partial(tsadscore.evaluate, labels, scores),
        "evaluate, sorted scores": partial(tsadscore.evaluate, labels, np.sort(scores)),
    }


if __name__ == "__main__":
    for n in SIZES:
        for name, call in calls(n).items():
            seconds = min(repeat(call, number=1, repeat=3 if n < SIZES[-1] else 1))
            print(f"{name:36}{n:>13,} points {seconds / n * 1e9:8.2f} ns/point", flush=True)
