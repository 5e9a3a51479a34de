"""Each protocol against a package that implements it, on generated and on real series."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsadscore as ts

from ..support import oracles, strategies
from ..support.helpers import assert_close, cases

NO_OPTIONS = st.just({})
# tadpak compares a count with k * length, which is exact only for shares such as these.
EIGHTHS = st.builds(dict, k=st.integers(0, 8).map(lambda eighths: eighths / 8))
# With a theta of 0, tsadmetrics credits ranges that nothing touches.
THETAS = st.builds(dict, theta_p=strategies.shares(), theta_r=strategies.shares())

every_oracle = cases(
    ("protocol", "oracle", "options"),
    {
        "pointwise": (ts.pointwise, oracles.scikit_learn, NO_OPTIONS),
        "point_adjusted": (ts.point_adjusted, oracles.tsadmetrics_point_adjusted, NO_OPTIONS),
        "k": (ts.point_adjusted, oracles.tadpak, EIGHTHS),
        "delay": (
            ts.point_adjusted,
            oracles.tsadmetrics_delay,
            st.builds(dict, delay=strategies.delays()),
        ),
        "balanced": (
            ts.balanced_point_adjusted,
            oracles.tsadmetrics_balanced,
            st.builds(dict, width=st.integers(2, 30)),
        ),
        "etapr": (ts.etapr, oracles.tsadmetrics_etapr, THETAS),
        "composite": (ts.composite, oracles.tsadmetrics_composite, NO_OPTIONS),
        "segment_wise": (ts.segment_wise, oracles.tsadmetrics_segment_wise, NO_OPTIONS),
        "range_based": (ts.range_based, oracles.prts_ranges, strategies.options("range_based")),
        "affiliation": (ts.affiliation, oracles.tsb_ad_affiliation, NO_OPTIONS),
    },
)


def assert_agree(protocol, oracle, truth, pred, options):
    expected = oracles.quiet(oracle)(truth.astype(int), pred.astype(int), **options)
    result = protocol(truth, pred, **options)
    assert_close({key: result[key] for key in expected}, expected, 1e-9)


@every_oracle
@settings(max_examples=60)
@given(
    series=strategies.labels_and_predictions().filter(lambda pair: all(map(np.any, pair))),
    data=st.data(),
)
def test_generated_series(protocol, oracle, options, series, data):
    assert_agree(protocol, oracle, *series, data.draw(options))


@every_oracle
@pytest.mark.parametrize("share", [0.01, 0.1])
@settings(max_examples=3)
@given(data=st.data())
def test_nab(protocol, oracle, options, share, nab_sample, data):
    chosen = data.draw(options)
    for truth, scores in nab_sample.values():
        assert_agree(protocol, oracle, truth, scores >= np.quantile(scores, 1 - share), chosen)
