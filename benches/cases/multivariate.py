"""ESA-ADB's scores, and which channel is at fault."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import ndcg_score

import tsadscore
from tsadscore import esa_adb

from ..case import Case, Inputs, Peer, Target
from ..inputs import SIZES, Array, esa_labels, event_labels

N_ROWS, N_CHANNELS = 30_000, 38


def _labels_and_prediction(*, as_text: bool) -> Inputs:
    """1,620 label rows and 1,000 alarms. The text is as `read_csv` leaves the benchmark's."""
    axis = pd.date_range("2007", periods=SIZES["1M"], freq="30s", tz="UTC")
    inputs = []
    for rng in map(np.random.default_rng, range(4)):
        labels = esa_labels(rng, axis)
        for column in ("StartTime", "EndTime") if as_text else ():
            labels[column] = labels[column].dt.strftime("%Y-%m-%dT%H:%M:%S.000Z")
        flags = event_labels(rng, len(axis), events=1000).astype(np.uint8)
        inputs.append((labels, pd.Series(flags, axis)))
    return inputs


def _causes_and_scores() -> Inputs:
    """A dozen events in 4% of the rows, each with its own few causes."""
    inputs = []
    for rng in map(np.random.default_rng, range(2)):
        causes = np.zeros((N_ROWS, N_CHANNELS), bool)
        for first, last in tsadscore.to_events(event_labels(rng, N_ROWS, 0.04)).bounds:
            causes[first : last + 1, rng.choice(N_CHANNELS, rng.integers(1, 9), False)] = True
        inputs.append((causes, rng.standard_normal(causes.shape) + causes))
    return inputs


def _loop_over_rows(causes: Array, scores: Array) -> dict[str, Any]:
    hits, gains = [], []
    for row in np.flatnonzero(causes.any(axis=1)):
        k = int(causes[row].sum())
        hits.append(causes[row, np.argsort(scores[row])[-k:]].mean())
        gains.append(ndcg_score(causes[None, row], scores[None, row], k=k))
    return {"hit_rate": np.mean(hits), "ndcg": np.mean(gains)}


TO_EVENTS = Peer("tsadscore to_events", lambda _, flags: tsadscore.to_events(flags), None)
CASES = [
    *(
        Case(
            f"esa_adb 1M {times}",
            partial(esa_adb.score, select={"Category": ["Anomaly", "Rare Event"]}),
            partial(_labels_and_prediction, as_text=times == "text"),
            [Target([TO_EVENTS], 1 / 5)],
        )
        for times in ("stamps", "text")
    ),
    Case(
        f"diagnosis 30k {N_CHANNELS}-channels",
        partial(tsadscore.diagnosis, variant="row"),
        _causes_and_scores,
        [Target([Peer("scikit-learn in a loop", _loop_over_rows)], 100)],
    ),
]
