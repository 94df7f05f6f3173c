"""Random programs around one softmax, which is where a tiled program regroups the most.

Each draws its scores, their scale, a mask, a spelling, a consumer and a place independently. Many
are ill-conditioned, so most also have a result that is right in any precision: it adds up the
weights of each row, in the forward pass or in the backward pass.
"""

import math

import jax

from tests.fuzz.programs.case import Case
from tests.fuzz.programs.writer import Writer

MODE_SHARES = {"call": 26, "grad": 30, "loss": 20, "around": 14, "jvp": 6, "vmap": 4}
LENGTHS = 128, 128, 192, 192, 256, 256, 202, 254
LARGE_LENGTHS = 512, 768, 702  # XLA vectorises tiles of these, and hands some to its libraries
CONFIDENT = 20, 120  # scales at which a weight rounds to 1, and the others near underflow
TOP = "{s}.max({axis}, keepdims=True)"
TOPS = (
    *[f"lax.stop_gradient({TOP})"] * 3,
    TOP,
    "lax.stop_gradient(-(-{s}).min({axis}, keepdims=True))",
    f"lax.stop_gradient(jnp.maximum({TOP}, -1e30))",
)


def random_softmax_case(rng, mode=None, nudged=None):
    mode = mode or rng.choices(list(MODE_SHARES), list(MODE_SHARES.values()))[0]
    nudged = rng.random() < 0.5 if nudged is None else nudged
    w, results = _Softmax(rng, mode, nudged), []
    jax.eval_shape(lambda: results.append(w.pick(*PLACES)(w)))
    shares = (3, 4, 6) if mode == "call" else (1.5, 2, 3)
    return Case(
        w.source(f"loss({results[0]})" if mode == "loss" else results[0]),
        tuple(w.arguments.values()),
        int(4 * w.rows * w.columns / w.pick(*shares)),
        mode,
        seed=rng.randrange(1000),
        nudged=nudged,
        is_sensitive=True,
    )


class _Softmax(Writer):
    """Its scores have a row for each query and a column for each key, or are the transpose."""

    def __init__(self, rng, mode, nudged):
        large = not nudged and rng.random() < 0.2
        super().__init__(rng, mode, "float32", poisoned=False, nudged=nudged, large=large)
        self.rows, self.columns = (self.pick(*LARGE_LENGTHS if large else LENGTHS) for _ in "qk")
        self.rows = self.columns if self.chance(0.5) else self.rows
        self.along = int(self.chance(0.85))  # the axis of the keys
        self.heads, self.stacks = 0, []  # what a loop around the softmax takes slices of
        self.carry = None  # what that loop adds to each row of scores
        self.favourite = None  # the key that each query is most like, if that is known

    def floats(self, *shape, bound=1, kind="rough", low=None):
        heads = (self.heads,) if self.heads and self.chance(0.7) else ()
        name = self.argument((*heads, *shape), None, -bound if low is None else low, bound, kind)
        if not heads:
            return name.name
        self.stacks.append(name.name)
        return f"slices[{len(self.stacks) - 1}]"

    def integers(self, length, high):
        return self.argument((length,), "int32", 0, high).name

    def oriented(self, matrix):
        """From a row for each query to the layout of the scores, or back."""
        return matrix if self.along else f"({matrix}).T"


def _points(w, bound):
    """Queries and keys, whose products are up to about `bound` squared."""
    kind = w.pick("rough", "rough", "unit", "unit", "unit", "")  # the last gives many exact ties
    depth = w.pick(8, 16, 24) if kind == "unit" else w.pick(2, 4, 8)
    bound = round(bound, 2) if kind else math.ceil(bound)
    if w.chance(0.2):  # each key has a twin, which is the same or differs in its last bits
        half = w.floats(w.columns // 2, depth, bound=bound, kind=kind)
        keys = w.bind(f"jnp.concatenate([{half}, {half}{w.pick('', '', ' * (1 + 3e-7)')}])")
    else:
        keys = w.floats(w.columns, depth, bound=bound, kind=kind)
    if w.chance(0.3 if kind == "unit" else 0.8):
        return w.floats(w.rows, depth, bound=bound, kind=kind), keys
    if w.rows == w.columns and w.chance(0.6):
        w.favourite = f"jnp.arange({w.rows})"
        return keys, keys
    w.favourite = w.integers(w.rows, w.columns - 1)
    return w.bind(f"{keys}[{w.favourite}]"), keys


def _scores(w):
    confident = round(math.exp(w.rng.uniform(*map(math.log, CONFIDENT))), 1)
    scale = w.pick(w.pick(0.25, 1.0, 4.0), confident, confident, 10.0 ** w.pick(3, 4, 6, 7, 9))
    place = w.pick("product", "product", "quotient", "queries", "learned", "arguments", "arguments")
    q, k = _points(w, scale**0.5 if place == "arguments" else 1)
    q = f"({q} * {scale})" if place == "queries" else q
    q, k = (q, k) if w.along else (k, q)
    forms = *["{0} @ {1}.T"] * 5, "jnp.einsum('id,jd->ij', {0}, {1})"
    forms += ("-(({0}[:, None] - {1}) ** 2).sum(-1) / 2",) * (place != "queries")
    scores = w.pick(*forms).format(q, k)
    if place == "learned":
        scores += f" * {w.floats(bound=scale, low=scale)}"
    scores += {"product": f" * {scale}", "quotient": f" / {1 / scale:.3g}"}.get(place, "")
    if w.chance(0.15):
        scores += f" + {w.oriented(w.floats(1, w.columns))}"
    return w.bind(f"{scores} + {w.oriented(f'{w.carry}[None]')}" if w.carry else scores)


def _mask(w, empties_rows):
    i, j = f"jnp.arange({w.rows})[:, None]", f"jnp.arange({w.columns})[None]"
    real = f"({j} < {w.rng.randrange(w.columns // 2, w.columns)})"
    forms = [f"({i} >= {j})", f"({i} != {j})", real, f"({w.integers(w.columns, 3)}[None] > 0)"]
    padded = f"({i} < {w.rng.randrange(w.rows // 2, w.rows)})"
    forms += [f"({padded} & {real})", f"({padded} & {real})", f"({i} > {j})"] * empties_rows
    return w.oriented(w.pick(*forms))


def _masked(w, s):
    low = w.pick("-jnp.inf", "-1e4", "-1e9", "-1e9", "-1e9", f"jnp.finfo({s}.dtype).min")
    mask = _mask(w, empties_rows=low != "-jnp.inf" or w.chance(0.1))
    forms = ["jnp.where({mask}, {s}, {low})", "{s} + jnp.where({mask}, 0, {low})"]
    forms += ["{s} + (1.0 - {mask}) * {low}"] * 2 * (low != "-jnp.inf")
    return w.bind(w.pick(*forms).format(mask=mask, s=s, low=low))


def _terms(w, s):
    """The exponentials. A mask after them may hide the maximum itself, and leave only tiny ones."""
    shifted = f"{s} - {w.pick(*TOPS).format(s=s, axis=w.along)}"
    terms = w.pick(*["jnp.exp({})"] * 7, "jnp.exp2(({}) * 1.442695)").format(shifted)
    if w.chance(0.3):
        terms = w.pick("{0} * {1}", "jnp.where({1}, {0}, 0)").format(terms, _mask(w, False))
    return w.bind(terms)


def _weights(w, s):
    if w.chance(0.35):
        forms = "{e} / {total}", "{e} / {total}", "{e} * (1 / {total})", "{e} / ({total} + 1e-9)"
        terms = _terms(w, s)
        return w.bind(
            w.pick(*forms).format(e=terms, total=f"{terms}.sum({w.along}, keepdims=True)")
        )
    if w.chance(0.1):
        return w.bind(f"jax.nn.softmax({s}, {w.along}, where={_mask(w, True)})")
    forms = (
        *["jax.nn.softmax({s}, {axis})"] * 12,
        *["jnp.exp(jax.nn.log_softmax({s}, {axis}))"] * 2,
        "jnp.exp({s} - jax.nn.logsumexp({s}, {axis}, keepdims=True))",
        "jax.nn.softmax({s}, 0) * jax.nn.softmax({s}, 1)",
    )
    return w.bind(w.pick(*forms).format(s=s, axis=w.along))


def _magnified(w, x):
    """A consumer of a value from 0 to 1, to which small elements or last bits matter."""
    forms = (
        *["jnp.log({x})"] * 4,
        "jnp.log({x} + {tiny})",
        "jnp.log(jnp.maximum({x}, {tiny}))",
        "1 / ({x} + {tiny})",
        "lax.rsqrt({x} + {tiny})",
        "as_bfloat16({x})",
        "as_float16({x} * 1000)",
        "jnp.where({x} > {tiny}, 1 + {x}, 0)",
    )
    return w.bind(w.pick(*forms).format(x=x, tiny=w.pick(1e-4, 1e-9, 1e-15)))


def _altered(w, p):
    """Weights that are changed before they are summed, so that their size matters."""
    forms = [
        "as_bfloat16({p})",
        "as_float16({p})",
        "as_float16({p} * {headroom} * 6e4)",
        "jnp.where({p} > 0.0123, {p}, 0)",
        "jnp.minimum({p}, 0.3)",
        "{p} * {p}",
        "{p} * jnp.log({p} + 1e-20)",
        "jnp.log({p} + 1e-9) / 16",
        "1e-3 / ({p} + 1e-3)",
    ]
    forms += ["as_float8_e4m3fn({p} * {headroom} * 400)"] * 3 * (not w.differentiates)
    if w.chance(0.25):
        return w.bind(f"{p} * {_mask(w, True)}")
    # With headroom, the weights of a flat row fit the narrow type, and its exponentials do not.
    return w.bind(w.pick(*forms).format(p=p, headroom=w.pick(1, 5)))


def _labels(w):
    """Where a query has a favourite key, that is its label in all but a few rows."""
    labels = w.integers(w.rows, w.columns - 1)
    if w.favourite and w.chance(0.8):
        return w.bind(f"jnp.where({w.integers(w.rows, 15)} > 0, {w.favourite}, {labels})")
    return labels


def _at_labels(w, x):
    x, labels = w.oriented(x), _labels(w)
    forms = "jnp.take_along_axis({x}, {labels}[:, None], 1)", "{x}[jnp.arange({rows}), {labels}]"
    forms += ("({x} * jax.nn.one_hot({labels}, {columns})).sum(1)",)
    return w.bind(w.pick(*forms).format(x=x, labels=labels, rows=w.rows, columns=w.columns))


def attention(w, s):
    """The gradient of the values' common shift is the sum of all weights, in any precision."""
    p = _weights(w, s)
    altered = _altered(w, p) if w.chance(0.3) else p
    values = f"({w.floats(w.columns, w.pick(1, 3, 4))} + {w.floats()})"
    forms = "{0} @ {1}", "{0} @ {1}", "{0} @ {1}", "({0}[:, :, None] * {1}).sum(1)"
    results = [w.bind(w.pick(*forms).format(w.oriented(altered), values))]
    return results + [f"{p}.sum({w.along})"] * w.chance(0.2 if w.differentiates else 0.7)


def votes(w, s):
    """The weight of each class of keys."""
    classes = f"jax.nn.one_hot(jnp.arange({w.columns}) % 4, 4)"
    shares = w.bind(f"{w.oriented(_weights(w, s))} @ {classes}")
    return [_magnified(w, shares)] + [f"{shares}.sum(1)"] * w.chance(0.5)


def likelihood(w, s):
    if w.chance(0.2):
        return [_at_labels(w, w.bind(f"jax.nn.log_softmax({s}, {w.along})"))]
    return [_magnified(w, _at_labels(w, _weights(w, s)))]


def denominator(w, s):
    if w.chance(0.3):
        where = f", where={_mask(w, True)}" if w.chance(0.4) else ""
        return [f"jax.nn.logsumexp({s}, {w.along}{where})"]
    return [_magnified(w, w.bind(f"{_terms(w, s)}.sum({w.along})"))]


def usage(w, s):
    """How much weight each key gets. The sum of that is the number of queries."""
    totals = w.bind(f"{_weights(w, s)}.sum({1 - w.along})")
    return [_magnified(w, f"({totals} / {w.rows})") if w.chance(0.5) else totals, f"{totals}.sum()"]


CONSUMERS = (*[attention] * 7, *[likelihood] * 4, *[votes, denominator] * 2, usage)


def plain(w):
    s = _scores(w)
    s = _masked(w, s) if w.chance(0.45) else s
    return f"[{', '.join(w.pick(*CONSUMERS)(w, s))}]"


def mapped(w):
    w.heads = 2
    with w.function("head(slices)"):
        w.line(f"return {plain(w)}")
    stacks = f"[{', '.join([*w.stacks, 'jnp.arange(2)'])}]"
    return w.pick("lax.map(head, {})", "lax.map(head, {})", "jax.vmap(head)({})").format(stacks)


def scanned(w):
    """Each step's scores depend on the carry, so they cannot be taken out of the loop."""
    start, w.heads, w.carry = w.floats(w.columns), 2, "carry"
    with w.function("step(carry, slices)"):
        w.line(f"return -jnp.roll(carry, 1), {plain(w)}")
    step = w.pick("step", "step", "jax.checkpoint(step)")
    return f"lax.scan({step}, {start}, [{', '.join(w.stacks)}], 2, {w.chance(0.3)})[1]"


def enclosed(w):
    with w.function("inner()"):
        w.line(f"return {plain(w)}")
    if w.chance(0.4):
        return f"jax.{w.pick('checkpoint', 'checkpoint', 'jit')}(inner)()"
    w.line("other = lambda: [jnp.ones(x.shape, x.dtype) for x in jax.eval_shape(inner)]")
    return f"lax.cond({w.argument((), 'int32', 1, 5)} > 0, inner, other)"


PLACES = (*[plain] * 6, mapped, scanned, enclosed, enclosed)
