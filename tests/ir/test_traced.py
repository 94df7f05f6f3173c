"""The text of a traced and tiled JAX program parses back, and computes what the program does."""

import jax
import pytest

import jaxtile
from jaxtile.errors import LoweringError
from tests.ir.traced import TRACED, X, Y, assert_same_as_jax, explained, noise


@pytest.mark.parametrize("program", TRACED)
@pytest.mark.medium
def test_the_tiled_text_is_a_fixed_point_with_the_same_values(program):
    text = str(explained(program).after)
    (parsed,) = jaxtile.ir.parse(text).functions
    assert "scf.for" in text
    assert str(parsed) == text
    lowered = jax.jit(jaxtile.lower(parsed))
    if program is noise:  # text cannot hold the implementation of a key
        with pytest.raises(LoweringError, match="random_wrap"):
            lowered(X, Y)
    else:
        assert_same_as_jax(jax.tree.leaves(lowered(X, Y)), program)
