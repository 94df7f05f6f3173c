"""Random JAX programs give the original's results, within their budgets."""

import random

import jax
import numpy as np
import pytest
from hypothesis import Phase, given, note, settings

from tests.fuzz.programs.case import Argument, Case
from tests.fuzz.programs.check import WrongResult, check, judge
from tests.fuzz.programs.generate import MODE_SHARES, cases
from tests.fuzz.programs.loops.generate import random_loop_case
from tests.fuzz.programs.loops.steps_at_random import check_steps

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", MODE_SHARES)
def test_random_programs(mode):
    outcomes = []
    count = max(settings().max_examples * MODE_SHARES[mode] // 200, 4)

    @settings(max_examples=count, phases=[Phase.generate])
    @given(cases(mode))
    def agrees(case):
        note(repr(case))
        outcomes.append(check(case))

    agrees()
    assert 2 * sum(outcome.tiled and not outcome.warned for outcome in outcomes) >= len(outcomes)
    assert sum(outcome.excused for outcome in outcomes) <= 1 + len(outcomes) // 100


@pytest.mark.parametrize("seed", range(12))
def test_random_loops(seed):
    case = random_loop_case(random.Random(seed))
    print(repr(case))
    assert not check(case, values_only=True).excused


def test_random_restructuring():
    outcomes = [check_steps(random_loop_case(random.Random(seed))) for seed in range(30)]
    assert not any(outcome.excused for outcome in outcomes)
    assert set().union(*(o.steps for o in outcomes)) == {"Chunk", "Checkpoint", "Rematerialize"}


def judged(line, args, answer):
    """Whether a near tie excuses `answer` as the result of a program of one line."""
    arguments = tuple(Argument(x.shape, "float32", special="rough") for x in args)
    case = Case(f"def program(x, y):\n    return [{line}]", arguments, memory=2**20)
    original = jax.jit(lambda args, _: case.function()(*args)).lower(args, [])
    return judge(case, (args, []), [jax.numpy.array(answer)], original, original)


def test_a_near_tie_excuses_only_what_it_reaches():
    args = [np.float32([[0.7, 0.7000001], [0.1, 0.9]]), np.float32([0.3])]
    line = "(x * y).argmax(1)"
    assert not judged(line, args, [1, 1])
    assert judged(line, args, [0, 1])
    with pytest.raises(WrongResult):
        judged(line, args, [0, 0])


def test_a_value_that_misses_its_own_maximum_is_not_excused():
    """XLA contracts this product into the subtraction, so the compiled original may miss it too."""
    args = list(np.random.default_rng(0).uniform(-1, 1, (2, 64, 4)).astype("float32"))
    line = "(jnp.sign((s := x * y) - jnp.sort(s, 0)[-1]) == 0).sum(0)"
    assert not judged(line, args, [1, 1, 1, 1])
    with pytest.raises(WrongResult):
        judged(line, args, [1, 1, 0, 1])
