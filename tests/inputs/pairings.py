"""The table of how rows are paired. Each function draws how a truth and its partner are held."""

import pandas as pd
from hypothesis import strategies as st

from .checks import one_of, other_orders, shuffles
from .containers import BARE, INDEXED, PANDAS, TIMED, Held, keys_of, minutes

OTHER_KEYS = ["shifted", "numbers", "letters", "timedeltas"]
FLAT_KEYS = ["default", "permuted", "time", *OTHER_KEYS]


def holders(kind, n, rows=None):
    """Any container that has keys of this kind, or none if ``kind`` is None."""
    names = {None: BARE, "time": TIMED, "default": PANDAS, "multi": PANDAS}.get(kind, INDEXED)
    rows, keys = list(range(n)) if rows is None else rows, kind and keys_of(kind, n)
    return one_of(names).map(lambda name: Held(name, rows, keys))


def shared_order(draw, kind, n):
    """Only a time axis says how to put rows back in order."""
    return draw(shuffles(n)) if kind == "time" else list(range(n))


def either_way(draw, first, second):
    return (second, first) if draw(st.booleans()) else (first, second)


def no_keys(draw, n):
    return draw(holders(None, n)), draw(holders(None, n))


def keys_on_one_side(draw, n):
    kind = draw(one_of(FLAT_KEYS))
    rows = shared_order(draw, kind, n)
    return either_way(draw, draw(holders(kind, n, rows)), draw(holders(None, n, rows)))


def identical_keys(draw, n):
    kind = draw(one_of(FLAT_KEYS))
    rows = shared_order(draw, kind, n)
    return draw(holders(kind, n, rows)), draw(holders(kind, n, rows))


def identical_keys_that_repeat(draw, n):
    keys = pd.Index(draw(one_of([[0, 1, 2] * n, ["b", "a"] * n]))[:n])
    return tuple(Held(draw(one_of(INDEXED)), list(range(n)), keys) for _ in range(2))


def stamps_in_any_order(draw, n):
    return tuple(draw(holders("time", n, draw(shuffles(n)))) for _ in range(2))


def keys_in_another_order(draw, n):
    kind = draw(one_of(["permuted", *OTHER_KEYS]))
    rows = draw(other_orders(n))
    if keys_of(kind, n)[rows].equals(pd.RangeIndex(n)):
        rows = rows[::-1]
    return draw(holders(kind, n)), draw(holders(kind, n, rows))


def default_against_other_keys(draw, n):
    kind = draw(one_of(["time", *OTHER_KEYS]))
    rows = shared_order(draw, kind, n)
    default = Held(draw(one_of(PANDAS)), rows, pd.Index(sorted(range(n), key=rows.__getitem__)))
    return either_way(draw, default, draw(holders(kind, n, rows)))


def default_against_its_permutation(draw, n):
    permuted = draw(holders("default", n, draw(other_orders(n))))
    return either_way(draw, draw(holders("default", n)), permuted)


def different_keys(draw, n):
    kinds = draw(st.permutations(["permuted", "time", *OTHER_KEYS]))[:2]
    # A frame with a time column would bring the default index too.
    return tuple(Held(draw(one_of(INDEXED)), list(range(n)), keys_of(kind, n)) for kind in kinds)


def keys_that_overlap(draw, n):
    keys = keys_of(draw(one_of(["numbers", "letters"])), n + 1)
    return tuple(Held(draw(one_of(INDEXED)), list(range(n)), own) for own in (keys[1:], keys[:-1]))


def repeated_keys_in_another_order(draw, n):
    keys = pd.Index(["a", "a", *keys_of("letters", n - 2)])
    rows = list(range(n))
    return tuple(Held(draw(one_of(INDEXED)), own, keys) for own in (rows, rows[::-1]))


def different_stamps(draw, n):
    rows, stamps = list(range(n)), keys_of("time", n)
    truth_rows, other_rows, other_stamps = draw(
        one_of(
            [
                (rows, rows[:2] + rows[3:], stamps),  # a hole
                (rows[1:], rows, stamps),  # a row that the truth lacks
                (rows, rows, minutes(range(1, n + 1))),
                (rows, rows, minutes(range(1000, 1000 + n))),
                (rows, rows, stamps + pd.Timedelta(seconds=1)),
            ]
        )
    )
    return (
        Held(draw(one_of(TIMED)), draw(st.permutations(truth_rows)), stamps),
        Held(draw(one_of(TIMED)), draw(st.permutations(other_rows)), other_stamps),
    )


PAIRED = [
    no_keys,
    keys_on_one_side,
    identical_keys,
    identical_keys_that_repeat,
    stamps_in_any_order,
    keys_in_another_order,
    default_against_other_keys,
]
BOTH_CURES = (".to_numpy()", ".reindex(")
REFUSED = {
    default_against_its_permutation: BOTH_CURES,
    different_keys: BOTH_CURES,
    keys_that_overlap: BOTH_CURES,
    repeated_keys_in_another_order: BOTH_CURES,
    different_stamps: (".reindex",),
}
