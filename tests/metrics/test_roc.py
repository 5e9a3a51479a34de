"""``roc_auc`` and ``average_precision``."""

from math import inf, nan

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from sklearn.metrics import average_precision_score, roc_auc_score

import tsadscore as ts

from ..support import naive, strategies
from ..support.helpers import bits, cases, close


def both(truth, scores, module=ts):
    return module.roc_auc(truth, scores), module.average_precision(truth, scores)


@cases(
    ("truth", "scores", "auc", "precision"),
    {
        "perfect": ("0011", [1, 2, 3, 4], 1.0, 1.0),
        "backwards": ("1100", [1, 2, 3, 4], 0.0, 5 / 12),
        "tied, anomalies first": ("1100", [5, 5, 5, 5], 0.5, 0.5),
        "tied, anomalies last": ("0011", [5, 5, 5, 5], 0.5, 0.5),
        "signed zeros tie": ("01", [-0.0, 0.0], 0.5, 0.5),
        "tiny scores stay apart": ("0101", [1e-12, 2e-12, 3e-12, 4e-12], 0.75, 5 / 6),
        "subnormals stay apart": ("01", [0.0, 5e-324], 1.0, 1.0),
        "infinities are extremes": ("0011", [-inf, 0, 1, inf], 1.0, 1.0),
        "NaN is left out": ("0101", [nan, 0.9, 0.1, nan], 1.0, 1.0),
        "no anomalies": ("00", [1, 2], nan, nan),
        "only anomalies": ("11", [1, 2], nan, nan),
        "one class scored": ("01", [nan, 2], nan, nan),
        "nothing scored": ("01", [nan, nan], nan, nan),
        "empty": ("", [], nan, nan),
    },
)
def test_known_values(truth, scores, auc, precision):
    assert both(bits(truth), scores) == close((auc, precision))


@given(strategies.labels_and_scores())
def test_equals_the_definition(series):
    assert both(*series) == close(both(*series, naive))


@pytest.mark.parametrize("dtype", strategies.FLOATS)
@pytest.mark.parametrize(
    ("n", "share"), [(1_025, 0.5), (20_011, 0.01), (70_001, 0.1), (9_001, 0.95)]
)
@pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
def test_long_series_equal_scikit_learn(distribution, n, share, dtype):
    series = strategies.long_series(n, distribution, share=share, dtype=dtype)
    assert both(*series) == close((roc_auc_score(*series), average_precision_score(*series)))


@pytest.mark.parametrize("dtype", strategies.FLOATS)
def test_long_series_with_special_values(dtype):
    truth, scores = strategies.long_series(10_007, "signed", dtype=dtype)
    for offset, special in enumerate([nan, -nan, inf, -inf, 0.0, -0.0]):
        scores[offset::29] = special
    assert both(truth, scores) == close(both(truth, scores, naive))


def test_row_order_does_not_change_a_bit():
    truth, scores = strategies.long_series(5_000, "neighbouring floats")
    order = np.random.default_rng(0).permutation(len(truth))
    assert both(truth[order], scores[order]) == both(truth, scores)


def test_counts_stay_exact_beyond_the_integers_of_float32():
    truth, scores = strategies.long_series(1_001, dtype=np.float32)
    copies = 2**24 // naive.count(~truth) + 2  # repeating a series changes neither figure
    repeated = np.tile(truth, copies), np.tile(scores, copies)
    assert both(*repeated) == close(both(truth, scores, naive))


def weighted(truth, scores, weights, **options):
    options["sample_weight"] = weights
    return (
        ts.roc_auc(truth, scores, **options),
        ts.roc_auc(truth, scores, max_fpr=0.3, **options),
        ts.average_precision(truth, scores, **options),
    )


def weighted_by_scikit_learn(truth, scores, weights):
    values = (
        roc_auc_score(truth, scores, sample_weight=weights),
        roc_auc_score(truth, scores, sample_weight=weights, max_fpr=0.3),
        average_precision_score(truth, scores, sample_weight=weights),
    )
    return pytest.approx(values, rel=0, abs=1e-12)


def some_weights(n):
    """A fifth of them are zero."""
    return np.maximum(np.random.default_rng(1).uniform(-1, 4, n), 0)


@pytest.mark.parametrize("dtype", strategies.FLOATS)
@pytest.mark.parametrize(("n", "share"), [(1_025, 0.5), (20_011, 0.01), (70_001, 0.6)])
@pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
def test_weights_equal_scikit_learn(distribution, n, share, dtype):
    series = strategies.long_series(n, distribution, share=share, dtype=dtype)
    weights = some_weights(n).astype(dtype)
    assert weighted(*series, weights) == weighted_by_scikit_learn(*series, weights.astype(float))


@pytest.mark.parametrize("max_fpr", [1e-9, 0.01, 0.25, 0.999, 1])
@pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
def test_max_fpr_equals_scikit_learn(distribution, max_fpr):
    series = strategies.long_series(5_000, distribution, share=0.2)
    expected = roc_auc_score(*series, max_fpr=max_fpr)
    assert ts.roc_auc(*series, max_fpr=max_fpr) == pytest.approx(expected, rel=0, abs=1e-12)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_unscored_samples_are_dropped_or_come_last(is_weighted):
    truth, scores = strategies.long_series(3_000, "signed", share=0.2)
    weights = some_weights(3_000) if is_weighted else None
    scores[::7] = nan
    kept = ~np.isnan(scores)
    dropped = weighted_by_scikit_learn(
        truth[kept], scores[kept], weights[kept] if is_weighted else None
    )
    assert weighted(truth, scores, weights) == dropped
    last = weighted_by_scikit_learn(truth, np.where(kept, scores, np.nanmin(scores) - 1), weights)
    assert weighted(truth, scores, weights, unscored="last") == last


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_of_weights_does_not_matter(scale):
    series, weights = strategies.long_series(500, share=0.2), some_weights(500)
    assert weighted(*series, weights * scale) == close(weighted(*series, weights))


@pytest.mark.parametrize("weights", [[0, 1], [1, 0], [0, 0], [True, False]])
def test_a_class_without_weight_gives_nan(weights):
    assert np.isnan(weighted([0, 1], [1, 2], weights)).all()


@pytest.mark.parametrize(
    "weights", [[1, -1], [1, nan], [1, None], [inf, 1], [1e308, 1e308], [1], ["a", "b"], 2.0]
)
def test_bad_weights_are_refused_by_name(weights):
    for metric in ts.roc_auc, ts.average_precision:
        with pytest.raises((ValueError, TypeError), match="sample_weight"):
            metric([0, 1], [1, 2], sample_weight=weights)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("max_fpr", value) for value in (0, 1.5, nan, "0.1")),
        *(("unscored", value) for value in ("first", None, True)),
    ],
)
def test_bad_options_are_refused_by_name(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        ts.roc_auc([0, 1], [1, 2], **{name: value})


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    columns = {"y": rng.random(60) < 0.4, "a": rng.random(60), "b": rng.random(60)}
    columns |= {"w": some_weights(60), "host": np.arange(60) % 2}
    return pd.DataFrame(columns, pd.date_range("2024", periods=60, freq="min"))


def auc_of(rows, column="a"):
    return close(roc_auc_score(rows.y, rows[column], sample_weight=rows.w))


def test_weights_are_paired_by_their_stamps(table):
    assert ts.roc_auc(table.y, table.a, sample_weight=table.w[::-1]) == auc_of(table)
    assert ts.roc_auc(table.y, table.a[5:], sample_weight=table.w) == auc_of(table[5:])
    with pytest.raises(ValueError, match="sample_weight must match in their timestamps"):
        ts.roc_auc(table.y, table.a, sample_weight=table.w[5:])


def test_weights_are_grouped(table):
    expected = {host: auc_of(rows) for host, rows in table.groupby("host")}
    for frame in table, pl.DataFrame({name: table[name].to_numpy() for name in table}):
        result = ts.roc_auc(frame["y"], frame["a"], sample_weight=frame["w"], by=frame["host"])
        assert result == expected
    long = table.set_index("host", append=True)
    assert ts.roc_auc(long.y, long.a, sample_weight=long.w[::-1], by="host") == expected


def test_weights_serve_several_series(table):
    expected = {name: auc_of(table, name) for name in "ab"}
    for scores in table[["a", "b"]], {"a": table.a, "b": table.b}:
        for weights in table.w, table.w.to_numpy(), {"b": table.w, "a": table.w}:
            assert ts.roc_auc(table.y, scores, sample_weight=weights) == expected
    with pytest.raises(ValueError, match="keys of scores and sample_weight"):
        ts.roc_auc(table.y, table[["a", "b"]], sample_weight={"a": table.w})
    with pytest.raises(TypeError, match="sample_weight is a dict"):
        ts.roc_auc(table.y, table.a, sample_weight={"a": table.w})
