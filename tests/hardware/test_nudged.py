"""Values that are compared with themselves, with the device's rounding and nudges on top."""

import pytest

import jaxtile
from tests.hardware.support import assert_right_on_the_device
from tests.nudging import nudged
from tests.support import with_gradient
from tests.test_self_comparison import BUDGET, COUNTS, LOSSES, POINTS, scores

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name):
    def fun(x, y):
        return COUNTS[name](scores(x, y))

    with nudged():
        assert_right_on_the_device(jaxtile.tile(fun, memory=BUDGET), fun, POINTS, BUDGET)


@pytest.mark.parametrize("name", ["chamfer", "global_max", "custom_rule", "hinge", "scan"])
def test_gradients(name):
    fun, budget = LOSSES[name], 2 * BUDGET
    tiled = with_gradient(jaxtile.tile(fun, memory=budget))
    with nudged():
        assert_right_on_the_device(tiled, with_gradient(fun), POINTS, budget)
