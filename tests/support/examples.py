"""Labels and scores of the worked examples."""

import numpy as np

from .helpers import bits, digits

CLOSE_EVENTS = bits("0001100100000110"), digits("1253704612800395")
BOTH_ENDS = bits("1100010001"), digits("3120221003")
FOUR_EVENTS = "11100000111110001001", "01000110000111111000"
TWO_WINDOWS = bits("00000111100000011100"), digits("91126384172115122613") / 10

_i = np.arange(319)
_truth = _i % 100 // 10 == 4
ROUNDED_GRID = _truth, 37 * _i % 331 + 100.5 * _truth

_i = np.arange(5_000)
_truth = (_i >= 100) & (_i < 105)
RARE_EVENT = _truth, _truth - _i / 5_000
