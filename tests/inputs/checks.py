"""Drawn data sets, and checks that run over many functions and report all that fail."""

import numpy as np
import pytest
from hypothesis import strategies as st

import tsadscore as ts
from tsadscore import telemetry

from .containers import MINUTE
from .registry import TRUTHS

lengths = st.integers(6, 12)


def one_of(names):
    return st.sampled_from(list(names))


def shuffles(n):
    return st.permutations(range(n))


def other_orders(n):
    return shuffles(n).map(lambda rows: rows[::-1] if rows == sorted(rows) else rows)


@st.composite
def data_sets(draw, n):
    """Clean arrays by role, with both classes, ties, and sometimes an unscored sample."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    labels = random.permutation(np.r_[0, 0, 1, 1, random.integers(0, 2, n - 4)])
    scores = random.integers(0, 8, n) / 8
    if draw(st.booleans()):
        scores[random.integers(n)] = np.nan
    first_run = np.cumsum(np.diff(labels, prepend=0) == 1) == 1
    flags = (scores >= 0.5).astype(int)
    return {"labels": labels, "one event": labels * first_run, "scores": scores, "flags": flags}


def present(clean, truth, other):
    """Each role as the function for its side holds it."""
    return {role: (truth if role in TRUTHS else other)(values) for role, values in clean.items()}


def by_role(groups):
    """``{group: {role: values}}`` as ``{role: {group: values}}``."""
    roles = next(iter(groups.values()))
    return {role: {key: clean[role] for key, clean in groups.items()} for role in roles}


def expected_of(call, clean, *, is_timed=False, rows=slice(None)):
    """The result on clean arrays, for rows a minute apart and a prediction in ``rows`` order."""
    result = call(clean)
    if call.function in (ts.detection_delay, ts.detection_delays) and is_timed:
        return result * MINUTE
    return result[rows] if call.function is telemetry.point_adjust else result


def assert_same(result, expected):
    if isinstance(expected, dict):
        assert isinstance(result, dict), f"{result!r} is no dict"
        assert result.keys() == expected.keys(), f"keys {[*result]}, not {[*expected]}"
        for key in expected:
            assert_same(result[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(result, expected, strict=True):
            assert_same(*pair)
    elif isinstance(expected, str):
        assert result == expected
    else:
        assert np.shape(result) == np.shape(expected), f"{result!r}, not {expected!r}"
        # The exact test comes first because it is much quicker.
        assert np.all(result == expected) or np.allclose(
            result, expected, rtol=1e-12, atol=1e-12, equal_nan=True
        ), f"{result!r}, not {expected!r}"


def assert_refused(action, *cures, error=ValueError):
    """Returns the message, which names every cure."""
    with pytest.raises(error) as refusal:
        action()
    message = str(refusal.value)
    assert all(cure in message for cure in cures), f"{cures} not all in: {message}"
    return message


def check_each(calls, check):
    failures = []
    for call in calls:
        try:
            check(call)
        except (Exception, pytest.fail.Exception) as error:
            failures.append(f"{call}: {type(error).__name__}: {error}")
    assert not failures, "\n".join(failures)
