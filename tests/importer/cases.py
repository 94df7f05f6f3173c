"""The table of primitives. A key is a primitive's name, and then what is special about the row."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.extend.random import threefry2x32_p
from jax.sharding import PartitionSpec as P

from tests.importer.rows import (
    awkward,
    bits,
    conv,
    fractions,
    gather,
    gradient_row,
    ints,
    mesh,
    pool,
    positive_definite,
    ragged,
    reals,
    row,
    scatter,
    tangent_of,
)

X, Y, UNIT = reals(5, 7), reals(5, 7, seed=1), fractions(5, 7)
N, SHIFTS, Z = ints(-99, 99, 5, 7), ints(0, 9, 5, 7), X + 1j * Y
TIES, CUBE, SQUARES = awkward(5, 7), reals(3, 5, 7), positive_definite(5, 4)
WORDS, KEY = N.astype(np.uint32), np.array([7, 2**32 - 5], np.uint32)
HALF = X.astype(jnp.bfloat16)
PLACES = ints(-3, 8, 7, 1)  # some out of range, and some repeated
IMAGE, LINE = reals(2, 3, 7, 5), reals(1, 4, 11)
EXPERTS, SIZES = reals(3, 7, 4), np.array([1, 0, 3], np.int32)  # a row is left over
NO_BATCH = (), ()

_OF_A_FRACTION = """
    abs acos acospi asin asinh asinpi atan atanh atanpi bessel_i0e bessel_i1e cbrt ceil cos cosh
    cospi digamma erf erf_inv erfc exp exp2 exp2m1 expm1 floor lgamma log log1p log2 log2p1
    logistic neg one_minus_square round rsqrt sign sin sinh sinpi sqrt square tan tanh tanpi
"""


def named(names, *args):
    """A row for each function of `lax` that has the name of its primitive."""
    return {name: row(getattr(lax, name, None), *args) for name in names.split()}


CASES = {
    # Elementwise
    **named(_OF_A_FRACTION, UNIT[0]),
    **named("add atan2 atan2pi complex div mul nextafter pow", UNIT, fractions(1, 7)),
    **named("igamma igamma_grad_a igammac", UNIT[0], UNIT[1]),
    **named("eq ge gt le lt max min ne rem sub", TIES, TIES[:, :1]),
    **named("shift_left shift_right_arithmetic shift_right_logical mulhi", N, SHIFTS),
    **named("clz population_count", N),
    **named("conj imag real", Z),
    **named("clamp fma fmuladd", X, Y, UNIT),
    **named("is_finite", TIES),
    **named("acosh", UNIT + 1),
    **named("zeta", UNIT[0] + 2, UNIT[1]),
    **named("polygamma", np.float32(2), UNIT[0]),
    "abs complex": row(lax.abs, Z),
    "add weak scalar": row(lambda x: x + 1.5, HALF),
    "add_any": row(jax.grad(lambda x: (jnp.sin(x) * x).sum()), X),
    "and": row(lax.bitwise_and, N, SHIFTS),
    "or": row(lax.bitwise_or, X > 0, Y > 0),
    "xor": row(lax.bitwise_xor, N, SHIFTS),
    "not": row(lax.bitwise_not, N),
    "div integers": row(lax.div, N, SHIFTS + 1),
    "mul float64": row(lax.mul, X.astype(np.float64), Y.astype(np.float64), x64=True),
    "eq_to": row(lax.eq_to_p.bind, TIES, -TIES),
    "le_to": row(lax.le_to_p.bind, TIES, -TIES),
    "lt_to": row(lax.lt_to_p.bind, TIES, -TIES),
    "integer_pow": row(lambda x: x**-3, X),
    "pow integer exponents": row(lax.pow, UNIT, SHIFTS),
    "polynomial": row(lambda x, y: lax.polynomial(x, [1.0, y, 3.0]), X, Y),
    "round to even": row(jnp.round, N / np.float32(2)),
    "reduce_precision": row(lambda x: lax.reduce_precision(x, 5, 3), X),
    "regularized_incomplete_beta": row(lax.betainc, *UNIT[:3]),
    "select_n": row(lax.select, X > 0, X, Y),
    "select_n three cases": row(lax.select_n, SHIFTS % 3, X, Y, UNIT),
    "select_n scalar choice": row(lax.select, np.True_, X, Y),
    "threefry2x32": row(threefry2x32_p.bind, WORDS, WORDS + 1, WORDS * 3, WORDS * 5),
    "convert_element_type": row(lambda x: (9 * x).astype(np.int8), X),
    "convert_element_type to bool": row(lambda z: lax.convert_element_type(z, bool), TIES),
    "bitcast_convert_type": row(lambda x: lax.bitcast_convert_type(x, np.int32), TIES),
    "stop_gradient": row(lax.stop_gradient, X),
    "copy": row(lax.copy_p.bind, X),
    "device_put": row(jax.device_put, X),
    "iota": row(lambda: [lax.broadcasted_iota(np.float32, (5, 1, 7), n) for n in range(3)]),
    "empty": row(lambda: lax.empty((5, 7), np.int32) * 0),
    # Random bits
    **{f"random_bits {n}": row(bits(f"uint{n}", 5, 1, 7), KEY) for n in (8, 16, 32)},
    "random_bits 64": row(bits("uint64", 5, 7), KEY, x64=True),
    "random_bits batched keys": row(jax.vmap(bits("uint32", 7)), WORDS[:, :2]),
    "random_bits one for each key": row(jax.vmap(bits("uint32")), WORDS[:, :2]),
    "random_bits one key in a batch": row(jax.vmap(bits("uint32", 7)), WORDS[:1, :2]),
    # Shapes
    "broadcast_in_dim": row(lambda x: lax.broadcast_in_dim(x, (5, 3, 7), (0, 2)), X[:, :1]),
    "transpose": row(lambda x: x.transpose(2, 0, 1), CUBE),
    "squeeze": row(jnp.squeeze, reals(1, 5, 1, 7)),
    "reshape merging": row(lambda x: jnp.sin(x).reshape(15, 7), CUBE),
    "reshape splitting": row(lambda x: jnp.sin(x).reshape(5, 1, 7), reals(35)),
    "reshape not nested": row(lambda x: jnp.sin(x).reshape(4, 6), reals(6, 4)),
    "reshape partly nested": row(lambda x: jnp.sin(x).reshape(3, 7, 5), CUBE),
    "reshape transposing": row(lambda x: lax.reshape(jnp.sin(x), (35,), (1, 0)), X),
    "reshape of a broadcast": row(lambda x: jnp.broadcast_to(x, (5, 7)).reshape(7, 5), X[0]),
    "reshape two ways": row(lambda x, y: x.reshape(24) + y.reshape(24), reals(6, 4), reals(4, 6)),
    "tile": row(lambda x: lax.tile(jnp.sin(x), (2, 3)), X),
    "rev": row(lambda x: lax.rev(jnp.sin(x), (0, 2)), CUBE),
    "rev of a merged axis": row(lambda x: jnp.sin(x).reshape(35)[::-1], X),
    "slice": row(lambda x: lax.slice(jnp.sin(x), (1, 4, 0), (3, 5, 7), (1, 1, 3)), CUBE),
    "slice of a merged axis": row(lambda x: jnp.sin(x).reshape(35)[3:32], X),
    "slice of a broadcast": row(lambda x: jnp.broadcast_to(x, (5, 7))[1:4, 2:], X[0]),
    "split": row(lambda x: lax.split(jnp.sin(x), (3, 1, 0, 3), 1), X),
    "unstack": row(lambda x: lax.unstack(jnp.sin(x), 0), CUBE),
    "stack": row(lambda x, y: lax.stack([jnp.sin(x), y, x], 1), X, Y),
    "concatenate": row(lambda x, y: lax.concatenate([jnp.sin(x), y[:, :1], y], 1), X, Y),
    "concatenate with nothing": row(lambda x: lax.concatenate([x, x[:0], jnp.sin(x)], 0), X),
    "dynamic_slice": row(lambda x, i: lax.dynamic_slice(-x, (i, i), (3, 5)), X, np.int32(1)),
    "dynamic_slice moved back": row(
        lambda x, i: lax.dynamic_slice(-x, (i, i), (1, 5)), X, np.uint32(2**32 - 1)
    ),
    "dynamic_update_slice": row(
        lambda x, y, i: lax.dynamic_update_slice(-x, y[:2, :4], (i, i)), X, Y, np.int8(9)
    ),
    "pad": row(lambda x: lax.pad(-x, 9.0, [(2, 1, 0), (0, 3, 0)]), X),
    "pad negative": row(lambda x: lax.pad(-x, 9.0, [(-2, 1, 0), (3, -1, 0)]), X),
    "pad interior": row(lambda x: lax.pad(-x, 9.0, [(1, 0, 2), (-1, -2, 1)]), X),
    "pad cropping all": row(lambda x: lax.pad(-x, 9.0, [(-6, 5, 0), (0, 0, 0)]), X),
    "pad of one element": row(lambda x, y: lax.pad(x[:1], y[0, 0], [(2, 2, 3), (0, 0, 0)]), X, Y),
    # Reductions
    "reduce_sum": row(lambda x: lax.reduce_sum(x, (0, 2)), CUBE),
    "reduce_sum bfloat16": row(lambda x: lax.reduce_sum(x, (1,)), HALF),
    "reduce_sum complex": row(lambda z: z.sum(0), Z),
    "reduce_sum wrapping": row(lambda n: lax.reduce_sum(n, (1,)), N.astype(np.int8)),
    "reduce_sum of a broadcast": row(lambda x: jnp.broadcast_to(x, (5, 7)).sum(0), X[0]),
    "reduce_sum of one": row(lambda x: x.sum(1), X[:, :1]),
    "reduce_prod": row(lambda x: x.prod(1), X),
    "reduce_max": row(lambda x: x.max(1), TIES),
    "reduce_min": row(lambda n: n.min(0), WORDS),
    "reduce_and": row(lambda n: lax.reduce_and(n, (1,)), N | 81),
    "reduce_or": row(lambda x: x.any(0), X > 1),
    "reduce_xor": row(lambda n: lax.reduce_xor(n, (0, 1)), N),
    "reduce": row(lambda x, start: lax.reduce(x, start, lax.max, (1,)), X, np.float32(1)),
    "argmax": row(lambda x: (x.argmax(0), x.argmax(1)), TIES),
    "argmax flattened": row(lambda x: jnp.round(x.T).argmax(), X),
    "argmax of the lowest": row(lambda x: x.argmax(1), np.full((5, 7), -np.inf, np.float32)),
    "argmax booleans": row(lambda x: x.argmax(1), X > 1),
    "argmin": row(lambda x: lax.argmin(x, 1, np.int8), TIES),
    "argmin x64": row(lambda n: n.argmin(1), SHIFTS.astype(np.int64) + 2**60, x64=True),
    "top_k": row(lambda x: lax.top_k(x, 3), TIES),
    "top_k one": row(lambda x: lax.top_k(x, 1), TIES),
    "top_k all": row(lambda x: lax.top_k(x, 5, axis=0), TIES),
    "top_k long rows": row(lambda x: lax.top_k(x, 2), awkward(3, 2003)),
    "top_k of the lowest": row(lambda n: lax.top_k(n, 4), (X > 1).astype(np.uint8)),
    "dot_general": row(jnp.matmul, X, Y.T),
    "dot_general batched": row(partial(jnp.einsum, "ibjk,kblj->bli"), *[reals(3, 3, 3, 3)] * 2),
    "dot_general outer": row(lambda x, y: x[:, :1] @ y[:1], X, Y),
    "dot_general of a broadcast": row(lambda x, y: jnp.broadcast_to(x, (3, 7)) @ y.T, X[0], Y),
    "dot_general precision": row(partial(jnp.matmul, precision="highest"), X, Y.T),
    "dot_general bfloat16": row(jnp.matmul, HALF, HALF.T),
    "dot_general widening": row(partial(lax.dot, preferred_element_type="float32"), HALF, HALF.T),
    "dot_general int8": row(
        partial(lax.dot, preferred_element_type="int32"), N.astype("int8"), N.T.astype("int8")
    ),
    "dot_general complex": row(jnp.matmul, Z, Z.T),
    # Gathers and scatters
    **{
        f"gather {mode}": row(gather((1,), (0,), (0,), (1, 7), mode=mode), X, PLACES)
        for mode in ("clip", "fill")
    },
    **{
        f"gather windows {mode}": row(gather((0, 2), (), (1,), (4, 3), mode=mode), X, PLACES)
        for mode in ("clip", "fill")
    },
    "gather in bounds": row(lambda x, i: x.at[i].get(mode="promise_in_bounds"), X, SHIFTS % 5),
    "gather two axes": row(lambda x, i: x[i, :, i - 2], CUBE, SHIFTS[0]),
    "gather batched": row(partial(jnp.take_along_axis, axis=1), X, SHIFTS[:, :3] - 1),
    "gather batched from a broadcast": row(
        lambda x, i: jnp.take_along_axis(jnp.broadcast_to(x, (5, 7)), i, 1), X[0], SHIFTS
    ),
    "gather integers": row(lambda n, i: n.at[i].get(mode="fill", fill_value=-7), N, SHIFTS[0]),
    "gather unsigned": row(gather((1,), (0,), (0,), (1, 7), mode="fill"), X, PLACES.astype("u4")),
    "gather narrow": row(
        gather((), (0,), (0,), (1,), mode="fill"), reals(301), PLACES.astype("u1")
    ),
    "gather 64-bit": row(
        gather((1,), (0,), (0,), (1, 7), mode="clip"), X, PLACES.astype("i8") ** 15, x64=True
    ),
    "gather from one row": row(gather((1,), (0,), (0,), (1, 7), mode="fill"), X[:1], PLACES % 3),
    "gather diagonal": row(lambda x: jnp.sin(x)[jnp.arange(5), jnp.arange(5)], X),
    **{
        f"scatter-{kind}": row(scatter(f"scatter_{kind}", (1,), (0,), (0,)), X, PLACES, reals(7, 7))
        for kind in ("add", "sub", "mul", "min", "max")
    },
    **{
        f"scatter-add windows {mode}": row(
            scatter("scatter_add", (1, 2), (), (1,), mode=mode), X, PLACES, reals(7, 5, 3)
        )
        for mode in ("clip", "drop")
    },
    "scatter-add batched": gradient_row(lambda x: jnp.take_along_axis(x, SHIFTS[:, :3], 1), X),
    "scatter-add one for each row": row(jax.vmap(lambda x, i: x.at[i].add(2)), X, SHIFTS[:, 0]),
    "scatter-add histogram": row(lambda i: jnp.zeros(7, int).at[i].add(1), SHIFTS),
    "scatter-add two axes": row(lambda x, i: x.at[i, i - 1].add(x), X, SHIFTS),
    "scatter-add into one row": row(lambda x, i, y: x.at[i % 2].add(y), X[:1], SHIFTS[:, 0], Y),
    "scatter-add unsigned": row(
        scatter("scatter_add", (1,), (0,), (0,)), X, PLACES.astype("u4"), reals(7, 7)
    ),
    "scatter-max booleans": row(lambda x, i: x.at[i].max(True), X > 1, SHIFTS[0, :3]),
    "scatter one number": row(lambda x, i: x.at[i].set(jnp.nan), X, SHIFTS[0, :3]),
    "scatter repeated": row(lambda x, i: jnp.tile(x, (1, 3)).at[:, i].set(x), X, SHIFTS[0] % 4),
    "scatter repeated windows": row(
        lambda x, i, y: scatter("scatter", (0, 2), (), (1,))(jnp.tile(x, (1, 4)), i, y),
        X,
        PLACES,
        reals(5, 7, 3),
    ),
    "scatter repeated elements": row(
        lambda x, i: jnp.tile(x, (2, 1)).at[i, i - 1].set(x, mode="clip"), X, SHIFTS
    ),
    "scatter unique": row(
        lambda x, i, y: x.at[i].set(y, unique_indices=True), X, np.array([4, 0, 9, 1, 2]), TIES
    ),
    # Whole axes
    "sort": row(lambda x: lax.sort(x, 0), TIES),
    "sort several operands": row(lambda *xs: lax.sort(xs, num_keys=2), SHIFTS % 2, TIES, X),
    "sort with an iota": row(lambda x: jnp.argsort(x, 1), np.round(CUBE)),
    **{
        name: row(partial(getattr(lax, name), axis=1, reverse=name == "cummax"), CUBE)
        for name in ("cumsum", "cumprod", "cummax", "cummin", "cumlogsumexp")
    },
    "cumsum of one": row(partial(lax.cumsum, axis=1), X[:, :1]),
    "sort of one": row(lambda x: lax.sort(x, 1), CUBE[:, :1]),
    "fft": row(jnp.fft.fft, Z),
    "fft real": row(lambda x: jnp.fft.irfft2(2 * jnp.fft.rfft2(x), (5, 7)), CUBE),
    "cholesky": row(lax.linalg.cholesky, SQUARES),
    "triangular_solve": row(partial(lax.linalg.triangular_solve, lower=True), SQUARES, -SQUARES),
    "triangular_solve one column": row(jnp.linalg.solve, SQUARES, reals(5, 4, 1)),
    "lu": row(lax.linalg.lu, reals(5, 4, 3)),
    "lu_pivots_to_permutation": row(
        lambda pivots: lax.linalg.lu_pivots_to_permutation(pivots, 9), SHIFTS
    ),
    "qr": row(lax.linalg.qr, reals(5, 4, 3)),
    "geqrf": row(partial(jnp.linalg.qr, mode="raw"), reals(5, 4, 3)),
    "householder_product": row(lax.linalg.householder_product, reals(5, 4, 3), X[:, :3]),
    "svd": row(partial(lax.linalg.svd, full_matrices=False), reals(5, 4, 3)),
    "eigh": row(lax.linalg.eigh, SQUARES),
    # Windows
    "conv_general_dilated": row(conv((1, 1), "SAME"), IMAGE, reals(2, 3, 3, 2)),
    **{
        f"conv_general_dilated {name}{suffix}": found
        for name, fun, kernel in [
            ("strided", conv((2,), [(2, -1)]), reals(3, 4, 3)),
            ("dilated", conv((1,), [(1, 3)], rhs_dilation=(3,)), reals(3, 4, 3)),
            ("transposed", conv((1,), [(2, 2)], lhs_dilation=(2,)), reals(1, 4, 3)),
            ("grouped", conv((1,), "SAME", feature_group_count=2), reals(6, 2, 3)),
            ("depthwise", conv((2,), "VALID", feature_group_count=4), reals(4, 1, 3)),
        ]
        for suffix, found in [
            ("", row(fun, LINE, kernel)),
            (" image gradient", gradient_row(partial(fun, kernel=kernel), LINE)),
            (" kernel gradient", gradient_row(partial(fun, LINE), kernel)),
        ]
    },
    "conv_general_dilated channels last": row(
        conv((1,), "SAME", dimension_numbers=("NWC", "WIO", "NWC")), CUBE, reals(2, 7, 3)
    ),
    "conv_general_dilated one tap": row(conv((2,), "VALID"), LINE, reals(3, 4, 1)),
    "conv_general_dilated integers": row(conv((1,), "SAME"), N[None], SHIFTS[None, :, :3]),
    "reduce_window_sum": row(pool(lax.add, 0.0, (3, 2), (1, 2), "SAME"), X),
    "reduce_window_sum dilated": row(
        pool(lax.add, 0.0, (2, 3), (1, 1), "VALID", (2, 1), (1, 2)), X
    ),
    "reduce_window_sum of one": row(pool(lax.add, 0.0, (1, 1), (2, 1), "VALID"), X),
    "reduce_window_max": row(pool(lax.max, -np.inf, (2, 3), (2, 2), "SAME"), np.round(X)),
    "reduce_window_min": row(pool(lax.min, np.inf, (1, 3), (1, 1), [(0, 0), (2, -1)]), X),
    "select_and_gather_add": row(
        tangent_of(pool(lax.max, -np.inf, (2, 3), (1, 2), "SAME")), np.round(X), Y
    ),
    "select_and_scatter_add": gradient_row(
        pool(lax.max, -np.inf, (2, 2), (1, 2), "SAME"), np.round(X)
    ),
    "select_and_scatter_add minimum": gradient_row(
        pool(lax.min, np.inf, (1, 2), (1, 2), "VALID"), X
    ),
    # Ragged products
    "ragged_dot_general": row(lax.ragged_dot, X, EXPERTS, SIZES),
    "ragged_dot_general gradients": row(
        jax.grad(lambda *xs: jnp.sin(lax.ragged_dot(*xs, SIZES)).sum(), (0, 1)), X, EXPERTS
    ),
    "ragged_dot_general too many rows": row(lax.ragged_dot, X, EXPERTS, SIZES + 2),
    "ragged_dot_general one group": row(lax.ragged_dot, X, EXPERTS[:1], SIZES[2:]),
    "ragged_dot_general bfloat16": row(lax.ragged_dot, HALF, EXPERTS.astype(HALF.dtype), SIZES),
    "ragged_dot_general NaNs": row(
        lax.ragged_dot, TIES[::-1], awkward(7, 3, 4).swapaxes(0, 1), SIZES
    ),
    "ragged_dot_general batched": row(
        jax.vmap(lax.ragged_dot), CUBE[:2], reals(2, 3, 7, 2), ints(0, 3, 2, 3)
    ),
    "ragged_dot_general summed with outer sizes": row(
        ragged(((0, 1), (0, 1)), NO_BATCH, 1, []), CUBE, reals(3, 5, 2), ints(0, 4, 3, 2)
    ),
    "ragged_dot_general along a batch": row(
        ragged(((1,), (1,)), ((0,), (0,)), 0, []), X, Y, SIZES + 1
    ),
    # Approximate selections
    "approx_top_k": row(lambda x: lax.approx_max_k(x, 3), TIES),
    "approx_top_k least": row(lambda x: lax.approx_min_k(x, 2, 0), TIES),
    "approx_top_k not aggregated": row(
        lambda x: lax.approx_max_k(x, 2, aggregate_to_topk=False), reals(3, 300)
    ),
    # Calls
    "custom_vmap_call": row(jax.custom_batching.sequential_vmap(lambda x: x @ x.T), X),
    "composite": row(lax.composite(lambda x: x @ x.T, "my.gram"), X),
    "linear_call": row(
        partial(jax.custom_derivatives.linear_call, jnp.dot, lambda r, t: r.T @ t), X, Y.T
    ),
    # Regions
    "scan": row(lambda x: lax.scan(lambda c, r: (c + r, (c * r).sum()), x[0], x), X),
    "scan reversed": row(
        lambda x: lax.scan(lambda c, r: (c * r, c), x[0], x, reverse=True, unroll=2), X
    ),
    "scan of one step": row(lambda x: lax.scan(lambda c, r: (c + r, c), x[0], x[:1]), X),
    "while": row(lambda x: lax.while_loop(lambda c: c.sum() < 99, lambda c: c + x, x), UNIT),
    "while with lanes": row(
        jax.vmap(lambda x: lax.while_loop(lambda c: c.sum() < 99, lambda c: c + x, x)), UNIT
    ),
    "cond": row(lambda n, x: lax.switch(n, [jnp.sin, jnp.cos, jnp.exp], x), np.int32(7), X),
    "shard_map": row(
        jax.shard_map(lambda x: x - x.sum(0), mesh=mesh(), in_specs=P("i"), out_specs=P("i")), X
    ),
    "pvary": row(
        jax.shard_map(
            lambda x: lax.pcast(-x, "i", to="varying"), mesh=mesh(), in_specs=P(), out_specs=P("i")
        ),
        X,
    ),
    "sharding_constraint": row(
        lambda x: lax.with_sharding_constraint(jnp.outer(x, x), jax.NamedSharding(mesh(), P("i"))),
        reals(11),
    ),
    "reshard": row(
        lambda x: jax.reshard(jnp.outer(x, x), jax.NamedSharding(mesh("Explicit"), P("i"))),
        reals(11),
    ),
}
