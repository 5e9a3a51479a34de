"""ROC AUC and average precision beside the faster Rust peer, on every awkward input."""

import secrets
from itertools import product
from typing import Any

from .. import machine

machine.prepare()

import numpy as np  # noqa: E402
import rapidstats.metrics  # noqa: E402
import scors  # noqa: E402

import tsadscore  # noqa: E402

from ..case import same  # noqa: E402
from ..inputs import SIZES, MissingDataError  # noqa: E402
from .calls import Call  # noqa: E402
from .samples import VARIANTS, Sample, best_time  # noqa: E402


def _with_cleaning(function: Any, variant: str) -> Call:
    """A peer's time includes the least that its users must do for this input."""

    def call(sample: Sample) -> Any:
        labels, scores = map(np.ascontiguousarray, (sample.labels, sample.scores))
        if variant == "30%-NaN":
            labels, scores = labels[keep := scores == scores], scores[keep]
        return function(labels != 0 if variant == "float-labels" else labels, scores)

    return call


def speedup(metric: str, variant: str, samples: list[Sample]) -> float:
    function = getattr(tsadscore, metric)
    peers = [_with_cleaning(getattr(peer, metric), variant) for peer in (scors, rapidstats.metrics)]

    def ours(sample: Sample) -> float:
        return function(sample.labels, sample.scores)

    usable = [sample for sample in samples if not np.isnan(ours(sample))]
    if not all(same(ours(sample), peers[0](sample)) for sample in usable):
        raise SystemExit(f"{metric} disagrees with scors on {variant}")
    # In turns, because the machine's speed drifts.
    turns = range(9 if samples[0].n < 100_000 else 1)
    own, *theirs = np.min([[best_time(call, usable) for call in (ours, *peers)] for _ in turns], 0)
    return min(theirs) / own


def main() -> None:
    seed, sizes = secrets.randbelow(10**6), ("100", "20k", "1M", "10M")
    print(
        f"Speedup as AUC / average precision, seed {seed}.\n{'':14}", *(f"{s:>13}" for s in sizes)
    )
    for variant, size in product(VARIANTS, sizes):
        try:
            samples = Sample.several(SIZES[size], variant, seed)
        except MissingDataError:
            continue
        auc, ap = (speedup(name, variant, samples) for name in ("roc_auc", "average_precision"))
        start, end = f"{variant:14}" * (size == sizes[0]), "\n" * (size == sizes[-1])
        print(f"{start} {auc:6.1f} /{ap:5.1f}", end=end, flush=True)


if __name__ == "__main__":
    main()
