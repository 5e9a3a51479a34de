"""Small words for writing cases and expectations."""

import numpy as np
import pytest

from . import naive

every_protocol = pytest.mark.parametrize("protocol", naive.PROTOCOLS)
every_exact_sweep = pytest.mark.parametrize("protocol", naive.EXACT_SWEEPS)


def bits(text):
    """``"0110"`` as labels."""
    return np.array([digit == "1" for digit in text], dtype=bool)


def digits(text):
    """``"3120"`` as scores."""
    return np.array([float(digit) for digit in text])


def close(expected, tolerance=1e-12):
    """Equals a number, array or dict within ``tolerance``; NaN equals NaN."""
    return pytest.approx(expected, rel=0, abs=tolerance, nan_ok=True)


def pick(result, *keys):
    return tuple(result[key] for key in keys)


def assert_close(result, expected, tolerance=1e-12):
    """As ``close``, for dicts that may hold arrays."""
    assert result.keys() == expected.keys()
    for key, value in expected.items():
        assert np.shape(result[key]) == np.shape(value), key
        np.testing.assert_allclose(result[key], value, rtol=0, atol=tolerance, err_msg=key)


def assert_same_choice(result, expected):
    """The figures agree closely and the threshold exactly, since scores can be 1e-300 apart."""
    np.testing.assert_array_equal(result["threshold"], expected["threshold"])
    assert_close(result, expected)


def cases(names, table):
    """``parametrize`` from a dict whose keys name the cases."""
    return pytest.mark.parametrize(names, table.values(), ids=list(table))
