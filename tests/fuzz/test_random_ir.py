"""Any steps either raise ScheduleError, or give valid IR that computes what the original did."""

from collections import Counter
from random import Random

import jax
import numpy as np
from hypothesis import given, note
from hypothesis import strategies as st

from jaxtile import ScheduleError, ir
from jaxtile.lowering import lower
from jaxtile.rewrites.canonicalize import canonicalize
from jaxtile.rewrites.hoist import hoist_invariants
from jaxtile.schedule import labelled
from tests.fuzz.numpy_interpreter import interpret
from tests.fuzz.random_ir import Program, random_step

LARGEST_REWRITTEN = 250  # ops; each further step can multiply them


def rewritten(random, function, counts):
    for _ in range(random.randint(1, 4)):
        function = labelled(function)
        step, before = random_step(random, function), str(function)
        note(f"{before}\n{step}")
        counts["steps"] += 1
        try:
            function = step.apply(function)
        except ScheduleError:
            assert str(function) == before
        ir.verify(function)
        counts["applied"] += str(function) != before
        if random.random() < 0.3:
            function = canonicalize(function)
            ir.verify(function)
            assert str(canonicalize(function)) == str(function)
        if random.random() < 0.2:
            function = hoist_invariants(function)
            ir.verify(function)
        if sum(1 for _ in function.walk()) > LARGEST_REWRITTEN:
            break
    note(str(function))
    return function


def check(seed, counts, lowers=True):
    random = Random(seed)
    program = Program(random)
    ir.verify(program.function)
    expected = interpret(program.function, *program.args)
    function = rewritten(random, program.function, counts)
    parsed = ir.parse(str(function))["main"]
    assert str(parsed) == str(function)
    outcomes = [interpret(function, *program.args)]
    if lowers:
        lowered = jax.jit(lower(random.choice([function, parsed])))
        outcomes.append(jax.tree.leaves(lowered(*program.args)))
    for results in outcomes:
        for result, wanted in zip(results, expected, strict=True):
            np.testing.assert_array_equal(result, wanted, strict=True)


def test_random_schedules_keep_the_numbers():
    counts = Counter()

    # The generator is seeded, because Hypothesis's own choices favour programs too small to tile.
    @given(st.integers(0, 2**32))
    def one_program(seed):
        check(seed, counts)

    one_program()
    assert counts["applied"] > counts["steps"] / 2
