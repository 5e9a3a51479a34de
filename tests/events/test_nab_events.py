"""The Numenta Anomaly Benchmark on its real timestamps, with their gaps, repeats and step back."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

import tsadscore as ts

from ..conftest import data_folder
from ..support.helpers import pick
from ..support.timed import every_container, series, values_of


def read_json(name):
    return json.loads((data_folder("nab") / name).read_text())


@pytest.fixture(scope="module")
def corpus(nab):
    """Per series: its stamps, its labels, and numenta's alerts at the standard threshold."""
    with np.load(data_folder("nab") / "series.npz") as file:
        axes = np.split(file["timestamp_s"].astype("datetime64[s]"), file["offsets"][1:-1])
    threshold = read_json("thresholds.json")["numenta"]["standard"]["threshold"]
    return {
        name: (stamps, truth, scores >= threshold)
        for stamps, (name, (truth, scores)) in zip(axes, nab["numenta"].items(), strict=True)
    }


@pytest.fixture(scope="module")
def windows():
    return {k.removesuffix(".csv"): v for k, v in read_json("combined_windows.json").items()}


def timed_pairs(corpus, container):
    truth = {name: series(container, row[1], row[0]) for name, row in corpus.items()}
    return truth, {name: series(container, row[2], row[0]) for name, row in corpus.items()}


@every_container
def test_no_row_is_lost(corpus, container):
    truth, pred = timed_pairs(corpus, container)
    results = ts.point_adjusted(truth, pred)
    assert sum(result["tp"] + result["fn"] for result in results.values()) == 33_495
    for name, (_, labels, alerts) in corpus.items():
        assert_equal(results[name], ts.point_adjusted(labels, alerts), name)
        either = values_of(ts.OrAggregator().aggregate(truth[name], pred[name]))
        assert_array_equal(either, labels | alerts, name)
        [fold] = ts.split_train_test(truth[name])
        assert sum(map(len, fold)) == len(labels), name


@every_container
def test_delays_count_the_true_events(corpus, container):
    delays = np.concatenate(list(ts.detection_delays(*timed_pairs(corpus, container)).values()))
    assert (len(delays), np.count_nonzero(delays >= 0)) == (116, 96)


@every_container
@pytest.mark.parametrize(("periods", "n_events"), [(None, 116), (1.5, 380)])
def test_an_incident_is_split_only_beyond_max_gap(corpus, container, periods, n_events):
    found = 0
    for name, (stamps, labels, _) in corpus.items():
        steps = np.diff(stamps)
        max_gap = periods and periods * np.median(steps) - np.timedelta64(1, "ns")
        continues = np.r_[False, (labels[:-1] == 1) & (periods is None or steps <= max_gap)]
        truth = series(container, labels, stamps)
        events = ts.to_events(truth, max_gap=max_gap)
        starts = events.bounds[:, 0].astype("datetime64[ns]")
        assert_array_equal(starts, stamps[(labels == 1) & ~continues], name)
        assert_array_equal(values_of(ts.to_labels(events, truth)), labels, name)
        found += len(events)
    assert found == n_events


def test_the_windows_give_the_labels(corpus, windows):
    for name, (stamps, labels, _) in corpus.items():
        assert_array_equal(ts.to_labels(windows[name], stamps, as_periods=False), labels, name)


def test_numenta_catches_96_of_the_116_windows(corpus, windows):
    incidents = [
        {"series": name, "start": start, "end": end}
        for name, pairs in windows.items()
        for start, end in pairs
    ]
    alerts = [
        {"series": name, "start": stamp}
        for name, (stamps, _, flags) in corpus.items()
        for stamp in stamps[flags]
    ]
    result = ts.score_alerts(incidents, alerts, by="series")
    false = sum(
        len(set(stamps[flags & (labels == 0)])) for stamps, labels, flags in corpus.values()
    )
    assert pick(result, "n_incidents", "n_caught", "n_false_pages") == (116, 96, false)
