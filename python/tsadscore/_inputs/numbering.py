"""Numbers for keys that are Python objects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from .columns import Array


class Numbering(defaultdict[Any, int]):
    """Gives each key that it meets the next number, from 0."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, keys: Iterable[Any]) -> Array:
        return np.fromiter(map(self.__getitem__, keys), np.int64)
