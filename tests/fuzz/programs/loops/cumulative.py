"""Cumulative ops along the lanes. Each takes the state's name, and returns that of another."""


def _options(w):
    return f"0, reverse={w.chance(0.4)}"


def running(w, x):
    forms = [
        "lax.cumsum({x}, {options}) / 32",
        "lax.cumsum({x}.ravel(), {options}).reshape({x}.shape) / 64",
        "lax.cumsum({x}, {options}) / 32 - {x}",
        "lax.cumsum(lax.cumsum({x}, {options}) / 32, {others}) / {lanes}",
        "lax.cumsum({x} * {x}, {options}) / ({x} * {x}).sum(0)",
    ]
    if not w.differentiates:  # JAX differentiates these as a tree of slices, slow to compile
        forms += [
            "lax.cummax({x}, {options}) - {x}",
            "lax.cummin({x}, {options})",
            "(lax.cummax({x}, {options}) == {x}) + {x}",
            "lax.cumlogsumexp({x}, {options}) / 8",
            "lax.cumprod(1 + {x} / 64, {options})",
            "lax.cumsum(({x} > 0.3).astype('int32'), {options}) % 5 + {x}",
        ]
    return w.bind(
        w.pick(*forms).format(x=x, options=_options(w), others=_options(w), lanes=w.lanes)
    )


def linear_attention(w, x):
    keys = w.bind(f"jnp.tanh({x} @ {w.weight(None, w.width, w.width)})")
    states = w.bind(f"lax.cumsum({keys}[:, :, None] * {x}[:, None], {_options(w)})")
    return w.bind(f"jnp.einsum('tk,tkv->tv', {x}, {states}) / {w.lanes}")


def state_space(w, x):
    decay = w.bind(f"lax.cumsum(jax.nn.sigmoid({x}) / {w.lanes}, 0)")
    return w.bind(f"jnp.exp(-{decay}) * lax.cumsum(jnp.exp({decay}) * {x}, 0) / 32")


def positions(w, x):
    """About a hundred hits, spread over all lanes. Some sizes leave a few out."""
    period = w.lanes * w.width // 100
    marks = f"{w.integers(w.lanes, 1, high=period - 1)} == {w.integers(w.width, high=period - 1)}"
    w.results.append(f"jnp.nonzero({marks}, size={w.pick(60, 150)}, fill_value=-1)")
    return x


KINDS = (*[running] * 6, linear_attention, linear_attention, state_space, positions)
