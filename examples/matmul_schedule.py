"""Schedules a matmul with a bias and an activation by hand, showing the IR after each step."""

import jax
import jax.numpy as jnp
import numpy as np

import jaxtile
from jaxtile.schedule import FoldAdds, FuseIntoLoop, Schedule, Tile


def dense(x, w, bias):
    return jnp.tanh(x @ w + bias)


SCHEDULE = Schedule(
    [
        FoldAdds(),  # the matmul starts from the bias, not from zeros
        Tile("tanh", [64, 32]),  # loops over tiles of the activation
        FuseIntoLoop("dot_general", "tanh"),  # each step computes its own tile of the product
        FuseIntoLoop("linalg.broadcast", "tanh"),  # and of the bias
        Tile("dot_general", [0, 0, 16]),  # which it sums 16 terms at a time
    ]
)


def main():
    rng = np.random.default_rng(0)
    args = [rng.normal(0, 0.3, shape).astype("f") for shape in [(256, 64), (64, 128), 128]]

    function = jaxtile.make_ir(dense)(*args)
    print(f"// As imported\n{function}")
    for step in SCHEDULE:
        function = step.apply(function)
        print(f"// After {step}\n{function}")

    with jax.default_matmul_precision("highest"):
        for run in (jaxtile.lower(function), jaxtile.tile(dense, schedule=SCHEDULE)):
            np.testing.assert_allclose(run(*args), dense(*args), atol=1e-5)
    print(f"The lowered IR equals the original, and so does jaxtile.tile(schedule={SCHEDULE})")


if __name__ == "__main__":
    main()
