"""A sum with a one-hot factor gives what the dense one does, infinities and NaNs included."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile.schedule import Sparse

N, K, D = 50, 13, 5

SPELLINGS = {
    "one_hot": lambda i: jax.nn.one_hot(i, K),
    "compared": lambda i: (i[:, None] == jnp.arange(K)).astype(float),
    "transposed": lambda i: jax.nn.one_hot(i, K, axis=0).T,
    "where": lambda i: jnp.where(i[:, None] == jnp.arange(K), 1.0, 0.0),
    "bytes": lambda i: jax.nn.one_hot(i.astype(jnp.uint8), K, dtype=jnp.int8).astype(float),
    "unsigned": lambda i: jax.nn.one_hot(i.astype(jnp.uint32), K),
    "eye": lambda i: jnp.eye(K)[i],
    "set": lambda i: jnp.zeros((N, K)).at[jnp.arange(N), i].set(1.0),
    "add": lambda i: jnp.zeros((N, K)).at[jnp.arange(N), i].add(1.0),
}

# Of a one-hot [N, K], rows [N, D], a table [K, D] and scores [N, K].
USES = {
    "embedding": ("dot_general", lambda hot, rows, table, scores: hot @ table),
    "sums of classes": ("dot_general", lambda hot, rows, table, scores: hot.T @ rows),
    "on the right": ("dot_general", lambda hot, rows, table, scores: rows.T @ hot),
    "counts": ("reduce_sum", lambda hot, rows, table, scores: hot.sum(0)),
    "label loss": ("reduce_sum", lambda hot, rows, table, scores: (-hot * scores).sum(1)),
    "einsum": ("dot_general", lambda hot, rows, table, scores: jnp.einsum("nk,nk->n", hot, scores)),
    "total": ("reduce_sum", lambda hot, rows, table, scores: (scores * hot).sum()),
    "by class": ("reduce_sum", lambda hot, rows, table, scores: (scores * hot).sum(0)),
    "gated": ("dot_general", lambda hot, rows, table, scores: (hot * rows[:, :1]) @ table),
    "weighted": ("dot_general", lambda hot, rows, table, scores: (hot * scores).T @ rows),
}


def arrays(spoilt, *shapes):
    """Few enough bad elements that most results stay finite, some of them at a hot place."""
    rng = np.random.default_rng(spoilt)
    index = rng.integers(-2, K + 2, N).astype(np.int32)
    index[:3] = 4, 4, 7
    found = [rng.integers(-9, 9, shape).astype(np.float32) for shape in shapes]
    if spoilt:
        bad = [np.inf, -np.inf, np.nan][spoilt % 3]
        for x in found[spoilt % len(found) :][:1]:
            x[(0, 4) if x.shape[1] == K else (4, 0)] = bad
            x[2, 3] = -bad if spoilt > 3 else 1
    return index, *found


def assert_same(fun, op, *args):
    tiled = jaxtile.tile(fun, schedule=[Sparse(op)])
    after = str(jaxtile.explain(tiled, *args).after)
    assert f'loc("{op}#0/' in after
    np.testing.assert_array_equal(tiled(*args), jax.jit(fun)(*args))
    return after


@pytest.mark.parametrize("use", USES)
def test_each_use(use):
    op, consume = USES[use]

    def fun(index, *rest):
        return consume(jax.nn.one_hot(index, K), *rest)

    clean, *spoilt = (arrays(n, (N, D), (K, D), (N, K)) for n in range(7))
    assert_same(fun, op, *clean)
    tiled = jaxtile.tile(fun, schedule=[Sparse(op)])
    for args in spoilt:
        np.testing.assert_array_equal(tiled(*args), jax.jit(fun)(*args))


@pytest.mark.parametrize("use", ["embedding", "sums of classes"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling(spelling, use):
    op, fun = USES[use]
    args = arrays(0, (N, D), (K, D), (N, K))
    assert_same(lambda i, *rest: fun(SPELLINGS[spelling](i), *rest), op, *args)


@pytest.mark.parametrize("spoilt", range(4))
@pytest.mark.parametrize("axis", [0, 1])
def test_a_selection_hides_what_it_does_not_pick(axis, spoilt):
    def picked(i, scores):
        return jnp.where(i[:, None] == jnp.arange(K), scores, 0).sum(axis)

    assert_same(picked, "reduce_sum", *arrays(spoilt, (N, K)))


@pytest.mark.parametrize("spoilt", range(4))
@pytest.mark.parametrize("formula", ["tec,td->ecd", "tec,ecd->td"])
@pytest.mark.parametrize("slot_for_each_expert", [False, True])
def test_experts(slot_for_each_expert, formula, spoilt):
    def routed(expert, gate, rows):
        chosen = jax.nn.one_hot(expert, K)
        slot = jnp.cumsum(chosen, 0).astype(int) - 1
        slot = slot if slot_for_each_expert else (jnp.arange(N) % 7)[:, None]
        route = (chosen * gate[:, :1])[..., None] * jax.nn.one_hot(slot, 6)
        given = rows if formula.endswith("ecd") else jnp.resize(rows, (K, 6, D))
        return jnp.einsum(formula, route, given)

    after = assert_same(routed, "dot_general", *arrays(spoilt, (N, D), (N, D)))
    assert f"{N}x{K}x{D}" not in after  # as it would be, were only the slots taken for one-hot


@pytest.mark.parametrize(
    "matrix",
    [
        lambda i: (i[:, None] <= jnp.arange(K)).astype(float),
        lambda i: (i[:, None] == jnp.arange(K) // 2).astype(float),
        lambda i: jax.nn.one_hot(i, K) + 0.5,
        lambda i: jnp.where(i[:, None] == jnp.arange(K), 1.0, 2.0),
        lambda i: jnp.eye(K, k=1)[i],
        lambda i: jnp.take(jnp.eye(K), i, axis=0),  # which is NaN out of range
        lambda i: jnp.zeros((N, K)).at[jnp.arange(N) // 2, i].set(1.0),
    ],
)
def test_what_is_not_one_hot_is_declined(matrix):
    tiled = jaxtile.tile(lambda i, table: matrix(i) @ table, schedule=[Sparse("dot_general")])
    with pytest.raises(jaxtile.ScheduleError, match="no one-hot factor"):
        tiled(*arrays(0, (K, D)))


def test_a_count_that_wraps_is_not_one_hot():
    def embed(i, table):
        return (i[:, None] == jnp.arange(300).astype(jnp.uint8)).astype(float) @ table

    with pytest.raises(jaxtile.ScheduleError, match="no one-hot factor"):
        jaxtile.tile(embed, schedule=[Sparse("dot_general")])(np.uint8([1, 2]), np.ones((300, 2)))


def test_a_long_sum_into_one_class_stays_accurate():
    index, rows = np.zeros(2**20, np.int32), np.full((2**20, 1), 0.1, np.float32)
    sums = jaxtile.tile(lambda i, x: jax.nn.one_hot(i, 8).T @ x, schedule=[Sparse("dot_general")])
    np.testing.assert_allclose(sums(index, rows)[0], rows.sum(dtype=float), rtol=5e-5)


@pytest.mark.parametrize("memory", [None, "256KiB"])
@pytest.mark.parametrize(("classes", "is_sparse"), [(1024, True), (16, False)])
def test_the_planner_goes_by_the_number_of_classes(classes, is_sparse, memory):
    def centres(index, points):
        member = jax.nn.one_hot(index, classes)
        return member.T @ points / jnp.maximum(member.sum(0), 1)[:, None]

    rng, count = np.random.default_rng(0), 2**22 // classes
    args = rng.integers(0, classes, count, np.int32), rng.integers(-9, 9, (count, 8)).astype("f")
    tiled = jaxtile.tile(centres, memory=memory, strict=True)
    assert (Sparse("dot_general#0") in jaxtile.explain(tiled, *args).schedule) == is_sparse
    np.testing.assert_allclose(tiled(*args), centres(*args), rtol=1e-6)


def hot(i, dtype=float):
    return jax.nn.one_hot(i, 2048, dtype=dtype)


@pytest.mark.parametrize(
    "loss",
    [
        lambda i, s: ((i[:, None] == jnp.arange(2048)) & (i > 0)[:, None]) * s,
        lambda i, s: hot(i) * s * (s > -1),
        lambda i, s: hot(i, jnp.bfloat16) * s.astype(jnp.bfloat16),
        lambda i, s: hot(jnp.select([i < 2, i < 4, i < 6], [0, 1, 2], 3)) * s,
    ],
    ids=["padded", "masked again", "bfloat16", "labels from four cases"],
)
def test_masked_logits_give_nans_only_where_jit_has_them(loss):
    def total(i, scores):
        return loss(i, scores).sum(1).astype(float)

    args = np.arange(2048) % 9, jnp.ones((2048, 2048)).at[:, 3].set(-np.inf)
    tiled = jaxtile.tile(total)
    assert jaxtile.explain(tiled, *args).schedule
    np.testing.assert_array_equal(tiled(*args), jax.jit(total)(*args))
