"""Groups of detectors that say exactly which pairs do not differ."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from .._inputs.columns import Array


def groups_alike(differ: Array) -> list[list[int]]:
    """Few groups, such that two rows share one if and only if they do not differ.

    Neighbours in rank are not enough: a test of pairs may tell two neighbours apart, and neither
    from a third.

    >>> groups_alike(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]], dtype=bool))
    [[0, 2], [1, 2]]
    """
    alike = ~differ & ~np.eye(len(differ), dtype=bool)
    n_shared = np.zeros(differ.shape, dtype=int)  # groups that each pair is in
    groups = []
    while (unjoined := alike & (n_shared == 0)).any():
        group = np.argwhere(unjoined)[0].tolist()
        while (fits := alike[group].all(axis=0)).any():
            group.append(int(np.where(fits, unjoined[group].sum(axis=0), -1).argmax()))
        n_shared[np.ix_(group, group)] += 1
        groups.append(sorted(group))
    # Later groups may have made an earlier one needless.
    for group in sorted(groups, key=len):
        pairs = np.ix_(group, group)
        if (n_shared[pairs] > 1).all():
            n_shared[pairs] -= 1
            groups.remove(group)
    return sorted(groups)
