"""``tsb_ad.get_metrics``: TSB-AD's table and grids, without its slips."""

import inspect
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsadscore as ts
from tsadscore.tsb_ad import get_metrics

from .support import naive_vus, oracles, strategies
from .support.examples import CLOSE_EVENTS, RARE_EVENT
from .support.helpers import bits, cases, close, digits, pick

WORKED_EXAMPLE = {
    "AUC-PR": 0.705555555556,
    "AUC-ROC": 0.818181818182,
    "VUS-PR": 0.727728682151,
    "VUS-ROC": 0.861196479426,
    "Standard-F1": 0.714281122478,
    "PA-F1": 0.909090909091,
    "Event-based-F1": 0.857142857143,
    "R-based-F1": 0.741573033708,
    "Affiliation-F": 0.858705387478,
}
KEYS = list(WORKED_EXAMPLE)
AREAS, F_SCORES = KEYS[:4], KEYS[4:]


def test_has_the_signature_of_tsb_ad():
    def parameters(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    by = ("by", inspect.Parameter.KEYWORD_ONLY, None)
    assert parameters(get_metrics) == [*parameters(oracles.metrics.get_metrics), by]


@pytest.mark.parametrize("version", ["opt", "opt_mem"])
def test_worked_example(version):
    truth, scores = CLOSE_EVENTS
    table = get_metrics(scores, truth, 4, version=version)
    assert table == close(WORKED_EXAMPLE)
    assert list(table) == KEYS == list(ts.results.TsbAdMetrics.__annotations__)
    with_pred = get_metrics(scores, truth, 4, scores >= 6, version)
    assert with_pred == close(WORKED_EXAMPLE | {"Standard-F1": 2 / 3})


def assert_equals_tsb_ad(truth, scores, pred=None, **options):
    expected = oracles.get_metrics(truth, scores, pred, **options)
    assert get_metrics(scores, truth, pred=pred, **options) == close(expected, 1e-9)


class TestAgainstTsbAd:
    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_generated_scores(self, distribution):
        n = 200 + len(distribution)  # the length seeds the labels
        truth, scores = strategies.long_series(n, distribution, share=0.5)
        assert_equals_tsb_ad(truth, scores, slidingWindow=n % 16, thre=50)

    @settings(max_examples=40)
    @given(strategies.two_classes(finite=True), strategies.buffers(), st.integers(2, 30), st.data())
    def test_generated_predictions(self, series, window, thre, data):
        pred = data.draw(strategies.labels(len(series[0])).filter(lambda flags: not flags.all()))
        assert_equals_tsb_ad(*series, pred, slidingWindow=window, thre=thre)

    def test_nab_at_the_defaults(self, nab_sample):
        assert_equals_tsb_ad(*nab_sample["numenta"])

    @pytest.mark.parametrize("detector", ["ARTime", "null", "windowedGaussian"])
    @pytest.mark.parametrize("with_pred", [False, True])
    def test_nab(self, nab_sample, detector, with_pred):
        truth, scores = nab_sample[detector]
        pred = scores > np.quantile(scores, 0.95) if with_pred else None
        assert_equals_tsb_ad(truth, scores, pred, slidingWindow=8)


@given(st.integers(1, 24), st.integers(0, 6), st.integers(2, 30), st.data())
def test_equals_the_definition_where_tsb_ad_refuses(n, window, thre, data):
    values = st.lists(
        strategies.tied_scores() | st.sampled_from([inf, -inf]), min_size=n, max_size=n
    )
    scores = data.draw(values.map(np.array).filter(lambda s: np.isfinite(s).any()))
    truth = data.draw(strategies.labels(n).filter(np.any))
    pred = data.draw(st.none() | strategies.labels(n))
    expected = naive_vus.get_metrics(truth, scores, pred, window=window, n_thresholds=thre)
    assert list(get_metrics(scores, truth, window, pred, thre=thre).values()) == close(expected)


def test_the_linear_grid_is_rounded_as_numpy_rounds_it():
    """Two neighbouring floats are told apart only by a threshold that equals the lower one."""
    grid = np.linspace(0.1, 7.3, 100)
    for threshold in grid[1:-1]:
        scores = [grid[0], threshold, np.nextafter(threshold, inf), 0.1, grid[-1]]
        assert get_metrics(scores, bits("00101"), 0)["PA-F1"] == 1, threshold


class TestSlipsAreFixed:
    @pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64])
    @cases(
        ("truth", "pred", "key", "expected"),
        {
            "the first sample is filled": ("1100", "0100", "PA-F1", 1),
            "the last sample counts": ("0011", "0001", "Event-based-F1", 1),
            "runs end in any dtype": ("0110", "0110", "R-based-F1", 1),
            "all ones is a run": ("0110", "1111", "R-based-F1", 2 / 3),
            "nothing flagged": ("0110", "0000", "Affiliation-F", 0),
        },
    )
    def test_predictions(self, truth, pred, key, expected, dtype):
        truth, pred = bits(truth).astype(dtype), bits(pred).astype(dtype)
        assert get_metrics([1, 2, 3, 4], truth, 0, pred)[key] == close(expected)

    @cases(
        ("truth", "scores", "keys", "expected"),
        {
            "the first sample is filled": ("1100", digits("0100"), ["PA-F1"], 1),
            "the last sample counts": ("0011", digits("0001"), ["Event-based-F1"], 1),
            "runs end in bool labels": ("0110", digits("0110"), ["R-based-F1"], 1),
            "an unsigned 0 is lowest": ("0110", np.uint8([0, 1, 1, 0]), ["VUS-PR", "VUS-ROC"], 1),
            "float32 is widened": ("0110", np.float32([0, 1.8, 9.9, 1.7]), ["R-based-F1"], 1),
            "nothing flagged": ("0110", digits("1111"), ["Affiliation-F"], 0),
            "nothing scored, areas": ("0110", [nan] * 4, AREAS, nan),
            "nothing scored, F": ("0110", [nan] * 4, F_SCORES, 0),
            "no anomalies": ("0000", digits("1234"), KEYS, nan),
            "empty": ("", [], KEYS, nan),
            "only anomalies, areas": ("1111", digits("1234"), AREAS, nan),
            "only anomalies, F": ("1111", digits("1234"), ["PA-F1", "Event-based-F1"], 1),
        },
    )
    def test_scores(self, truth, scores, keys, expected):
        assert pick(get_metrics(scores, bits(truth), 0), *keys) == close((expected,) * len(keys))

    def test_no_anomalies_is_undefined_with_a_prediction_too(self):
        table = get_metrics([1, 2, 3], bits("000"), pred=bits("010"))
        assert table == close(dict.fromkeys(KEYS, nan))


@cases(
    ("series", "key", "kept", "metric", "exact"),
    {
        "the rank grid steps over rare anomalies": (
            (RARE_EVENT, "VUS-PR", 0.390476190476, "vus_pr", 1)
        ),
        "epsilon lowers a perfect score": (
            ((bits("0110"), digits("0110")), "Standard-F1", 2 / 2.00001, "best_pointwise_f1", 1)
        ),
        "an outlier stretches the linear grid": (
            ((bits("01010"), [0, 2, 1, 1000, 0]), "PA-F1", 0.8, "best_point_adjusted_f1", 1)
        ),
        "the lowest score is never flagged": (
            ((bits("0110"), digits("1111")), "PA-F1", 0, "best_point_adjusted_f1", 2 / 3)
        ),
    },
)
def test_conventions_are_kept_here_and_not_in_evaluate(series, key, kept, metric, exact):
    truth, scores = series
    assert get_metrics(scores, truth, 10)[key] == close(kept)
    assert ts.evaluate(truth, scores, window=10)[metric] == close(exact)


@pytest.mark.parametrize(
    ("option", "value", "error"),
    [
        ("slidingWindow", -1, ValueError),
        ("slidingWindow", 100_001, ValueError),
        ("slidingWindow", "auto", TypeError),
        ("thre", 1, ValueError),
        ("thre", 10**7 + 1, ValueError),
        ("thre", 0.5, (TypeError, ValueError)),
        ("version", "fast", ValueError),
    ],
)
def test_bad_options_are_named_and_shown(option, value, error):
    with pytest.raises(error, match=rf"\b{option}\b.*{value}"):
        get_metrics([0.1, 0.9], [0, 1], **{option: value})


def test_a_prediction_of_another_length_is_refused():
    with pytest.raises(ValueError, match=r"\bpred\b.*\(1,\)"):
        get_metrics([0.1, 0.9], [0, 1], pred=[1])
