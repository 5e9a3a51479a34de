"""Generated inputs: Hypothesis strategies for short series, seeded generators for long ones."""

from math import inf, nan

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from . import naive

FLOATS = (np.float64, np.float32)


def labels(n):
    """Scattered points or long runs, which often touch either end."""
    points = arrays(bool, n)
    dense = arrays(bool, n, fill=st.nothing())
    return st.one_of(dense, points.map(np.logical_xor.accumulate), points)


@st.composite
def scores(draw, n, *, dtypes=FLOATS, finite=False, unique=False):
    """Scores with many ties and signed zeros; unless ``finite``, with NaN and infinities too."""
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    width = 8 * dtype.itemsize
    common = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.0]
    if finite:
        elements = st.sampled_from(common) | st.floats(-1e6, 1e6, width=width)
    else:
        elements = st.sampled_from([*common, nan, inf, -inf]) | st.floats(width=width)
        elements = elements.map(lambda x: x if x == x else np.copysign(nan, x))  # quiet NaN only
    return np.array(draw(st.lists(elements, min_size=n, max_size=n, unique=unique)), dtype)


def labels_and_predictions():
    """Long enough to cross the 64-sample words that labels are packed into."""
    return st.integers(0, 140).flatmap(lambda n: st.tuples(labels(n), labels(n)))


def labels_and_scores(min_size=0, **kind):
    return st.integers(min_size, 24).flatmap(lambda n: st.tuples(labels(n), scores(n, **kind)))


@st.composite
def two_classes(draw, **kind):
    """Labels with a normal and an anomalous sample, and scores."""
    truth, values = draw(labels_and_scores(min_size=2, **kind))
    if truth.all() or not truth.any():
        truth[draw(st.integers(0, len(truth) - 1))] ^= True
    return truth, values


def buffers():
    """VUS windows, now and then wider than the series."""
    return st.integers(0, 9) | st.integers(0, 30)


def delays():
    return st.integers(0, 4) | st.integers(0, 70)


def options(protocol):
    """Some of a protocol's keywords."""
    share = st.sampled_from([0.0, 0.2, 0.25, 1 / 3, 0.5, 1.0]) | st.floats(0, 1)
    bias = st.sampled_from(list(naive.BIASES))
    keywords = {
        "point_adjusted": {"k": share, "delay": st.none() | delays()},
        "balanced_point_adjusted": {"width": st.none() | delays().map(lambda d: d + 1)},
        "etapr": {"theta_p": share, "theta_r": share},
        "range_based": {
            "alpha": share,
            "cardinality": st.sampled_from(["reciprocal", "one"]),
            "bias": bias,
            "precision_bias": bias,
        },
    }.get(protocol, {})
    return st.fixed_dictionaries(keywords) | st.fixed_dictionaries({}, optional=keywords)


def ranges():
    """Inclusive ranges, unsorted and free to overlap."""
    span = st.tuples(st.integers(-5, 40), st.integers(0, 12))
    return st.lists(span.map(lambda s: (s[0], s[0] + s[1])), max_size=12)


def shares():
    """Shares in (0, 1], often ones that a short event meets exactly."""
    return st.sampled_from([0.1, 0.2, 1 / 3, 0.5, 0.7, 1.0]) | st.floats(0, 1, exclude_min=True)


def tied_scores():
    return (
        st.just(nan) | st.integers(-2, 2).map(float) | st.integers(-800, 800).map(lambda k: k / 8)
    )


@st.composite
def score_columns(draw):
    """The scores of a few detectors on one series."""
    n = draw(st.integers(0, 12))
    return draw(st.lists(st.lists(tied_scores(), min_size=n, max_size=n), min_size=2, max_size=5))


def score_options():
    """``how`` and ``normalize``."""
    return st.tuples(
        st.sampled_from(["mean", "max", "median"]), st.sampled_from(["rank", "robust", "none"])
    )


@st.composite
def windows(draw, values):
    """One of ``values(n)`` per window, ``n_points``, and the keywords that lay the windows out."""
    n_points, size, step = draw(
        st.tuples(st.integers(0, 40), st.integers(1, 45), st.integers(1, 6))
    )
    most = len(range(0, n_points, step))
    n_windows = most - draw(st.integers(0, most))
    return draw(values(n_windows)), n_points, {"window_size": size, "step": step}


# Shapes of score that strain a sort or a bucket table.
DISTRIBUTIONS = {
    "uniform": lambda rng, n: rng.random(n),
    "signed": lambda rng, n: rng.normal(size=n),
    "heavy tails": lambda rng, n: rng.standard_cauchy(n) ** 3,
    "eight levels": lambda rng, n: rng.integers(0, 8, n) / 8,
    "mostly zero": lambda rng, n: rng.random(n) * (rng.random(n) < 0.03),
    "neighbouring floats": lambda rng, n: 1 + rng.integers(0, 500, n) * 2.0**-52,
    "cluster and outliers": lambda rng, n: np.where(
        rng.random(n) < 0.01, 1e30 * rng.normal(size=n), 1 + 1e-5 * rng.random(n)
    ),
    "ramp": lambda rng, n: np.arange(n) / n,
}


def seeded_series(seed):
    """For slow oracles: up to 80 samples of both classes, whose scores tie if the seed is odd."""
    rng = np.random.default_rng(seed)
    n = rng.integers(10, 80)
    truth = np.logical_xor.accumulate(rng.random(n) < 0.2) ^ (rng.random() < 0.5)
    truth[n // 2] = not truth[0]
    scores = 0.7 * rng.random(n) + 0.3 * truth
    return truth, scores.round(1) if seed % 2 else scores


def long_series(n, distribution="uniform", *, share=0.1, dtype=np.float64):
    """Labels in events of about twenty samples, ``share`` of them anomalous, and scores."""
    rng = np.random.default_rng(n)
    blocks = np.cumsum(rng.random(n) < 0.05)
    truth = (rng.random(n + 1) < share)[blocks]
    return truth, DISTRIBUTIONS[distribution](rng, n).astype(dtype)
