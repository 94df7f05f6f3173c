"""Steps from one state to the next. Each is given the state's name, and returns an expression."""

from tests.fuzz.programs.arithmetic import random_key


def dense(w, x, trip):
    return f"jnp.tanh({x} @ {w.weight(trip, w.width, w.width)} + {w.weight(trip, w.width)} / 4)"


def feed_forward(w, x, trip):
    """Its inside is larger than its input, so it is worth rebuilding."""
    hidden = w.width * w.pick(2, 3, 4)
    up, down = w.weight(trip, w.width, hidden), w.weight(trip, hidden, w.width)
    return f"{x} + {w.pick('jnp.tanh', 'jax.nn.silu', 'jnp.square')}({x} @ {up} / 2) @ {down}"


def along_each_lane(w, x, trip):
    forms = [
        "{x} * lax.rsqrt(1 + ({x} * {x}).mean(1, keepdims=True)) + {b} / 2",
        "{x} / 2 + jax.nn.softmax({x} + {b}, 1)",
        "jnp.tanh({x}) + jnp.roll({x}, 1, 1) * {b} / 2",
        "jnp.tanh(jnp.cumsum({x} * {b}, 1) / 4)",
        "jnp.tanh({x} + {b})",
        "jnp.tanh({x}.reshape(-1, 2, {half})[:, ::-1].reshape({x}.shape) + {b})",
    ]
    forms += ["reversed_gradient({x}) * {b}"] * (w.mode != "jvp")
    return w.pick(*forms).format(x=x, b=w.weight(trip, w.width), half=w.width // 2)


def placed(w, x, trip):
    """Lanes stay apart, but a tile must know which it holds."""
    lane, index = f"jnp.arange({w.lanes})[:, None]", trip.index if trip else 1
    return w.pick(
        lambda: f"jnp.tanh({x}) + {w.weight(trip, w.lanes)}[:, None] / 2",
        lambda: f"jnp.tanh({x}) * (1 + ({lane} + {index}) % 7) / 6",
        lambda: f"jnp.where({lane} < {w.lanes // 3} + {index}, {x}, jnp.tanh(-{x}))",
        lambda: (
            f"jnp.tanh({x}) + jnp.take({w.floats(5, w.width)}, {w.integers(w.lanes, high=4)}, 0)"
        ),
    )()


def noisy(w, x, trip):
    key = random_key(w, ["threefry2x32"] * 6 + ["rbg"])
    if trip and w.chance(0.5):
        key = w.sliced(trip, f"jax.random.split({key}, {trip.count})")
    elif trip:
        key = f"jax.random.fold_in({key}, {trip.index})"
    draws = (
        f"jax.random.bernoulli({key}, jnp.single(0.75), {x}.shape)",
        f"jax.random.uniform({key}, {x}.shape, jnp.single)",
        f"jax.random.uniform({key}, {x}.shape[::-1], jnp.single).T",
        f"jax.random.uniform({key}, {x}.shape[1:], jnp.single)",
    )
    return f"jnp.tanh({x}) * (0.5 + {w.pick(*draws)})"


def across_lanes(w, x, trip):
    forms = [
        "jnp.roll({x}, 1, 0)",
        "{x}[::-1]",
        "{x}.reshape({x}.shape[::-1]).T",
        "{x}.max(0)",
        "{x}.sum(0) / 16",
        "({x} * {x}).mean()",
        "{x}[0]",
        "jnp.pad({x}[1:], ((0, 1), (0, 0)))",
        "lax.cumsum({x}, 0) / 16",
        "jax.nn.softmax({x}, 0) * {lanes} / 4",
        "{x} @ ({x}.T @ {x}) / {lanes} / {width}",
        "{x}[jnp.arange({lanes}) * 5 % {lanes}]",
    ]
    forms += ["{x}.T"] * 12 * (w.lanes == w.width)
    other = w.pick(*forms).format(x=x, lanes=w.lanes, width=w.width)
    return f"jnp.tanh({x}) - {other} / 2"


APART = (*[dense, feed_forward, along_each_lane, placed] * 3, noisy)


def step(w, x, trip=None):
    return w.bind((across_lanes if w.couples(0.35) else w.pick(*APART))(w, x, trip))
