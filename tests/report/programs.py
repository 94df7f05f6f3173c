import jax
import jax.numpy as jnp
import numpy as np


def shape(*extents, dtype=jnp.float32):
    return jax.ShapeDtypeStruct(extents, dtype)


def normal(*extents, seed=0):
    return jnp.asarray(np.random.default_rng(seed).standard_normal(extents), jnp.float32)


def attention(q, k, v):
    scores = q @ k.T
    causal = jnp.tril(jnp.ones(scores.shape, bool))
    return jax.nn.softmax(jnp.where(causal, scores, -jnp.inf)) @ v


def row_sums(x, y):
    return jnp.tanh(x @ y.T).sum(1)


def loss(hidden, weights, targets):
    log_probs = jax.nn.log_softmax(hidden @ weights)
    return -jnp.take_along_axis(log_probs, targets[:, None], 1).mean()


def factor(x):
    return jnp.linalg.cholesky(jnp.exp(-(x @ x.T))).sum()


QKV = (shape(2048, 16),) * 3
XY = (shape(1000, 8), shape(600, 8))
LOSS = (shape(512, 16), shape(16, 4096), shape(512, dtype=jnp.int32))
