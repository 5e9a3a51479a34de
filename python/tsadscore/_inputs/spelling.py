"""Names that two tables were meant to share."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Hashable
from typing import Any


def refuse_near_misses(ours: Collection[Any], theirs: Collection[Any], by: Hashable) -> None:
    """Keys that were meant to agree, and do not, would pass for misses."""
    # CSV readers give one table's ids as text and the other's as numbers.
    is_text = [{isinstance(key, str) for key in keys} for keys in (ours, theirs)]
    if ours and theirs and is_text[0].isdisjoint(is_text[1]):
        raise TypeError(f"{by!r} is text in one table and not in the other: convert one of them")
    for keys, others in ((ours, theirs), (theirs, ours)):
        spellings = {_plainly(key): key for key in others}
        for key in keys:
            if key not in others and _plainly(key) in spellings:
                raise ValueError(
                    f"{by!r} is {key!r} in one table and {spellings[_plainly(key)]!r} in the "
                    "other. Spell them alike if they are one key, and rename one if they are two."
                )


def _plainly(key: object) -> str:
    """Without what varies when a name is typed twice: case, width, outer spaces, a full stop."""
    return unicodedata.normalize("NFKC", str(key)).casefold().strip().removesuffix(".")
