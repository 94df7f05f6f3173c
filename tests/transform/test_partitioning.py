"""The program of one device gives the values of the whole, however its operands are sharded."""

import itertools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.sharding import AxisType
from jax.sharding import PartitionSpec as P

from jaxtile.compat import open_jaxpr
from jaxtile.errors import Declined
from jaxtile.frontend.jaxprs.program import Inlining, equations, run_untiled
from jaxtile.frontend.partitioning import partitioned

pytestmark = pytest.mark.skipif(len(jax.devices()) < 4, reason="needs four devices")

X, Y = np.random.default_rng(0).normal(size=(2, 8, 8)).astype(np.float32)
ROOM = np.zeros(4096, np.float32)  # an argument beside which gathering either is negligible
SPECS = [P(), P("a"), P(None, "b"), P("a", "b"), P("b", "a"), P(("a", "b")), P(None, ("b", "a"))]


def partition_of(fun, specs, *args, scatters_sums=True):
    mesh = jax.make_mesh((2, 2), ("a", "b"), (AxisType.Auto,) * 2, devices=jax.devices()[:4])
    jaxpr = open_jaxpr(jax.make_jaxpr(fun)(*args))[0]
    return mesh, partitioned(jaxpr, mesh.abstract_mesh, specs, Inlining("cpu"), scatters_sums)


def places(y, spread=3):
    return (y * spread + 4).astype(int)  # some are out of bounds, at both ends


def looked_up(x, y):
    rows = places(y)
    modes = [x.at[rows].get(mode=mode, wrap_negative_indices=False) for mode in ("clip", "fill")]
    return *modes, jnp.take_along_axis(x, rows, 1), x[rows % 8, rows.T % 8]


def scattered(x, y):
    at = x.at[places(y[0])]
    unique = x.at[jnp.argsort(y[:, 0])].set(y)
    return at.add(y), at.add(y, mode="clip"), at.max(y), at.multiply(y), unique


def extremes(x, y):
    ties, broken = jnp.round(x), jnp.where(y > 1.5, jnp.nan, x)
    searches = [
        search(v, n) for search in (jnp.argmax, jnp.argmin) for v, n in [(ties, 0), (broken, 1)]
    ]
    return (
        *searches,
        x.max(0),
        x.min(),
        (y > 1).any(1),
        (y > -1).all(0),
        x.prod(0),
        ties.astype(int).sum(),
    )


def logical(x, y):
    bits = places(y) % 16
    return (
        (x > 1) @ (y > 0),
        lax.reduce_or(bits, (0,)),
        lax.reduce_and(bits | 5, (1,)),
        (x > 0)[bits % 8],
    )


def moved(x, y):
    joined = jnp.concatenate([x, y], 1).reshape(4, 2, 16)[:, ::-1].reshape(8, 2, 8)
    updated = lax.dynamic_update_slice(
        x, lax.dynamic_slice(y, (places(x)[0, 0], 3), (2, 8)), (1, 0)
    )
    padded = jnp.pad(x, ((0, 0), (1, 0)))[:, :-1]
    return joined, updated, padded, *jnp.split(jnp.stack([x, y.T], 1), 2, 2), jnp.tile(x, (1, 2))


def along_rows(x, y):
    return (
        jnp.sort(x),
        jnp.cumsum(y, 0),
        *lax.top_k(jnp.round(x), 3),
        jnp.fft.rfft(y),
        jnp.tril(x) + jnp.arange(8.0),
    )


def convolved(x, y):
    image = lax.conv(x.reshape(2, 4, 8), y.reshape(4, 4, 4), (1,), "SAME")
    return lax.reduce_window(image, -np.inf, lax.max, (1, 1, 2), (1, 1, 2), "VALID")


def scanned(x, y):
    def step(h, row):
        return jnp.tanh(h @ y / 3 + row), h.sum(0)

    return lax.scan(step, jnp.zeros_like(x), x[:, :, None] * y, reverse=True)


def branched(x, y):
    grown = lax.while_loop(lambda h: jnp.abs(h).sum() < 500, lambda h: h @ y + x, x)
    return lax.cond(x.sum() > y.sum(), lambda: grown.T @ y, lambda: y) / 100


def drawn(x, y):
    keys = jax.vmap(jax.random.fold_in, (None, 0))(jax.random.key(0), places(y[:, 0]))
    return x + jax.vmap(lambda key: jax.random.normal(key, (8,)))(keys)


def solved(x, y):
    stack = x[:, :, None] * y[:, None]
    matrices = stack @ stack.mT / 50 + jnp.eye(8)
    pivots = lax.linalg.lu_pivots_to_permutation(places(y) % 8, 8)
    return jnp.linalg.cholesky(matrices), jnp.linalg.qr(matrices, "raw"), pivots


def regrouped(x, y):
    """The first axis of the result is too short to stay spread."""
    return (x @ y).reshape(1, 2, 32), (x.T @ y).reshape(2, 4, 8)[:, :3], (x @ y.T).reshape(2, 32)


def mapped_over_rows(x, y):
    stack = x[:, :, None] * y[:, None] / 20 + jnp.eye(8)
    picked = jax.vmap(lambda m, at: m[at, at[::-1]])(stack, places(y) % 8)
    added = jax.vmap(lambda row, at: row.at[at].add(1.0))(x, places(y))
    return picked, added, jax.vmap(jnp.diag)(stack)


def attended(x, y):
    return jax.nn.softmax(x @ y.T) @ y


def gradient(fun):
    def total(x, y):
        return sum(jnp.sin(jnp.nan_to_num(z)).sum() for z in jax.tree.leaves(fun(x, y)))

    total.__name__ = f"gradient_{fun.__name__}"
    return jax.grad(total, (0, 1))


FORWARD = [scattered, extremes, logical, along_rows, branched, drawn, solved, regrouped]
BOTH = [looked_up, moved, convolved, scanned, mapped_over_rows, attended]
PAIRS = list(itertools.product(SPECS, SPECS))


@pytest.mark.parametrize("fun", [*FORWARD, *BOTH, *map(gradient, BOTH)], ids=lambda f: f.__name__)
@pytest.mark.parametrize(
    "pairs", [PAIRS[26:27], pytest.param(PAIRS[8::10], marks=pytest.mark.slow)], ids=["one", "many"]
)
def test_values(fun, pairs):
    def flat(x, y, room):
        return jax.tree.leaves((fun(x, y), room + 1))

    want = jax.jit(flat)(X, Y, ROOM)
    for specs in pairs:
        mesh, found = partition_of(flat, [*specs, P(("a", "b"))], X, Y, ROOM)
        *_, own = found.variants()
        run = jax.jit(lambda *xs: own.on_each_device(lambda *s: run_untiled(own.jaxpr, *s), *xs))  # noqa: B023
        with jax.set_mesh(mesh):
            for got, wanted in zip(run(X, Y, ROOM), want, strict=True):
                assert got.dtype == wanted.dtype
                np.testing.assert_allclose(got, wanted, atol=2e-5, rtol=2e-5, err_msg=str(specs))
        assert [var.aval.size for var in own.jaxpr.invars[-3:-1]] != [64, 64]


def collectives(partition):
    names = (eqn.primitive.name for eqn in equations(partition.jaxpr))
    return sorted(name for name in names if name.startswith(("all_", "psum", "pmax", "reduce_sc")))


def layer(x, up, bias, down):
    return jnp.tanh(x @ up + bias) @ down


def shapes(*all_dims):
    return [jax.ShapeDtypeStruct(dims, "float32") for dims in all_dims]


LAYER = shapes((256, 16), (16, 64), (64,), (64, 16))


@pytest.mark.parametrize(
    ("specs", "wanted"),
    [
        ([P("a"), P(), P(), P()], []),
        ([P("a")] * 4, ["all_gather"] * 3),
        ([P(), P(None, "b"), P("b"), P("b")], ["psum"]),
        ([P("a"), P("a", "b"), P("b"), P("b", "a")], ["all_gather", "all_gather", "psum"]),
    ],
    ids=["data", "fully sharded", "tensor", "both"],
)
def test_the_usual_layouts_take_the_usual_collectives(specs, wanted):
    assert collectives(partition_of(layer, specs, *LAYER)[1]) == wanted


def test_a_weight_is_gathered_once_for_both_passes_unless_asked_otherwise():
    grad = jax.grad(lambda *args: jnp.sin(layer(*args)).sum(), (0, 1, 3))
    once, again = partition_of(grad, [P("a")] * 4, *LAYER)[1].variants()
    assert collectives(once).count("all_gather") == 3
    assert collectives(again).count("all_gather") == 5


@pytest.mark.parametrize("table", [P("a"), P(None, "a")], ids=["rows", "columns"])
def test_a_batch_stays_spread_after_a_look_up_in_a_large_sharded_table(table):
    args = *shapes((4096, 16)), jax.ShapeDtypeStruct((64,), "int32")
    _, found = partition_of(lambda rows, at: jnp.sin(rows[at]), [table, P("a")], *args)
    assert [var.aval.shape for var in found.jaxpr.outvars] == [(32, 16)]
    assert max(var.aval.size for eqn in found.jaxpr.eqns for var in eqn.outvars) <= 64 * 16


def test_scores_are_never_summed_between_devices():
    _, found = partition_of(attended, [P(None, "a")] * 2, *shapes((256, 4), (256, 4)))
    sent = (eqn for eqn in equations(found.jaxpr) if eqn.primitive.name in collectives(found))
    assert max(var.aval.size for eqn in sent for var in eqn.outvars) <= 256 * 4
    assert max(v.aval.size for eqn in found.jaxpr.eqns for v in eqn.outvars) == 256 * 128


def test_the_work_is_spread_even_if_no_sharding_is_known():
    _, found = partition_of(attended, [None, P()], *shapes((256, 4), (64, 4)))
    assert found.in_specs == [P(("a", "b"), None), P(None, None)]


@pytest.mark.parametrize(
    ("fun", "reason"),
    [
        (lambda x: jnp.outer(*[x[1:]] * 2).sum(), "slice needs a sharded axis whole"),
        (lambda x: jax.pure_callback(np.sin, x, x), "pure_callback"),
        (lambda x: jax.debug.print("{}", x[0]) or x, "has effects"),
    ],
)
def test_what_is_left_to_xla(fun, reason):
    with pytest.raises(Declined, match=reason):
        partition_of(fun, [P("a")], *shapes((256,)))
