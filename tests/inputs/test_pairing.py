"""One data set, in any container and row order, gives one result or a refusal with its cure."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsadscore as ts

from .checks import (
    assert_refused,
    assert_same,
    check_each,
    data_sets,
    expected_of,
    lengths,
    one_of,
    other_orders,
    present,
    shuffles,
)
from .containers import BARE, INDEXED, PANDAS, TIMED, Held, keys_of, minutes, plain
from .pairings import PAIRED, REFUSED, holders
from .registry import AGGREGATORS, BOARD, FIGURES, METRICS, ORDER_FREE

examples = settings(max_examples=30)
# Figures are slow, so each example draws one.
all_calls = one_of(FIGURES).map(lambda figure: [*METRICS, BOARD, figure])


def every(pairings):
    return pytest.mark.parametrize("pairing", pairings, ids=lambda pairing: pairing.__name__)


def assert_all_same(calls, clean, truth, other):
    held, is_timed = present(clean, truth, other), truth.is_timed or other.is_timed
    check_each(
        calls,
        lambda call: assert_same(
            call(held), expected_of(call, clean, is_timed=is_timed, rows=other.rows)
        ),
    )


def assert_all_refused(calls, held, *cures):
    check_each(calls, lambda call: assert_refused(lambda: call(held), *cures))


def assert_pooled_or_refused(calls, clean, truth, other):
    assert_all_same([call for call in calls if call in ORDER_FREE], clean, truth, other)
    ordered = [call for call in calls if call not in ORDER_FREE]
    assert_all_refused(ordered, present(clean, truth, other), "by=")


@every(PAIRED)
@examples
@given(st.data(), lengths, all_calls)
def test_paired_rows_give_the_result_of_clean_arrays(pairing, data, n, calls):
    assert_all_same(calls, data.draw(data_sets(n)), *pairing(data.draw, n))


@pytest.mark.parametrize("container", BARE)
@settings(max_examples=2)
@given(data_sets(8))
def test_each_container_without_keys(container, clean):
    held = Held(container, list(range(8)))
    assert_all_same([*METRICS, BOARD], clean, held, held)


@every(REFUSED)
@examples
@given(st.data(), lengths, all_calls)
def test_rows_with_two_readings_are_refused(pairing, data, n, calls):
    held = present(data.draw(data_sets(n)), *pairing(data.draw, n))
    assert_all_refused(calls, held, *REFUSED[pairing])


@examples
@given(st.data(), lengths, all_calls)
def test_scores_on_a_stretch_leave_the_rest_unscored_and_predictions_are_refused(data, n, calls):
    clean, stamps = data.draw(data_sets(n)), keys_of("time", n)
    first = data.draw(st.integers(0, 2))
    stretch = range(first, n - data.draw(st.integers(first == 0, 2)))
    truth = Held(data.draw(one_of(TIMED)), data.draw(shuffles(n)), stamps)
    other = Held(data.draw(one_of(TIMED)), data.draw(st.permutations(stretch)), stamps)
    clean["scores"][~np.isin(range(n), stretch)] = np.nan
    of_flags = [call for call in calls if "flags" in call.roles.values()]
    assert_all_same([call for call in calls if call not in of_flags], clean, truth, other)
    assert_all_refused(of_flags, present(clean, truth, other), ".reindex")


@examples
@given(st.data(), lengths, all_calls)
def test_a_multi_index_is_pooled_only_by_metrics_that_ignore_order(data, n, calls):
    keys, rows = keys_of("multi", n), list(range(n))
    truth = Held(data.draw(one_of(PANDAS)), rows, keys)
    bare = Held(data.draw(one_of(BARE)), rows)
    shuffled = Held(data.draw(one_of(PANDAS)), data.draw(shuffles(n)), keys)
    pair = data.draw(one_of([(truth, shuffled), (truth, truth), (truth, bare), (bare, truth)]))
    assert_pooled_or_refused(calls, data.draw(data_sets(n)), *pair)


@examples
@given(st.data(), lengths, all_calls)
def test_the_default_index_against_a_multi_index_is_refused(data, n, calls):
    pair = [data.draw(holders(kind, n)) for kind in ("default", "multi")]
    held = present(data.draw(data_sets(n)), *data.draw(st.permutations(pair)))
    assert_all_refused(calls, held)
    order_free = [call for call in calls if call in ORDER_FREE]
    assert_all_refused(order_free, held, ".to_numpy()", ".reindex(")


@examples
@given(st.data(), st.integers(5, 8), all_calls)
def test_stacked_series_are_pooled_only_by_metrics_that_ignore_order(data, repeats, calls):
    stamps = minutes(np.arange(10) % (10 - repeats))
    truth = Held(data.draw(one_of(TIMED)), data.draw(shuffles(10)), stamps)
    other = data.draw(
        one_of(TIMED).map(lambda name: Held(name, truth.rows, stamps))
        | one_of(BARE).map(lambda name: Held(name, truth.rows))
    )
    pair = data.draw(st.permutations([truth, other]))
    assert_pooled_or_refused(calls, data.draw(data_sets(10)), *pair)


@settings(max_examples=10)
@given(data_sets(10), st.integers(1, 4), one_of(TIMED))
def test_up_to_two_rows_in_five_may_repeat_a_stamp(clean, repeats, container):
    held = Held(container, list(range(10)), minutes(np.sort(np.arange(10) % (10 - repeats))))
    delays = (ts.detection_delay, ts.detection_delays)  # these measure the uneven steps
    assert_all_same([call for call in METRICS if call.function not in delays], clean, held, held)


@every(PAIRED)
@examples
@given(st.data(), lengths)
def test_aggregators_pair_rows_alike_and_keep_the_first_order(pairing, data, n):
    clean, (first, second) = data.draw(data_sets(n)), pairing(data.draw, n)

    def check(kind):
        result = kind().aggregate(first(clean["labels"]), second(clean["scores"]))
        assert_same(plain(result), kind().aggregate(clean["labels"], clean["scores"])[first.rows])

    check_each(AGGREGATORS, check)


@every([pairing for pairing, cures in REFUSED.items() if ".to_numpy()" in cures])
@settings(max_examples=10)
@given(st.data(), lengths)
def test_aggregators_refuse_rows_with_two_readings(pairing, data, n):
    flags = data.draw(data_sets(n))["flags"]
    inputs = [held(flags) for held in pairing(data.draw, n)]
    check_each(
        AGGREGATORS,
        lambda kind: assert_refused(lambda: kind().aggregate(*inputs), *REFUSED[pairing]),
    )


@examples
@given(st.data(), lengths, one_of(["letters", "numbers", "time", "multi"]))
def test_an_aggregate_carries_the_keys_of_its_rows(data, n, kind):
    flags, keys = data.draw(data_sets(n))["flags"], keys_of(kind, n)
    first = Held("Series", data.draw(other_orders(n)), keys)(flags)
    second = Held(data.draw(one_of(PANDAS if kind == "multi" else INDEXED)), [*range(n)], keys)
    aggregate, expected = ts.OrAggregator().aggregate, first.astype(float).rename("anomaly")
    pd.testing.assert_series_equal(aggregate(first, second(flags)), expected)
    pd.testing.assert_series_equal(aggregate(first.to_numpy(), first), expected)
    # A bare array could follow either order.
    assert_refused(lambda: aggregate(first.to_numpy(), first, second(flags)), ".reindex(")


def test_a_join_of_different_axes_is_sorted():
    first, second = pd.Series([1, 0], minutes([2, 1])), pd.Series([0, 1], minutes([1, 0]))
    result = ts.OrAggregator().aggregate(first, second)
    assert (list(result.index), result.tolist()) == (list(minutes([0, 1, 2])), [1, 0, 1])
