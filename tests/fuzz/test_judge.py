"""The fuzzer's judge accepts what rounding explains, and nothing else."""

import random

import jax
import numpy as np
import pytest

from tests.fuzz.programs.case import Argument, Case
from tests.fuzz.programs.judge import WrongResult, judge
from tests.fuzz.programs.loops.generate import random_loop_case
from tests.fuzz.programs.running import HURRIED_COMPILE, inputs_of, transformed
from tests.fuzz.programs.shaking import shake, shaken

pytestmark = pytest.mark.slow


def judged(line, args, *answers):
    """Whether the original's last bits had to excuse `answers`, for a program of one line."""
    arguments = tuple(Argument(x.shape, "float32", special="rough") for x in args)
    case = Case(f"def program(x, y):\n    return [{line}]", arguments, memory=2**20)
    original = jax.jit(lambda args, _: case.function()(*args)).lower(args, [])
    return judge(case, (args, []), list(map(jax.numpy.array, answers)), original, original)


def uniform(*shape):
    return list(np.random.default_rng(0).uniform(-1, 1, (2, *shape)).astype("float32"))


def test_a_near_tie_excuses_only_what_it_reaches():
    args = [np.float32([[0.7, 0.7000001], [0.1, 0.9]]), np.float32([0.3])]
    line = "(x * y).argmax(1)"
    assert not judged(line, args, [1, 1])
    assert judged(line, args, [0, 1])
    with pytest.raises(WrongResult):
        judged(line, args, [0, 0])


def test_a_value_that_misses_its_own_maximum_is_not_excused():
    """XLA contracts this product into the subtraction, so the compiled original may miss it too."""
    line = "(jnp.sign((s := x * y) - jnp.sort(s, 0)[-1]) == 0).sum(0)"
    assert not judged(line, uniform(64, 4), [1, 1, 1, 1])
    with pytest.raises(WrongResult):
        judged(line, uniform(64, 4), [1, 1, 0, 1])


@pytest.mark.parametrize("error", [5e-6, np.inf, np.nan])
def test_a_noisy_row_excuses_no_other(error):
    x, y = uniform(2, 8)
    y[0], y[1] = 100.1, 0.1  # only the first row loses bits
    line, answer = "(x + y) - y", x.copy()
    answer[0, 3] += 5e-6
    assert not judged(line, [x, y], answer)
    answer[1, 3] += error
    with pytest.raises(WrongResult, match=r"1 of 16 elements. At \[1, 3\]"):
        judged(line, [x, y], answer)


def test_an_original_that_is_right_by_luck_sets_no_standard():
    """Its two products round alike, and another compiler's need not."""
    x, y = np.float32([[3.3, 3.3], [0.3, 0.1]]), np.float32([7.7, -7.7])
    assert not judged("(x * y).sum(1)", [x, y], np.float32([4e-6, 1.54]))
    with pytest.raises(WrongResult):
        judged("(x * y).sum(1)", [x, y], np.float32([1e-4, 1.54]))


def test_near_ties_may_share_their_weight_in_any_way_that_adds_up():
    args = [np.float32([[0.7, 0.7000001, 0.1]]), np.float32(1.1e8)]
    line = "(p := jax.nn.softmax(x * y)), p.sum(1)"
    assert judged(line, args, np.float32([[1, 0, 0]]), np.float32([1]))
    for weights in np.float32([[[1, 1, 0]], [[0.5, 0.499, 0.001]]]):
        with pytest.raises(WrongResult):
            judged(line, args, weights, weights.sum(1))


@pytest.mark.parametrize("seed", range(4))
def test_shaking_moves_only_last_bits(seed):
    case = random_loop_case(random.Random(seed), mode="call")
    run, inputs = transformed(case, case.function()), inputs_of(case, case.function())
    expected = jax.jit(run).lower(*inputs).compile(HURRIED_COMPILE)(*inputs)[-1]
    compiled = jax.jit(shaken(run)).lower(shake(0, 0), *inputs).compile(HURRIED_COMPILE)
    still, moved = (compiled(shake(1, reach), *inputs)[-1] for reach in (0, 4))
    assert not np.array_equal(still, moved)
    for result in still, moved:
        np.testing.assert_allclose(result, expected, atol=1e-4 * np.abs(expected).max())
