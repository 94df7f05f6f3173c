"""Random programs that start small, grow to a pairwise value, and end small."""

import jax
from hypothesis import strategies

from tests.fuzz.programs import arithmetic, ends, movement
from tests.fuzz.programs.case import Case
from tests.fuzz.programs.writer import Writer, finest

LENGTHS = (61, 64, 67, 72, 89, 96, 97, 100, 127, 128, 131)
LARGEST, SMALL = 70_000, 700  # elements
MODE_SHARES = {"call": 79, "grad": 10, "jvp": 4, "vmap": 7}


def cases(mode):
    return strategies.randoms(use_true_random=True).map(lambda rng: random_case(rng, mode))


def random_case(rng, mode=None):
    mode = mode or rng.choices(list(MODE_SHARES), list(MODE_SHARES.values()))[0]
    # A gradient has no bound to keep it within float16's range.
    narrow = ["bfloat16", "bfloat16" if mode == "grad" else "float16"]
    dtype = rng.choice(["float32"] * 16 + ["float64"] * 2 + narrow)
    w, results = Writer(rng, mode, dtype, poisoned=rng.random() < 0.15), []
    with jax.enable_x64(dtype == "float64"):
        jax.eval_shape(lambda: results.extend(_results(w)))
    memory = rng.choice([6, 8, 12, 12, 16, 16, 24]) * 1024
    memory *= (1 if mode == "call" else 2) * (2 if dtype == "float64" else 1)
    exact = tuple(n for n, x in enumerate(results) if x.is_exact)
    arguments = tuple(w.arguments.values())
    seed = rng.randrange(1000)
    return Case(w.source(results), arguments, memory, mode, exact, dtype == "float64", seed)


def _shape(w):
    rows, columns = w.pick(*LENGTHS), w.pick(*LENGTHS)
    if w.chance(0.03):
        return w.pick((0, columns), (rows, 0), (1, 521), (521, 1), (3, 2053), (2053, 3))
    batch = w.pick(*[()] * 9, (1,), (2,), (3,))
    return *batch, rows, rows if w.chance(0.3) else columns


def _results(w):
    shape = _shape(w)
    if w.chance(0.01):
        return _siblings(w, shape)
    if w.chance(0.1) and w.differentiates and w.dtype == "float32" and all(shape):
        return _rounded_extremes(w, shape)
    x = _grown(w, w.pick(*ends.SOURCES)(w, shape), w.pick(0, 1, 1, 1, 1, 2, 2, 2, 3))
    if w.chance(0.1):
        return [w.pick(_scan, _while, _cond, _checkpoint)(w, x)]
    results = [_shrunk(w, x)]
    for _ in range(w.pick(*[0] * 9, 1, 1, 2)):
        shared = w.pick(x, *(v for v in w.in_scope if v.size > SMALL))
        results.append(_shrunk(w, _grown(w, _fed_back(w, shared, results[-1]), w.pick(0, 0, 1))))
    return results + [x] * w.chance(0.03)


def _applied(w, steps, x, accepts):
    """One of `steps`. The lines of those that turn out not to apply are taken back."""
    for _ in range(20):
        before = [*w.lines], {**w.arguments}, [*w.in_scope]
        result = w.pick(*steps)(w, x)
        if result is not None and accepts(result):
            return result
        w.lines, w.arguments, w.in_scope = before
    return None


def _grown(w, x, count):
    for _ in range(count):
        steps = w.pick(arithmetic.STEPS, movement.STEPS)
        x = _applied(w, steps, x, lambda y: y.rank and y.size <= LARGEST) or x
        x = w.within(x, 64)
    return x


def _shrunk(w, x):
    while True:
        x = _applied(w, ends.SINKS, x, lambda _: True) or ends.total(w, x)
        if x.size <= SMALL:
            return x


def _fed_back(w, x, small):
    """`x` combined with an earlier result, so that one loop depends on another."""
    axes = [n for n in range(x.rank) if x.shape[n] == small.size]
    if not axes or w.chance(0.4):
        return x
    shape = movement.resized((1,) * x.rank, w.pick(*axes), small.size)
    x, small = w.as_float(x), w.within(w.as_float(small), 4)
    expression = f"{x} - {small}.reshape({shape}).astype({x}.dtype)"
    return w.let(expression, x.bound + small.bound, finest(x, small))


def _siblings(w, shape):
    """Independent loops, whose tiles must not all be live at once."""
    return [_shrunk(w, ends.product(w, shape)) for _ in range(w.pick(4, 6, 9))]


def _rounded_extremes(w, shape):
    """The derivative of a maximum looks for it again, among values that were rounded."""
    x, y = (w.argument((n, 24), special="rough") for n in shape[-2:])
    scores = w.let(f"{x} @ {y}.T", 24)
    return [w.let(f"{scores}.{kind}({w.pick(0, 1)})", 24) for kind in ("max", "min")]


def _iterated(w, x, state):
    """The next `state`, a vector along the last axis of `x`."""
    y = w.let(f"{x} + {state}", x.bound + 1)
    y = _applied(w, arithmetic.STEPS, y, lambda z: z.shape == x.shape) or y
    y = w.within(w.as_float(y), 4)
    return y, f"jnp.tanh({y}.mean({tuple(range(x.rank - 1))})).astype({state}.dtype)"


def _loop_over(w, x):
    x = w.as_float(x)
    state = w.declare(w.fresh("state"), x.shape[-1:], x.dtype, 1, None)
    return x, w.argument(state.shape, x.dtype), state, w.fresh("body")


def _scan(w, x):
    x, start, state, body = _loop_over(w, x)
    steps = w.argument((w.pick(1, 2, 3),), x.dtype)
    with w.function(f"{body}({state}, step)"):
        y, following = _iterated(w, x, state)
        row = _shrunk(w, y)
        w.line(f"return {following} * step, {row}")
    name = w.fresh("v")
    w.line(f"{name} = lax.scan({body}, {start}, {steps}, reverse={w.chance(0.3)})")
    return w.declare(name, (), x.dtype, 1, None)


def _while(w, x):
    x, start, state, body = _loop_over(w, x)
    trips = 2 if w.mode == "grad" else w.argument((), "int32", 0, 3)
    with w.function(f"{body}(_, {state})"):
        w.line(f"return {_iterated(w, x, state)[1]}")
    name = w.fresh("v")
    w.line(f"{name} = lax.fori_loop(0, {trips}, {body}, {start})")
    return w.declare(name, state.shape, x.dtype, 1, None)


def _cond(w, x):
    branch, name = w.fresh("branch"), w.fresh("v")
    with w.function(f"{branch}()"):
        y = _shrunk(w, _grown(w, x, w.pick(0, 1)))
        w.line(f"return {y}")
    other = f"lambda: jnp.ones({y.shape}, '{y.dtype}')"
    w.line(f"{name} = lax.cond({w.argument((), 'int32', 0, 5)} > 0, {branch}, {other})")
    return w.declare(name, y.shape, y.dtype, y.bound, y.grain)


def _checkpoint(w, x):
    inner, name = w.fresh("inner"), w.fresh("v")
    with w.function(f"{inner}({x})"):
        y = _shrunk(w, _grown(w, x, w.pick(1, 2)))
        w.line(f"return {y}")
    w.line(f"{name} = jax.{w.pick('checkpoint', 'checkpoint', 'jit')}({inner})({x})")
    return w.declare(name, y.shape, y.dtype, y.bound, y.grain)
