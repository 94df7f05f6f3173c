"""The process itself stays within the budget. XLA's own count misses its libraries' scratch."""

import os
import subprocess
import sys

import pytest

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"), pytest.mark.slow]

MiB = 2**20
BUDGET = 16 * MiB
SLACK = 2 * MiB  # for the results

SCRIPT = """
import math, re, pathlib, jax, jax.numpy as jnp, jaxtile

def resident(field):
    status = pathlib.Path("/proc/self/status").read_text()
    return 1024 * int(re.search(field + r":\\s+(\\d+)", status)[1])

def function(x, y):
    return {expression}

x, y = (jnp.linspace(0, n + 1, math.prod(s)).reshape(s) for n, s in enumerate({shapes}))
tiled = jaxtile.tile(function, memory={budget})
compiled = jax.jit({call}).lower(x, y).compile()
jax.block_until_ready(compiled(x, y))  # pages in the code, and starts the threads
before = resident("VmRSS")
pathlib.Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
jax.block_until_ready(compiled(x, y))
print(resident("VmHWM") - before)
"""
ATTENTION = "(jax.nn.softmax(x @ y.T) @ y).sum()"  # each matrix of scores is 256 MiB
NEIGHBOURS = "jax.lax.top_k(-jnp.square(x[:, None] - y).sum(-1), 4)"
SIBLINGS = "[jnp.tanh(x[n::4] @ y.T + n) @ y for n in range(8)]"


def growth(expression, call="tiled", shapes=((8192, 8), (8192, 8))):
    script = SCRIPT.format(expression=expression, call=call, budget=BUDGET, shapes=shapes)
    command = [sys.executable, "-W", "error::UserWarning", "-c", script]
    environment = os.environ | {"MALLOC_MMAP_THRESHOLD_": "65536"}  # glibc returns what is freed
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return int(done.stdout)


@pytest.mark.parametrize(
    ("expression", "call"),
    [(ATTENTION, "jax.grad(tiled, (0, 1))"), (NEIGHBOURS, "tiled"), (SIBLINGS, "tiled")],
    ids=["attention's gradient", "nearest neighbours", "sibling loops"],
)
def test_growth_is_within_the_budget(expression, call):
    assert growth(expression, call) <= BUDGET + SLACK


CONVOLVED = (
    "jax.lax.conv_general_dilated(x, y, (1, 1), 'VALID', None, None, ('NHWC', 'HWIO', 'NHWC'))"
)


@pytest.mark.parametrize(
    ("expression", "shapes"),
    [
        ("(x @ y.T).max(1)", ((64, 2048), (8192, 2048))),
        ("x @ y.T", ((64, 2**18), (64, 2**18))),
        (f"{CONVOLVED}.max(0)", ((8, 128, 128, 32), (3, 3, 32, 8))),
    ],
    ids=["a product and a reduction", "a long product", "a convolution"],
)
def test_what_a_library_packs_is_within_the_budget(expression, shapes):
    assert growth(expression, shapes=shapes) <= BUDGET + SLACK


def test_the_measurement_sees_an_untiled_matrix():
    assert growth(ATTENTION, "function") > 200 * MiB
