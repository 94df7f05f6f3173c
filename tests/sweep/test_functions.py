"""Each public function, after a tiled pairwise sum, leaves the values right and that sum tiled."""

import importlib
import os
import pkgutil

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from tests.support import assert_same, loops
from tests.sweep.table import CALLS, LEFT_OUT, SLOW

pytestmark = pytest.mark.slow

ROOTS = "numpy", "nn", "random", "scipy"
BATCH = 36
QUICKLY = {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
    "xla_cpu_parallel_codegen_split_count": 1,
}
# Whole numbers, so that the sum is exact, and each function is given the same bits tiled or not.
X, Y = np.random.default_rng(0).integers(0, 9, (2, 2048)).astype(np.float32)


def public_functions(name):
    module = importlib.import_module(f"jax.{name}")
    for key, value in vars(module).items():
        if not key.startswith("_") and callable(value) and not isinstance(value, type):
            yield f"{name}.{key}", value
    for inner in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if not inner.name.startswith("_"):
            yield from public_functions(f"{name}.{inner.name}")


def by_name(table):
    found, module = {}, None
    for entry, text in table.items():
        for word in text.split():
            if word.endswith(":"):
                module = word[:-1]
            else:
                found[f"{module}.{word}"] = entry
    return found


FUNCTIONS = {name: function for root in ROOTS for name, function in public_functions(root)}
CALL_OF = by_name(CALLS)
NAMES = sorted(CALL_OF.keys() & FUNCTIONS.keys())  # an older JAX lacks some
SLOW_NAMES = sorted(by_name({"slow": SLOW}).keys() & FUNCTIONS.keys())
QUICK_NAMES = [name for name in NAMES if name not in SLOW_NAMES]
ON_REQUEST = pytest.mark.skipif("SWEEP_SLOW" not in os.environ, reason="set SWEEP_SLOW=1")
# Neighbours share their inner functions, which are then traced once.
BATCHES = [QUICK_NAMES[n : n + BATCH] for n in range(0, len(QUICK_NAMES), BATCH)]


def operands(x, y):
    sums = jnp.abs(x[:, None] - y).sum(1)
    numbers = sums.astype(jnp.int32).reshape(32, -1).sum(1)
    v, w, noise = jnp.split((numbers[:24] % 29 + 1) / 32, [4, 8])
    i, j = numbers[24:].reshape(2, 4) % 4
    m = jnp.eye(4) / 2 + (noise.reshape(4, 4) + noise.reshape(4, 4).T) / 16
    return {"v": v, "w": w, "i": i, "j": j, "m": m, "key": jax.random.key(numbers[0])}


def as_numbers(x):
    x = jnp.asarray(x)
    return jax.random.key_data(x) if jnp.issubdtype(x.dtype, jax.dtypes.prng_key) else x


def test_every_function_is_called_or_left_out_for_a_reason():
    assert FUNCTIONS.keys() - CALL_OF.keys() - by_name(LEFT_OUT).keys() == set()
    assert len(NAMES) > 600


@pytest.mark.parametrize(
    "names",
    [
        *(
            pytest.param(b, marks=pytest.mark.release) if n % 4 else b
            for n, b in enumerate(BATCHES)
        ),
        *(pytest.param([name], marks=ON_REQUEST) for name in SLOW_NAMES),
    ],
    ids=lambda names: names[0],
)
def test_a_batch_of_functions(names):
    def fun(x, y):
        given = operands(x, y) | {"jnp": jnp}
        results = {name: eval(CALL_OF[name], given | {"f": FUNCTIONS[name]}) for name in names}
        return given["m"], jax.tree.map(as_numbers, results)

    tiled, original = (jax.jit(f).lower(X, Y) for f in (jaxtile.tile(fun), fun))
    assert "2048x2048" in original.as_text() and "2048x2048" not in tiled.as_text()
    assert loops(tiled)
    (_, got), (_, want) = (lowered.compile(QUICKLY)(X, Y) for lowered in (tiled, original))
    wrong = {}
    for name in names:
        try:
            assert_same(got[name], want[name])
        except AssertionError as error:
            wrong[name] = error
    assert wrong == {}
