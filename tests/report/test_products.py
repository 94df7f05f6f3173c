"""`compare` on a device that rounds the operands of float32 products, as accelerators do."""

import dataclasses

import jax
import jax.numpy as jnp
import pytest
from jax import lax
from jax.interpreters import mlir

from jaxtile import compare, lowering, tile
from jaxtile.report.comparing import products
from jaxtile.schedule import Nest

MANTISSAS = {"TensorFloat-32": 10, "bfloat16": 7}
Q, K, V = jax.random.normal(jax.random.key(0), (3, 512, 64))


@pytest.fixture(params=MANTISSAS)
def eps(request, monkeypatch):
    """Has the CPU round as a GPU or a TPU does, after tiling and out of jaxtile's sight."""
    bits, rules = MANTISSAS[request.param], mlir._platform_specific_lowerings["cpu"]

    def rounded(ctx, operand, aval):
        own = ctx.replace(avals_in=[aval], avals_out=[aval])
        return mlir.lower_fun(lambda x: [lax.reduce_precision(x, 8, bits)])(own, operand)[0]

    def rounding(rule):
        def lower(ctx, *operands, precision, **params):
            if precision in (None, (lax.Precision.DEFAULT,) * 2):
                operands = [rounded(ctx, *pair) for pair in zip(operands, ctx.avals_in)]
            return rule(ctx, *operands, precision=precision, **params)

        return lower

    for product in (lax.dot_general_p, lax.conv_general_dilated_p):
        entry = rules.get(product) or mlir._lowerings[product]
        monkeypatch.setitem(rules, product, dataclasses.replace(entry, rule=rounding(entry.rule)))
    return 2.0**-bits


def attention(q, k, v):
    return jax.nn.softmax(q @ k.T / q.shape[-1] ** 0.5) @ v


def with_fault(monkeypatch, fault):
    run = lowering.run
    monkeypatch.setattr(lowering, "run", lambda *args: list(map(fault, run(*args))))


def test_the_rounding_is_found_for_each_precision(eps):
    assert products.operand_eps(None) == eps
    assert products.operand_eps((lax.Precision.HIGHEST,) * 2) == 0


def test_a_cpu_rounds_nothing():
    assert products.operand_eps(None) == 0


@pytest.mark.slow
def test_the_readmes_example_passes(eps):
    q, k, v = jax.random.normal(jax.random.key(0), (3, 2048, 64))
    found = compare(tile(attention, memory="16MiB"), q, k, v)
    found.assert_ok()
    (output,) = found.outputs
    assert output.widened_from < output.error < output.allowed < 2 * eps


@pytest.mark.slow
def test_gradients_pass(eps):
    found = compare(tile(attention, memory="1MiB"), Q, K, V, grad=True)
    found.assert_ok()
    assert any(output.widened_from for output in found.outputs)


@pytest.mark.slow
def test_a_convolution_passes(eps):
    def fun(q, k, v):
        mixed = attention(q, k, v)[None]
        return lax.conv(mixed, K.reshape(16, 512, 4), (1,), "SAME")

    roots = {"reduce_max#0": "ab", "reduce_sum#0": "ab", "dot_general#1": "a.b"}
    online = Nest({"a": 128, "b": 128}, roots, fuse_above="256KiB")  # so weights round otherwise
    found = compare(tile(fun, schedule=[online]), Q, K, V)
    found.assert_ok()
    assert found.outputs[0].widened_from


FAULTS = {
    "scaled": lambda x, size: x * (1 + 8 * size),
    "one element": lambda x, size: x.at[7, 3].add(30 * size * x.std()),
    "one row": lambda x, size: x.at[-1].multiply(1 - 30 * size),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_still_caught(fault, eps, monkeypatch):
    with_fault(monkeypatch, lambda x: FAULTS[fault](x, eps))
    assert not compare(tile(attention, memory="512KiB"), Q, K, V).ok


@pytest.mark.slow
def test_a_product_at_full_precision_excuses_nothing(eps, monkeypatch):
    def fun(q, k, v):
        with jax.default_matmul_precision("highest"):
            exact = attention(q, k, v)
        return attention(q, k, v), exact, jnp.exp(q[:, :1] * k[:, 0] / 9).sum(1)

    with_fault(monkeypatch, lambda x: x * (1 + 4e-4))
    found = compare(tile(fun, memory="1MiB"), Q, K, V)
    assert [output.ok for output in found.outputs] == [True, False, False]
