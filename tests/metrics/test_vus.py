"""``vus`` and ``range_auc``."""

from math import nan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsadscore as ts

from ..support import naive_vus, oracles, strategies
from ..support.examples import BOTH_ENDS, CLOSE_EVENTS, RARE_EVENT, ROUNDED_GRID
from ..support.helpers import bits, cases, close, pick

both_functions = pytest.mark.parametrize("function", [ts.vus, ts.range_auc])
every_variant = pytest.mark.parametrize("variant", naive_vus.VARIANTS)
grids = st.none() | st.integers(2, 30)


def areas(function, *series, **options):
    return pick(function(*series, **options), "roc", "pr")


@pytest.mark.parametrize(
    ("function", "variant", "expected"),
    [
        (ts.range_auc, "tsb_ad", (0.907082355544, 0.775314628057)),
        (ts.range_auc, "original", (0.841986864439, 0.759893173942)),
        (ts.range_auc, "timeeval", (0.834850449085, 0.764791960303)),
        (ts.vus, "tsb_ad", (0.861196479426, 0.727728682151)),
        (ts.vus, "original", (0.826714313992, 0.673071370074)),
        (ts.vus, "timeeval", (0.829437740094, 0.690952900741)),
    ],
)
def test_worked_example_of_each_variant(function, variant, expected):
    assert areas(function, *CLOSE_EVENTS, window=4, variant=variant) == close(expected)


@cases(
    ("series", "window", "n_thresholds", "expected"),
    {
        "ties, and events at both ends": (BOTH_ENDS, 6, None, (0.937036807863, 0.896648778908)),
        "no grid to round": (ROUNDED_GRID, 20, None, (0.859596397232, 0.560892739329)),
        "the grid's step is a float": (ROUNDED_GRID, 20, 250, (0.859515684798, 0.557166405761)),
        "a perfect ranking": (RARE_EVENT, 10, None, (1, 1)),
        "the grid steps over it": (RARE_EVENT, 10, 250, (0.998718718719, 0.390476190476)),
    },
)
def test_worked_examples(series, window, n_thresholds, expected):
    assert areas(ts.vus, *series, window=window, n_thresholds=n_thresholds) == close(expected)


@pytest.mark.parametrize(
    ("function", "variant", "series", "window", "expected"),
    [
        (ts.vus, "original", BOTH_ENDS, 6, (0.900586499049, 0.903698173611)),
        (ts.range_auc, "original", BOTH_ENDS, 6, (0.985888333655, 0.992007315253)),
        (ts.vus, "timeeval", BOTH_ENDS, 6, (0.913131280565, 0.918894933537)),
        (ts.range_auc, "timeeval", BOTH_ENDS, 6, (0.968124099361, 0.980669808409)),
        (ts.vus, "original", ROUNDED_GRID, 21, (0.788387353785, 0.476883159592)),
        (ts.range_auc, "original", ROUNDED_GRID, 21, (0.798215344139, 0.491110018595)),
        (ts.vus, "timeeval", ROUNDED_GRID, 21, (0.790482576191, 0.478593688768)),
        (ts.range_auc, "timeeval", ROUNDED_GRID, 21, (0.806652488562, 0.500619567396)),
    ],
)
def test_values_from_aeon_and_timeeval(function, variant, series, window, expected):
    """aeon 1.6.0 gave the original variant's, and TimeEval 1.5.0 its own."""
    options = {"window": window, "n_thresholds": 250, "variant": variant}
    assert areas(function, *series, **options) == close(expected)


def test_range_auc_keeps_the_zones_that_tsb_ad_loses():
    assert areas(ts.range_auc, bits("00011000"), bits("00011000"), window=4) == close((1, 1))


@both_functions
@every_variant
class TestEveryVariant:
    @cases(
        ("truth", "scores"),
        {
            "no anomalies": ("000", [1, 2, 3]),
            "only anomalies": ("111", [1, 2, 3]),
            "nothing scored": ("010", [nan, nan, nan]),
            "empty": ("", []),
        },
    )
    def test_undefined(self, function, variant, truth, scores):
        assert function(bits(truth), scores, variant=variant) == close(naive_vus.UNDEFINED)

    @given(series=strategies.two_classes(), window=strategies.buffers(), n=grids)
    def test_equals_the_definition(self, function, variant, series, window, n):
        options = {"window": window, "n_thresholds": n, "variant": variant}
        definition = getattr(naive_vus, function.__name__)
        assert function(*series, **options) == close(definition(*series, **options))

    @pytest.mark.parametrize("n", [1_127, 10**7])
    def test_a_grid_as_long_as_the_series_is_exact(self, function, variant, n):
        series = strategies.long_series(1_127)
        exact = function(*series, variant=variant)
        assert function(*series, n_thresholds=n, variant=variant) == close(exact)


@every_variant
@pytest.mark.parametrize(("n", "n_thresholds"), [(701, None), (9_001, 100)])
@pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
def test_long_series_equal_the_definition(distribution, n, n_thresholds, variant):
    truth, scores = strategies.long_series(n, distribution, share=0.2)
    scores[::97] = nan
    options = {"window": 41, "n_thresholds": n_thresholds, "variant": variant}
    expected = naive_vus.range_auc(truth, scores, **options)
    assert ts.range_auc(truth, scores, **options) == close(expected)


class TestAgainstTsbAd:
    @settings(max_examples=60)
    @given(strategies.two_classes(finite=True), strategies.buffers(), grids)
    def test_vus(self, series, window, n):
        expected = oracles.vus(*series, window, n or len(series[0]))
        assert ts.vus(*series, window=window, n_thresholds=n) == close(expected, 1e-9)

    @settings(max_examples=30)
    @given(strategies.two_classes(finite=True), st.integers(1, 9))
    def test_range_auc_is_what_one_more_width_adds(self, series, window):
        wide, narrow = (oracles.vus(*series, w, len(series[0])) for w in (window, window - 1))
        expected = {key: (window + 1) * wide[key] - window * narrow[key] for key in wide}
        assert ts.range_auc(*series, window=window) == close(expected, 1e-9)

    @pytest.mark.parametrize("detector", ["numenta", "random", "skyline"])
    def test_exact_vus_on_nab(self, nab_sample, detector):
        truth, scores = nab_sample[detector]
        expected = oracles.vus(truth, scores, 4, len(truth))
        assert ts.vus(truth, scores, window=4) == close(expected, 1e-9)


@both_functions
class TestOptions:
    def test_defaults(self, function):
        series = strategies.long_series(1_127)
        stated = function(*series, window=100, n_thresholds=None, variant="tsb_ad")
        assert function(*series) == stated

    def test_the_widest_window_is_accepted(self, function):
        assert areas(function, [0, 1, 0], [0, 1, 0], window=10_000) == close((1, 1), 1e-9)

    @pytest.mark.parametrize(
        ("option", "value", "error"),
        [
            ("window", -1, ValueError),
            ("window", 100_001, ValueError),
            ("window", 2**62, ValueError),
            ("window", 2.5, (TypeError, ValueError)),
            ("window", None, TypeError),
            ("n_thresholds", 1, ValueError),
            ("n_thresholds", 10**7 + 1, ValueError),
            ("n_thresholds", "all", TypeError),
            ("variant", "aeon", ValueError),
        ],
    )
    def test_bad_options_are_named_and_shown(self, function, option, value, error):
        with pytest.raises(error, match=rf"\b{option}\b.*{value}"):
            function([0, 1], [0.1, 0.9], **{option: value})

    def test_an_unknown_variant_lists_the_valid_ones(self, function):
        with pytest.raises(ValueError, match="variant") as error:
            function([0, 1], [0.1, 0.9], variant="vus")
        assert all(name in str(error.value) for name in naive_vus.VARIANTS)


def test_float32_scores_rank_as_their_float64_values():
    truth, scores = strategies.long_series(20_011, "signed", dtype=np.float32)
    for n in (None, 250):
        widened = ts.vus(truth, scores.astype(float), n_thresholds=n)
        assert ts.vus(truth, scores, n_thresholds=n) == widened
