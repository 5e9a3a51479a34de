"""`evaluate`, beside one AUC by the fastest peer."""

from functools import partial

import scors

import tsadscore

from ..case import Case, Peer, Target, same
from ..inputs import labels_and_scores, with_smooth_noise

ONE_AUC = Peer("scors roc_auc", scors.roc_auc, lambda ours, theirs: same(ours["roc_auc"], theirs))

CASES = [
    *(
        Case(
            f"evaluate {size} usual",
            tsadscore.evaluate,
            partial(labels_and_scores, size),
            [Target([ONE_AUC], speedup)],
        )
        for size, speedup in [("20k", 1.5), ("1M", 2), ("10M", 2)]
    ),
    Case(
        "evaluate 1M smooth",
        tsadscore.evaluate,
        partial(with_smooth_noise, "1M"),
        [Target([ONE_AUC], 1.5)],
    ),
]
