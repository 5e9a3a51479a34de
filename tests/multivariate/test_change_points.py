"""``change_point_score`` beside the values of SKAB's code and a naive definition."""

from math import nan

import numpy as np
import pandas as pd
import pytest

from tsadscore import change_point_score

from ..support import naive_multivariate as naive

COSTS = {"standard": (0.11, 1), "reward_low_FP_rate": (0.22, 1), "reward_low_FN_rate": (0.11, 2)}


def marks(seconds, axis=range(200)):
    return pd.Series(
        np.isin(axis, seconds), pd.Timestamp("2020-03-09") + pd.to_timedelta(axis, "s")
    )


def in_seconds(result):
    return result | {"mean_delay": pd.Timedelta(result["mean_delay"]).total_seconds()}


@pytest.mark.parametrize(
    ("points", "flags", "placement", "scores", "others"),
    [
        ([50], [50], "after", (100, 100, 100), (0, 0, 0)),
        ([50], [80], "after", (72.20, 69.45, 81.47), (30, 0, 0)),
        ([50], [110], "after", (44.50, 39.00, 63.00), (60, 0, 0)),
        ([50], [49, 65, 70, 111], "after", (81.08, 69.29, 87.39), (15, 0, 2)),
        ([20, 50, 150], [60, 80, 140], "after", (50.74, 47.51, 56.05), (20, 1, 1)),
        ([50], [], "after", (0, 0, 0), (nan, 1, 0)),
        ([100], [55], "before", (92.08, 91.29, 94.72), (45, 0, 0)),
    ],
)
def test_the_values_of_the_original_code(points, flags, placement, scores, others):
    truth, flagged = marks(points), marks(flags)
    for profile, score in zip(COSTS, scores, strict=True):
        keys = "score", "mean_delay", "n_missed", "n_false"
        expected = dict(zip(keys, (score, *others), strict=True))
        options = {"placement": placement, "profile": profile}
        timed = in_seconds(change_point_score(truth, flagged, window="60s", **options))
        by_rows = change_point_score(truth.to_numpy(), flagged.to_numpy(), window=60, **options)
        assert timed == pytest.approx(expected, abs=0.005, nan_ok=True)
        assert by_rows == pytest.approx(timed, nan_ok=True)


@pytest.mark.parametrize("placement", ["after", "before", "around"])
@pytest.mark.parametrize("profile", COSTS)
def test_against_the_naive_definition_on_irregular_axes(placement, profile):
    rng = np.random.default_rng(0)
    for _ in range(25):
        corpus, truths, predictions = [], {}, {}
        for key in range(rng.integers(1, 4)):
            axis = rng.choice([1, 1, 2, 9], 30).cumsum()
            points, flags = (axis[rng.random(30) < share].tolist() for share in (0.1, 0.2))
            corpus.append((points, flags))
            truths[key], predictions[key] = marks(points, axis), marks(flags, axis)
        width = int(rng.integers(1, 15))
        expected = naive.change_point_score(corpus, width, placement, *COSTS[profile])
        options = {"window": f"{width}s", "placement": placement, "profile": profile}
        result = in_seconds(change_point_score(truths, predictions, **options))
        assert result == pytest.approx(expected, abs=1e-5, nan_ok=True)


def test_detectors_that_ignore_the_data_score_low():
    rows = np.arange(20_000)
    truth = np.isin(rows, np.random.default_rng(0).choice(rows, 20))
    for period in (1, 2, 30, 60, 200, 1000):
        assert change_point_score(truth, rows % period == 0, window=60)["score"] < 10


def test_groups_are_pooled_and_rival_detectors_are_not():
    truth, flags = [0, 1, 0, 1, 0, 0], [0, 0, 0, 0, 1, 0]
    pooled = change_point_score(
        {0: truth[:3], 1: truth[3:]}, {0: flags[:3], 1: flags[3:]}, window=2
    )
    assert change_point_score(truth, flags, window=2, by=[*"aaabbb"]) == pooled
    rivals = change_point_score(truth, {"late": flags, "exact": truth}, window=2)
    assert rivals["late"]["n_missed"] == 1
    assert rivals["exact"]["score"] == 100


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"window": 60}, "window"),
        ({"window": "0s"}, "window"),
        ({"placement": "left"}, "placement"),
        ({"profile": "LowFP"}, "profile"),
        ({"y_pred": [0, 1]}, "200.*2"),
        ({"y_true": {0: marks([5]), 1: [1]}, "y_pred": {0: marks([5]), 1: [1]}}, "only some"),
    ],
)
def test_errors_name_their_cause(changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        change_point_score(**{"y_true": marks([5]), "y_pred": marks([6]), "window": "9s"} | changes)
