"""Effects run once, and in order, however often a value is recomputed."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.experimental import io_callback

from tests.support import assert_same, loops
from tests.transform.programs import X, Y, called, check, gradient, rows, tile


def noisy(log):
    def note(label, value):
        jax.debug.callback(lambda _: log.append(label), value, ordered=True)

    def fun(x, y):
        note("first", x)
        out = rows(x, y) / len(y)
        note("second", out)
        note("third", 0)
        return out

    return fun


def scanned(fun):
    return lambda x, y: lax.scan(lambda x, _: (x + fun(x, y)[:, None], None), x, length=2)[0]


USES = {
    "call": called,
    "grad": gradient,
    "grad of a loss": lambda fun: jax.grad(lambda x, y: fun(x, y).sum()),
    "grad of grad": lambda fun: gradient(lambda x, y: gradient(fun)(x, y)[0]),
    "jvp": lambda fun: lambda x, y: jax.jvp(fun, (x, y), (x, y)),
    "vmap": lambda fun: lambda x, y: jax.vmap(fun, (0, None))(jnp.stack([x, -x]), y),
    "unused results": lambda fun: lambda x, y: fun(x, y)[:0],
}


def assert_same_effects(tiled, original):
    logs, results, counts = ([], []), [], []
    for make, log in zip((tiled, original), logs):
        lowered = jax.jit(make(noisy(log))).lower(X, Y)
        results.append(jax.block_until_ready(lowered.compile()(X, Y)))
        counts.append(loops(lowered))
    jax.effects_barrier()
    assert logs[0] == logs[1] != []
    assert counts[0] > counts[1]
    assert_same(*results)


@pytest.mark.parametrize("use", USES)
@pytest.mark.medium
def test_ordered_callbacks(use):
    assert_same_effects(lambda fun: USES[use](tile(fun)), USES[use])


@pytest.mark.parametrize("use", [called, gradient])
@pytest.mark.medium
def test_callbacks_in_a_scan(use):
    assert_same_effects(lambda fun: use(tile(scanned(fun))), lambda fun: use(scanned(fun)))


@pytest.mark.parametrize("callback", [jax.pure_callback, io_callback])
def test_a_callback_that_feeds_the_tiles_runs_once(callback):
    calls = []

    def fun(x, y):
        doubled = callback(lambda x: calls.append(x.shape) or 2 * np.asarray(x), jax.typeof(x), x)
        return rows(doubled, y)

    check(called, fun)
    assert calls == [X.shape] * 2  # the tiled function's, and the original's


@pytest.mark.medium
def test_the_second_derivative_of_a_softmax_beside_a_callback():
    def fun(x, y):
        jax.debug.callback(lambda _: None, x[0, 0])
        s = x @ y.T
        e = jnp.exp(s - lax.stop_gradient(s.max(1, keepdims=True)))
        return e / e.sum(1, keepdims=True) @ y

    def curvature(fun):
        slope = jax.grad(lambda x: jnp.sin(fun(x, Y)).sum())
        return jax.jit(jax.grad(lambda x: jnp.square(slope(x)).sum())).lower(X)

    lowered = curvature(tile(fun))
    assert loops(lowered)
    assert_same(lowered.compile()(X), curvature(fun).compile()(X))


def test_a_reference_as_an_argument():
    def accumulate(total, x, y):
        total[...] += rows(x, y)
        return rows(x * total[0] / 99, y)

    totals = [jax.new_ref(jnp.ones(len(X))) for _ in range(2)]
    assert loops(jax.jit(tile(accumulate)).lower(totals[0], X, Y))
    assert_same(tile(accumulate)(totals[0], X, Y), accumulate(totals[1], X, Y))
    assert_same(totals[0][...], totals[1][...])


def test_a_reference_in_a_closure():
    count = jax.new_ref(jnp.int32(0))

    @tile
    def counted(x, y):
        count[...] += 1
        return rows(x, y)

    assert loops(jax.jit(counted).lower(X, Y))
    for _ in range(2):
        assert_same(counted(X, Y), rows(X, Y))
    assert count[...] == 2


@pytest.mark.parametrize("use", [called, gradient])
def test_a_reference_of_its_own(use):
    def fun(x, y):
        scratch = jax.new_ref(x)
        scratch[0] = 2 * y[0]
        return rows(scratch[...], y) / len(y)

    check(use, fun)
