"""The judge of accuracy passes rounding, and nothing more."""

import numpy as np
import pytest

from tests.accuracy.judge import assert_accurate, in_float64

EXACT = np.array([[1.0, 2.0], [3.0, 4.0], [np.inf, 5.0]])
ORIGINAL = (EXACT + np.array([[0], [1e-3], [0]])).astype("float32")


def changed(place, value):
    got = ORIGINAL.copy()
    got[place] = value
    return got


def test_a_row_may_be_off_by_a_few_times_the_originals_error_there():
    assert_accurate(changed((1, 0), 3.003), ORIGINAL, EXACT)
    assert_accurate(changed((0, 0), 1 + 1e-6), ORIGINAL, EXACT)


@pytest.mark.parametrize(
    ("place", "value"),
    [((0, 0), 1.0001), ((1, 0), 3.01), ((0, 0), np.nan), ((2, 0), -np.inf), ((2, 0), 1e38)],
)
def test_anything_more_fails(place, value):
    with pytest.raises(AssertionError):
        assert_accurate(changed(place, value), ORIGINAL, EXACT)


def test_the_reference_is_computed_in_float64():
    assert in_float64(lambda x, n: (x + 1e-12 - x) * n, np.float32(1), np.int32(2)) > 1e-12
