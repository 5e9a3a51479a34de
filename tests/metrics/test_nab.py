"""``nab_score``. The published scoreboard is checked with the other published figures."""

from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsadscore as ts

from ..support import naive, oracles, strategies
from ..support.examples import TWO_WINDOWS
from ..support.helpers import assert_same_choice, bits, cases, close, digits, pick
from ..support.naive_benchmarks import PROFILES, nab_at, nab_best, sigmoid

# A list of one-sample series would read as a column.
corpora = st.lists(strategies.labels_and_scores(min_size=2), min_size=1, max_size=3)
keywords = st.fixed_dictionaries(
    {}, optional={"profile": st.sampled_from(list(PROFILES)), "probation": st.floats(0, 1)}
)


def nab_score(corpus, **options):
    return ts.nab_score(*zip(*corpus, strict=True), **options)


@pytest.mark.parametrize(
    ("profile", "raw", "score"),
    [
        ("standard", 1.473458538193, 86.836463454837),
        ("reward_low_FP_rate", 1.288409741267, 82.210243531682),
        ("reward_low_FN_rate", 1.473458538193, 91.224308969892),
    ],
)
def test_worked_example(profile, raw, score):
    assert ts.nab_score(*TWO_WINDOWS, profile) == close(
        {"score": score, "raw": raw, "threshold": 0.6}
    )


@cases(
    ("truth", "scores", "options", "expected"),
    {
        "silence is best": ("0" * 25 + "1", "1" * 25 + "0", {}, (-1, inf)),
        "the highest of equal thresholds": ("0110", "0320", {}, (1, 3)),
        "after a one-point window": ("010", "011", {}, (1 + 0.11 * sigmoid(1), 1)),
        "a threshold below every score": ("01", "11", {"threshold": 0}, (0.89, 0)),
        "worse than silence": ("01", "10", {"threshold": 1}, (-1.11, 1)),
    },
)
def test_one_window(truth, scores, options, expected):
    result = ts.nab_score(bits(truth), digits(scores), **options)
    assert pick(result, "raw", "threshold") == close(expected)
    assert result["score"] == close(50 * (expected[0] + 1))


def test_a_window_inside_probation_is_not_needed_for_a_perfect_score():
    assert ts.nab_score(bits("1001"), digits("0001"), probation=0.5)["score"] == 100


@pytest.mark.parametrize(("n", "ignored"), [(19, 2), (20, 3), (4_999, 749), (9_000, 750)])
def test_without_windows_every_alarm_after_probation_costs(n, ignored):
    result = ts.nab_score(np.zeros(n), np.ones(n), threshold=1)
    assert pick(result, "score", "raw") == close((nan, -0.11 * (n - ignored)), 1e-9)


@given(corpora, st.sampled_from([-inf, -1.0, 0.0, 0.75, 2.0, inf]), keywords)
def test_equals_the_definition(corpus, threshold, options):
    expected = nab_at(corpus, threshold, **options)
    assert nab_score(corpus, threshold=threshold, **options) == close(expected)


@given(corpora, keywords)
def test_the_search_equals_trying_every_score(corpus, options):
    assert_same_choice(nab_score(corpus, **options), nab_best(corpus, **options))


@pytest.mark.parametrize("dtypes", [("f4", "f4"), ("f8", "f8"), ("f8", "f4")], ids="+".join)
def test_the_threshold_reproduces_its_score(dtypes):
    scores = np.array([0, 0.7], dtypes[0]), np.array([0.7, 0], dtypes[1])  # rounds down in f4
    best = ts.nab_score([bits("01"), bits("00")], scores)
    assert ts.nab_score([bits("01"), bits("00")], scores, threshold=best["threshold"]) == best


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("seed", range(20))
def test_equals_the_scorer_of_nab(seed, profile):
    truth, scores = (values.repeat(2) for values in strategies.seeded_series(seed))
    scores = np.roll(scores, 1)  # doubled, since the scorer divides by zero after one-point windows
    expected = oracles.nab_raw_scores(truth, scores, *PROFILES[profile])
    raw = {t: ts.nab_score(truth, scores, profile, t)["raw"] for t in expected}
    assert set(naive.distinct(scores[len(scores) // 4 :])) <= raw.keys()
    assert raw == close(expected, 1e-9)
    assert ts.nab_score(truth, scores, profile)["raw"] == close(max(expected.values()), 1e-9)


@cases(
    "collect",
    {
        "lists": lambda series: [values.tolist() for values in series],
        "dict": lambda series: dict(zip("ab", series, strict=True)),
        "frame": lambda series: pd.DataFrame(dict(zip("ab", series, strict=True))),
    },
)
def test_a_corpus_gets_one_result(collect):
    corpus = [TWO_WINDOWS, [values[::-1] for values in TWO_WINDOWS]]
    assert ts.nab_score(*map(collect, zip(*corpus, strict=True))) == close(nab_best(corpus))


def test_one_truth_gives_each_detector_its_own_score():
    truth, scores = TWO_WINDOWS
    results = ts.nab_score(truth, [scores, scores[::-1]])
    assert results[0] == close(nab_best([(truth, scores)]))
    assert results[1] == close(nab_best([(truth, scores[::-1])]))


@cases(
    ("truth", "scores"),
    {
        "fewer series": ([[0, 1], [0, 1]], [[0, 1]]),
        "a shorter series": ([[0, 1], [0, 1, 0]], [[0, 1], [0, 1]]),
        "other keys": ({"a": [0, 1]}, {"b": [0, 1]}),
        "several against one": ([[0, 1], [0, 1]], [0, 1]),
    },
)
def test_corpora_must_match(truth, scores):
    with pytest.raises((TypeError, ValueError), match=r"y_true.*scores|scores.*y_true"):
        ts.nab_score(truth, scores)


@pytest.mark.parametrize(
    ("option", "value", "error"),
    [
        ("profile", "low_fp", ValueError),
        ("profile", 1, (TypeError, ValueError)),
        ("threshold", nan, ValueError),
        ("threshold", "best", TypeError),
        ("probation", -0.1, ValueError),
        ("probation", 15, ValueError),
        ("probation", nan, ValueError),
    ],
)
def test_bad_options_are_named_and_shown(option, value, error):
    with pytest.raises(error, match=rf"\b{option}\b.*(?i:{value})"):
        ts.nab_score([0, 1], [0, 1], **{option: value})
