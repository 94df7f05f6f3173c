"""Steps that compute a large value from another. One that does not apply returns None."""

from tests.fuzz.programs.writer import finest, product_grain

INTEGERS = ("int8", "uint8", "int16", "uint16", "int32", "uint32")
SMOOTH = (
    "jnp.tanh({})",
    "jnp.sin({})",
    "jax.nn.sigmoid({})",
    "jnp.exp(-jnp.square({}))",
    "lax.rsqrt(1 + {}**2)",
    "lax.erf({})",
    "jnp.log1p(jnp.square({})) / 4",
    "1 / (2 + jnp.cos({}))",
)


def partner(w, x, dtype=None):
    """Something to combine with `x`: an earlier value if one broadcasts, or a new vector."""
    dtype = dtype or x.dtype
    earlier = [
        y
        for y in w.in_scope
        if (y.rank, y.dtype) == (x.rank, dtype)
        and all(m in (1, n) for m, n in zip(y.shape, x.shape))
    ]
    if earlier and w.chance(0.6):
        return w.pick(*earlier)
    axis = w.axis(x)
    return w.argument([n if d == axis else 1 for d, n in enumerate(x.shape)], dtype)


def smooth(w, x):
    return w.let(w.pick(*SMOOTH).format(w.within(w.as_float(x), 4)))


def stepped(w, x):
    if not x.is_exact or "complex" in x.dtype:
        return None
    if not x.is_float:
        shifts = ("{0} ^ ({0} >> 1)", "lax.population_count({})", "{} // 3") * x.is_integer
        return w.let(w.pick("~{}", *shifts).format(x))
    forms = "jnp.abs({})", "jax.nn.relu({})", "jnp.floor({})", "jnp.clip({}, -1, 1)", "snap({})"
    return w.let(w.pick(*forms).format(x), x.bound + 1, min(x.grain, 1))


def unchanged(w, x):
    forms = ["lax.stop_gradient({0}) / 2 + {0} / 2", "-{}", "jax.checkpoint(jnp.negative)({})"]
    forms += ["reversed_gradient({})"] * (w.mode != "jvp")
    x = w.within(w.as_float(x), 8)
    return w.moved(w.pick(*forms).format(x), x)


def binary(w, x):
    y = partner(w, x)
    if x.dtype == "bool":
        return w.let(f"{x} {w.pick('&', '|', '^')} {y}")
    x, y = w.rng.sample([x, y], 2)
    if w.chance(0.4):
        x, y = w.within(x, 8), w.within(y, 8)
        return w.let(f"{x} * {y}", x.bound * y.bound, product_grain(x, y))
    if w.chance(0.2) and finest(x, y) and "complex" not in x.dtype:
        return w.moved(f"jnp.{w.pick('maximum', 'minimum')}({x}, {y})", x, y)
    return w.let(f"{x} {w.pick('+', '-')} {y}", x.bound + y.bound, finest(x, y))


def compare(w, x):
    y = partner(w, x)
    if not finest(x, y) or "complex" in x.dtype:
        return None
    test = f"{x} {w.pick('<', '>=', '==', '!=')} {y}"
    if w.chance(0.3):
        return w.let(test)
    other = partner(w, x)
    return w.moved(f"jnp.where({test}, {x}, {other})", x, other)


def convert(w, x):
    if not x.is_float:
        return w.as_float(x)
    if x.is_exact and w.chance(0.5):
        return w.let(f"jnp.clip({x} * 4, -99, 99).astype('{w.pick(*INTEGERS)}')")
    x = w.within(x, 8)
    return w.moved(f"{x}.astype('{w.pick('float32', 'float32', 'complex64', w.dtype)}')", x)


def positional_mask(w, x):
    axes = w.rng.sample(range(x.rank), 2) if x.rank > 1 else (0, 0)
    i, j = (w.let(f"lax.broadcasted_iota('int32', {x.shape}, {axis})") for axis in axes)
    k = w.pick(0, 0, 1, 7, 20)
    forms = "{i} + {k} >= {j}", "{i} >= {j} + {k}", "{i} < {j}", "abs({i} - {j}) <= {k}"
    forms += "{i} // 16 == {j} // 16", "({i} + {j}) % 3 != 0", "{j} > {k}", "{i} != {j}"
    return w.let(w.pick(*forms).format(i=i, j=j, k=k))


def masked(w, x):
    mask = positional_mask(w, x)
    forms = "jnp.where({0}, {1}, jnp.zeros_like({1}))", "{} * {}"
    return w.moved(w.pick(*forms).format(mask, x), x)


def scores(w, x):
    """`x` as the input of a softmax, perhaps with a mask."""
    x = w.within(w.as_float(x), 8)
    if w.chance(0.5):
        return x
    hidden = w.pick("-jnp.inf", "-jnp.inf", "-1e4" if x.dtype == "float16" else "-1e30")
    masked = f"jnp.where({positional_mask(w, x)}, {x}, {hidden})"
    # A sum that holds a huge finite number rounds.
    return w.moved(masked, x) if hidden == "-jnp.inf" else w.let(masked, max(1, x.bound), None)


def softmax(w, x, axis=None):
    axis = w.axis(x) if axis is None else axis
    if not x.size:
        return None
    x = scores(w, x)
    if w.chance(0.7):
        return w.let(f"jax.nn.softmax({x}, {axis})")
    top = f"lax.stop_gradient({x}.max({axis}, keepdims=True))"
    top = w.pick(top, top, f"jnp.maximum({top}, -1e4)")
    weights = w.let(f"jnp.exp({x} - {top})")
    total = f"({weights}.sum({axis}, keepdims=True) + {w.pick(0, 1)})"
    return w.let(f"{weights} / {total}")


def centered(w, x):
    x, axis = w.within(w.as_float(x), 8), w.axis(x)
    if not x.size:
        return None
    if x.is_exact and w.chance(0.5):
        extreme = f"{x}.{w.pick('max', 'min')}({axis}, keepdims=True)"
        return w.let(f"{x} - {extreme}", 2 * x.bound, x.grain)
    if w.chance(0.3):
        return w.let(f"jax.nn.log_softmax({x}, {axis})", 2 * x.bound + 8)
    return w.let(f"{x} - {x}.mean({axis}, keepdims=True)", 2 * x.bound)


def cumulative(w, x):
    x, axis = w.within(w.as_number(x), 4), w.axis(x)
    options = f"{x}, {axis}, reverse={w.chance(0.3)}"
    if x.is_exact and "complex" not in x.dtype and not w.differentiates and w.chance(0.4):
        return w.moved(f"lax.{w.pick('cummax', 'cummin')}({options})", x)
    return w.let(f"lax.cumsum({options})", x.bound * x.shape[axis], x.grain)


def sort(w, x):
    if not x.has_clear_order or "complex" in x.dtype or w.large:  # XLA's sort is slow
        return None
    return w.moved(f"jnp.{w.pick('sort', 'argsort')}({x}, {w.axis(x)})", x)


def fourier(w, x):
    if x.dtype not in ("float32", "float64", "complex64") or not x.size or w.poisoned:
        return None
    axis, kind = w.axis(x), w.pick("fft", "rfft" if x.is_float else "ifft")
    return w.let(f"jnp.fft.{kind}({x}, axis={axis}, norm='ortho')", 4 * x.bound)


def random_key(w, kinds=("threefry2x32", "threefry2x32", "rbg", "unsafe_rbg")):
    return f"jax.random.key({w.argument((), 'uint32', high=99)}, impl='{w.pick(*kinds)}')"


def dropout(w, x, key=None):
    key = key or random_key(w)
    rate = 0.75 if w.nudged else 0.7  # a nudge can carry a uniform number across 0.7
    draws = (
        f"jax.random.bernoulli({key}, jnp.single({rate}), {x.shape})",
        f"jax.random.bits({key}, {x.shape}, '{w.pick('uint8', 'uint16', 'uint32')}') % 2 == 0",
        f"jax.random.uniform({key}, {x.shape}, jnp.single) < 0.5",
    )
    return w.moved(f"{x} * ({w.pick(*draws)})", x)


def _window(w, x):
    lengths = [w.pick(1, 2, 3) if n > 8 else 1 for n in x.shape]
    strides = [w.pick(1, 1, 2) if n > 8 else 1 for n in x.shape]
    return tuple(lengths), tuple(strides), w.pick("SAME", "VALID")


def pool(w, x):
    if not x.size:
        return None
    x = w.within(w.as_float(x), 8)
    window = ", ".join(map(repr, _window(w, x)))
    if x.has_clear_order and w.chance(0.5) and not (w.differentiates and w.poisoned):
        start = w.pick("-jnp.inf, lax.max", "jnp.inf, lax.min")
        return w.moved(f"lax.reduce_window({x}, {start}, {window})", x)
    return w.let(f"lax.reduce_window({x}, 0.0, lax.add, {window})", 27 * x.bound, x.grain)


def convolve(w, x):
    # With an infinity in the kernel, XLA's own paths disagree on whether padding is multiplied.
    if x.rank != 2 or min(x.shape) < 8 or w.poisoned:
        return None
    x = w.within(w.as_float(x), 4)
    lengths, strides, _ = _window(w, x)
    spatial = w.pick(1, 2)
    kernel = w.argument((w.pick(1, 1, 2), 1, *lengths[:spatial]), x.dtype)
    padding = [(w.pick(0, 1, 2), w.pick(0, 1, -1)) for _ in range(spatial)]
    gaps = [(w.pick(1, 1, 1, 2),) * spatial for _ in range(2)]
    image = f"{x}[:, None]" if spatial == 1 else f"{x}[None, None]"
    options = f"{strides[:spatial]}, {padding}, {gaps[0]}, {gaps[1]}"
    expression = f"lax.conv_general_dilated({image}, {kernel}, {options}).squeeze()"
    return w.let(expression, 9 * x.bound, product_grain(x, kernel))


STEPS = (
    *[smooth, binary] * 3,
    *[softmax, masked, compare, centered, convert] * 2,
    *[stepped, unchanged, cumulative, sort, fourier, dropout, pool, convolve],
)
