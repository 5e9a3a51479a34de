"""Seeded inputs. Each builder gives several, so that no cache or branch predictor learns one."""

import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike, NDArray

from .case import Inputs

Array = NDArray[Any]

SIZES = {"100": 100, "20k": 20_000, "100k": 100_000, "1M": 1_000_000, "10M": 10_000_000}
COPIES = {"100": 256, "20k": 16, "100k": 4, "1M": 4, "10M": 2}
USUAL_SIZES = ("20k", "1M")
USUAL_SHARE, USUAL_EVENTS = 0.02, 12
ALARM_LEVEL = 2.33  # flags 1% of the normal samples

# Each reshapes the continuous scores.
DISTRIBUTIONS: dict[str, Callable[[Array], Array]] = {
    "continuous": lambda scores: scores,
    "tied": np.round,
    "constant": lambda scores: np.full_like(scores, 0.5),
    "sorted": np.sort,
    "heavy-tailed": lambda scores: np.exp(4 * scores),
    "mostly-zero": lambda scores: np.maximum(scores - ALARM_LEVEL, 0),
    "two-valued": lambda scores: (scores >= 1).astype(float),
    "reversed": lambda scores: np.sort(scores)[::-1].copy(),
    "few-ulps": lambda scores: 1 + np.round(4 * scores) * np.finfo(float).eps,
    "600-decades": lambda scores: 10 ** (300 * np.tanh(scores)),
    "30%-NaN": lambda scores: np.where(scores * 1000 % 1 < 0.3, np.nan, scores),
}
LABEL_SHAPES: dict[str, Callable[[Generator, int], Array]] = {
    "alternating": lambda rng, n: np.arange(n) % 2 == 1,
    "nearly-all": lambda rng, n: event_labels(rng, n, 0.98, 12),
    "huge-event": lambda rng, n: event_labels(rng, n, 0.5, 1),
    "SMD": lambda rng, n: _smd_labels(rng, n),
}


class MissingDataError(Exception):
    """A case needs a data set that is not on this machine."""


def labels_and_scores(
    size: str,
    *,
    share: float = USUAL_SHARE,
    events: int = USUAL_EVENTS,
    shape: str | None = None,
    distribution: str = "continuous",
    label_dtype: DTypeLike = bool,
    score_dtype: DTypeLike = np.float64,
) -> Inputs:
    """Standard normal scores that are 1.0 higher on the anomalous `share` of the samples."""
    inputs = []
    for rng in _generators(COPIES[size]):
        n = SIZES[size]
        labels = LABEL_SHAPES[shape](rng, n) if shape else event_labels(rng, n, share, events)
        scores = DISTRIBUTIONS[distribution](rng.standard_normal(labels.size) + labels)
        inputs.append((labels.astype(label_dtype), scores.astype(score_dtype)))
    return inputs


def with_smooth_noise(size: str) -> Inputs:
    """The usual input, with noise of the same spread that is a moving average of 50 samples."""
    window = np.full(50, 50**-0.5)
    return [
        (y, np.convolve(scores - y, window, "same") + y) for y, scores in labels_and_scores(size)
    ]


def with_weights(inputs: Inputs) -> Inputs:
    """Adds a weight per sample to labels and scores, uniform in [0, 2) and of the scores' type."""
    rng = np.random.default_rng(len(inputs))  # a seed that no input has
    return [(y, scores, rng.uniform(0, 2, y.size).astype(scores.dtype)) for y, scores in inputs]


def labels_and_alarms(size: str, *, dtype: DTypeLike = bool) -> Inputs:
    return [
        (labels.astype(dtype), (scores >= ALARM_LEVEL).astype(dtype))
        for labels, scores in labels_and_scores(size)
    ]


def periodic_values(size: str) -> Inputs:
    """Raw series: a sine wave of random period, under noise."""
    steps = np.arange(SIZES[size])
    return [
        (np.sin(2 * np.pi * steps / rng.uniform(10, 300)) + rng.normal(0, 0.3, steps.size),)
        for rng in _generators(COPIES[size])
    ]


def ranges(count: int) -> Inputs:
    """Two lists of `count` sorted, inclusive ranges; about half of each meet the other list."""

    def draw(rng: Generator) -> list[tuple[int, int]]:
        starts = 1000 * np.arange(count) + rng.integers(0, 700, count)
        ends = starts + rng.integers(100, 300, count)
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    return [(draw(rng), draw(rng)) for rng in _generators(8)]


def esa_labels(rng: Generator, axis: Any) -> Any:
    """A label table of ESA-ADB's kind on a pandas axis: 180 events, each on 9 of 50 channels."""
    import pandas as pd

    events = np.arange(180).repeat(9)
    starts = rng.integers(0, len(axis) - 1000, 180)[events] + rng.integers(0, 50, events.size)
    channels = np.concatenate([rng.choice(50, 9, replace=False) for _ in range(180)])
    return pd.DataFrame(
        {
            "ID": [f"id_{event}" for event in events],
            "Channel": [f"channel_{channel}" for channel in channels],
            "StartTime": axis[starts],
            "EndTime": axis[starts + rng.integers(0, 300, events.size)],
            "Category": rng.choice(["Anomaly", "Rare Event", "Communication Gap"], 180)[events],
        }
    )


def nab_by_name() -> Inputs:
    """One input: NAB's labels by series, and its scores by detector and series."""
    folder = _data_folder() / "nab"
    score_files = sorted(folder.glob("scores/*.npz"))
    if not score_files or not (folder / "series.npz").is_file():
        raise MissingDataError(f"no NAB files in {folder}; see --data")
    series = np.load(folder / "series.npz")
    names, cuts = series["names"].tolist(), series["offsets"][1:-1]

    def split(rows: Array) -> dict[str, Array]:
        return dict(zip(names, np.split(rows, cuts), strict=True))

    scores = {file.stem: split(np.load(file)["score"]) for file in score_files}
    return [(split(series["label"].astype(bool)), scores)]


def nab_corpus() -> Inputs:
    """One input: labels and scores of every detector on every NAB series that has anomalies."""
    [(labels, detectors)] = nab_by_name()
    kept = [name for name in labels if labels[name].any()]
    return [([(labels[name], scores[name]) for scores in detectors.values() for name in kept],)]


def nab_sample(count: int, *, label_dtype: DTypeLike = bool) -> Inputs:
    """One input: `count` pairs of the corpus, drawn uniformly and the same in every run."""
    [(pairs,)] = nab_corpus()
    drawn = np.random.default_rng(0).choice(len(pairs), count, replace=False)
    return [([(pairs[i][0].astype(label_dtype), pairs[i][1]) for i in drawn],)]


def _data_folder() -> Path:
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    return Path(os.environ.get("TSADSCORE_DATA", default))


def _smd_machines() -> list[dict[str, Any]]:
    file = _data_folder() / "smd" / "segments.json"
    if not file.is_file():
        raise MissingDataError(f"no SMD labels at {file}; see --data")
    return list(json.loads(file.read_text()).values())


@cache
def smd_event_lengths() -> Array:
    segments = [segment for machine in _smd_machines() for segment in machine["segments"]]
    return np.array([last - first + 1 for first, last in segments])


def smd_series() -> list[Array]:
    """The labels of each of the Server Machine Dataset's 28 machines."""
    series = []
    for machine in _smd_machines():
        series.append(np.zeros(machine["length"], bool))
        for first, last in machine["segments"]:
            series[-1][first : last + 1] = True
    return series


def _smd_labels(rng: Generator, n: int) -> Array:
    """Those series end to end, from just before a random event on."""
    labels = np.concatenate(smd_series())
    start = rng.choice(np.flatnonzero(labels[1:] > labels[:-1]))
    return np.resize(np.roll(labels, 20 - start), n)


def _generators(count: int) -> list[Generator]:
    return [np.random.default_rng(seed) for seed in range(count)]


def event_labels(
    rng: Generator, n: int, share: float = USUAL_SHARE, events: int = USUAL_EVENTS
) -> Array:
    """Events of random length that never touch; fewer if there are too few anomalous samples."""
    anomalous = round(n * share)
    events = min(events, anomalous, n - anomalous - 1)
    runs = np.empty(2 * events + 1, dtype=np.int64)
    runs[0::2] = _random_parts(rng, n - anomalous, events + 1)
    runs[1::2] = _random_parts(rng, anomalous, events)
    return np.repeat(np.arange(runs.size) % 2 == 1, runs)


def _random_parts(rng: Generator, total: int, count: int) -> Array:
    """`count` positive integers that add up to `total`."""
    cuts = np.sort(rng.choice(total - 1, count - 1, replace=False)) + 1
    return np.diff(cuts, prepend=0, append=total)
