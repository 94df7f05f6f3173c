"""A report says so where its figures are not those of the program that its user will run."""

import jax
import jax.numpy as jnp
import pytest

from jaxtile import compare, explain, tile
from tests.report.programs import XY, normal, row_sums


def scores(x, y):
    return jnp.tanh(x @ y.T)


def said(report):
    return " ".join(report.text().split())


@pytest.mark.parametrize("report", [explain, compare])
def test_a_caller_that_is_not_decorated(report):
    def total(x, y):
        return tile(scores, memory="256KiB")(x, y).sum()

    text = said(report(total, *XY))
    assert "for jaxtile.tile(total), since total itself is not decorated" in text
    assert "only its calls of scores are tiled" in text and "budget of 256.0 KiB" in text


@pytest.mark.parametrize("report", [explain, compare])
def test_a_result_that_is_the_large_value(report):
    text = said(report(tile(scores, memory="256KiB"), *XY))
    assert "The result f32[1000,600] (2.3 MiB) exists whole" in text


@pytest.mark.parametrize("wrap", [lambda fun: fun, jax.jit])
def test_a_decorated_function_keeps_its_budget_and_needs_no_caveat(wrap):
    found = explain(wrap(tile(row_sums, memory="256KiB")), *XY)
    assert found.budget == 256 * 1024 and found.nests and not found.caveats


def test_an_argument_named_memory_reaches_the_function():
    assert explain(lambda x, memory: row_sums(x, memory), XY[0], memory=XY[1]).untiled_flops


def test_positions_that_differ_come_with_a_word_on_near_ties():
    traces = []

    def nearest(x):
        traces.append(x)  # so that the original and the tiled function disagree
        return x.argmax(1) if len(traces) == 1 else x.argmin(1)

    result = compare(lambda x: nearest(x), normal(5, 4))
    assert not result.ok and "differ only by rounding" in said(result)
