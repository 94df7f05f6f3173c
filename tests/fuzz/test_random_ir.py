"""Any steps either raise ScheduleError, or give valid IR that computes what the original did."""

from collections import Counter
from random import Random

import jax
import numpy as np
import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from jaxtile import ir
from jaxtile.lowering import lower
from tests.fuzz.numpy_interpreter import interpret
from tests.fuzz.random_ir import Program, rewritten


def check(seed, counts):
    random = Random(seed)
    program = Program(random)
    ir.verify(program.function)
    expected = interpret(program.function, *program.args)
    function = rewritten(random, program.function, counts, note)
    parsed = ir.parse(str(function))["main"]
    assert str(parsed) == str(function)
    lowered = jax.jit(lower(random.choice([function, parsed])))
    for results in (interpret(function, *program.args), jax.tree.leaves(lowered(*program.args))):
        for result, wanted in zip(results, expected, strict=True):
            np.testing.assert_array_equal(result, wanted, strict=True)


@pytest.mark.slow
def test_random_schedules_keep_the_numbers():
    counts = Counter()

    # The generator is seeded, because Hypothesis's own choices favour programs too small to tile.
    @given(st.integers(0, 2**32))
    def one_program(seed):
        check(seed, counts)

    one_program()
    assert counts["applied"] > counts["steps"] / 2
