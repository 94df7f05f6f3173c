"""Hijax primitives keep their derivative rules, and are tiled through."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
import pytest
from jax import lax
from jax.experimental import hijax

import jaxtile
from tests.support import KiB, assert_same, assert_tiled, normal, with_gradient

BUDGET = 256 * KiB
X, Y = normal((512, 4), (600, 4))
GRID = jnp.linspace(-40, 40, 8)
Primitive = getattr(hijax, "HiPrim", None) or hijax.VJPHiPrimitive


def batched(fun):
    return lambda x, y: jax.vmap(fun, (0, None))(jnp.stack([x, x / 2]), y)


JOBS = {"call": lambda fun: fun, "grad": with_gradient, "vmap": batched}


def rows(x, y):
    return jnp.tanh(x @ y.T).sum(1)


class Halving(Primitive):
    """tanh, with a derivative rule that its expansion does not have."""

    def __init__(self, aval):
        self.in_avals, self.out_aval, self.params = (aval,), aval, {}
        super().__init__()

    def expand(self, x):
        return jnp.tanh(x)

    def vjp_fwd(self, _, x):
        return self(x), x

    def vjp_bwd_retval(self, x, cotangent):
        return (cotangent * jnp.cos(x) / 2,)

    def lin(self, _, x):
        return self(x), x

    def linearized(self, x, tangent):
        return tangent * jnp.cos(x) / 2

    def batch(self, _, args, dims):
        return halving(*args), dims[0]


def halving(x):
    return Halving(jax.typeof(x))(x)


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(
    "fun",
    [lambda x, y: jnp.interp(rows(x, y), GRID, GRID**2), lambda x, y: halving(x @ y.T).sum(1)],
    ids=["after", "within"],
)
@pytest.mark.slow
def test_a_primitive(fun, job):
    assert_tiled(JOBS[job](jaxtile.tile(fun, memory=BUDGET)), JOBS[job](fun), (X, Y), BUDGET)


class Reverse(Halving):
    lin = Primitive.lin


class Forward(Halving):
    lin, vjp_fwd = Primitive.lin, Primitive.vjp_fwd

    def jvp(self, primals, tangents):
        return self(*primals), tangents[0] * jnp.cos(*primals) / 2


def with_tangent(fun):
    return lambda x, y: jax.jvp(lambda x: fun(x, y), [x], [x * x], has_aux=True)


@pytest.mark.parametrize(("kind", "job"), [(Reverse, with_gradient), (Forward, with_tangent)])
def test_a_primitive_with_a_rule_for_one_mode(kind, job):
    def fun(x, y):
        s = x @ y.T
        return kind(jax.typeof(s))(s).sum(1), s.argmax(1)

    assert_tiled(job(jaxtile.tile(fun, memory=BUDGET)), job(fun), (X, Y), BUDGET)


def test_the_ir_and_the_report_see_through_a_primitive():
    def fun(x, y):
        return halving(x @ y.T).sum(1)

    assert "tanh#0" in str(jaxtile.make_ir(fun)(X, Y))
    assert jaxtile.explain(jaxtile.tile(fun, memory=BUDGET), X, Y).schedule


def scanned(x, y):
    def step(carry, scale):
        return carry + rows(x * scale, y), carry

    return lax.scan(step, x[:, 0], jnp.arange(1.0, 4))


def with_jvp_rule(x, y):
    squash = jax.custom_jvp(lambda s: jnp.tanh(s))
    squash.defjvp(lambda s, t: (squash(*s), t[0] * jnp.cos(*s)))
    return squash(x @ y.T).sum(1)


def with_vjp_rule(x, y):
    clipped = jax.custom_vjp(lambda s: s)
    clipped.defvjp(lambda s: (s, None), lambda _, g: (jnp.clip(g, -0.5, 0.5),))
    return jnp.tanh(clipped(x @ y.T)).sum()


FLAGS = {
    "jax_remat3": lambda x, y: jax.checkpoint(rows)(x, y),
    "jax_scan3": scanned,
    "jax_custom_jvp3": with_jvp_rule,
    "jax_custom_vjp3": with_vjp_rule,
}


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("flag", [flag for flag in FLAGS if flag in jax.config.values])
@pytest.mark.slow
def test_under_a_flag(flag, job):
    fun, job = FLAGS[flag], JOBS[job]
    if fun is with_vjp_rule and job is with_gradient:  # a cotangent that the rule would clip
        job = lambda f: jax.grad(lambda x, y: 3 * f(x, y))
    want, before = jax.jit(job(fun))(X, Y), jax.config.values[flag]
    jax.config.update(flag, True)
    try:
        compiled = jax.jit(job(jaxtile.tile(fun, memory=BUDGET))).lower(X, Y).compile()
        assert jax.config.values[flag]
    finally:
        jax.config.update(flag, before)
    assert compiled.memory_analysis().temp_size_in_bytes <= BUDGET < 4 * len(X) * len(Y)
    assert_same(compiled(X, Y), want)


@dataclass(frozen=True)
class Scaled:
    values: jax.Array
    scale: jax.Array


@dataclass(frozen=True)
class ScaledType(hijax.HiType):
    shape: tuple

    def lo_ty(self):
        return [hijax.ShapedArray(shape, jnp.dtype("float32")) for shape in (self.shape, ())]

    def lower_val(self, value):
        return [value.values, value.scale]

    def raise_val(self, *parts):
        return Scaled(*parts)

    def to_tangent_aval(self):
        return hijax.ShapedArray(self.shape, jax.dtypes.float0)


hijax.register_hitype(Scaled, lambda value: ScaledType(value.values.shape))


class Unscale(Primitive):
    skip_linearization_on_zero_tangents = True

    def __init__(self, aval):
        self.in_avals, self.out_aval, self.params = (aval,), aval.lo_ty()[0], {}
        super().__init__()

    def expand(self, value):
        return value.values * value.scale


class Scale(Primitive):
    skip_linearization_on_zero_tangents = True

    def __init__(self, aval):
        self.in_avals, self.out_aval, self.params = (aval,), ScaledType(aval.shape), {}
        super().__init__()

    def expand(self, x):
        return Scaled(x / abs(x).max(), abs(x).max())


@pytest.mark.parametrize("job", ["call", "grad"])
def test_a_result_of_a_hijax_type(job):
    def fun(x, y):
        return rows(x, y), Scale(jax.typeof(y))(lax.stop_gradient(y))

    def unscaled(fun):
        def outer(x, y):
            sums, scaled = fun(x, y)
            return sums, Unscale(jax.typeof(scaled))(scaled)

        return JOBS[job](outer)

    assert_tiled(unscaled(jaxtile.tile(fun, memory=BUDGET)), unscaled(fun), (X, Y), BUDGET)


def test_an_argument_of_a_hijax_type():
    def fun(x, y):
        return rows(x, Unscale(jax.typeof(y))(y))

    scaled = Scaled(Y, jnp.float32(2))

    def of_parts(fun):
        return lambda x: fun(x, scaled)

    assert_tiled(of_parts(jaxtile.tile(fun, memory=BUDGET)), of_parts(fun), (X,), BUDGET)
    assert_same(jaxtile.tile(fun)(X, scaled), rows(X, 2 * Y))
