"""MLIR verifies, reprints and runs what random schedules make of random functions."""

from collections import Counter
from random import Random

import jax
import numpy as np
import pytest

from jaxtile import ir, lower
from jaxtile.ir.types import is_static
from tests.fuzz.numpy_interpreter import interpret
from tests.fuzz.random_ir import Program, rewritten
from tests.mlir.judge import mlir_opt, mlir_run

pytestmark = pytest.mark.mlir


@pytest.mark.parametrize("seed", range(16))
def test_mlir_agrees_with_the_original(seed):
    random = Random(seed)
    program = Program(random)
    function = rewritten(random, program.function, Counter(), lambda _: None)
    reprinted = ir.parse(mlir_opt(str(function)))["main"]
    outcomes = [jax.tree.leaves(jax.jit(lower(reprinted))(*program.args))]
    if all(is_static(result.type) for result in function.body.yields):  # or it cannot be printed
        outcomes.append(mlir_run(function, program.args))
    for results in outcomes:
        for result, wanted in zip(results, interpret(program.function, *program.args), strict=True):
            np.testing.assert_array_equal(result, wanted)
