"""What a loop carries or stacks beside its state.

In the templates, `{x}` is the state, `{t}` the tally, `{b}` a vector that has no lanes, and `{s}` a
sum over the lanes.
"""

from typing import NamedTuple

SUMS = "{x}.sum(0) / 16", "({x} * {x}).mean(0)", "{x}.T @ jnp.tanh({x}[:, 0]) / 16"


class Tally(NamedTuple):
    start: str
    update: str
    read: str = ""  # what it adds to the state
    result: str = "{t}"


# Tiles of lanes can share these, if the start and any term without lanes count once.
SEPARABLE = (
    Tally("jnp.zeros_like({b})", "{t} + {s}"),
    Tally("{b}", "{t} + {s}"),
    Tally("jnp.ones_like({b})", "{t} - {s}"),
    Tally("{b}", "{t} + {s} + {b}"),
    Tally("jnp.zeros_like({b})", "{t} + ({s} + 1)"),
    Tally("{b}", "{t} * 0.5 + {s}"),
    Tally("{b}", "{s} - {t}"),
    Tally("{b}", "{s} + {b}"),
    Tally("{s}", "{t} + {s}"),
    Tally("{b}", "{t} + {b}"),
    Tally("{b}", "jnp.tanh({t} + {b})", "{t}"),
    Tally("{b}", "jnp.maximum({t}, {x}.max(0))"),
    Tally("jnp.int32(3)", "{t} + ({x}[:, 0] > 0.3).sum(dtype='int32')"),
    Tally("{x}[:, 0]", "{t} / 2 + {x}.mean(1)", "{t}[:, None]"),
    Tally("jnp.zeros_like({x})", "{x}", "{t} / 2", "{t}.sum(1)"),
    Tally("{x}.max(1)", "{x}.max(1)", "({x} == {t}[:, None])", "({x} == {t}[:, None]).sum(1)"),
)
COUPLED = (
    Tally("jnp.zeros_like({b})", "{t} + {s}", "jnp.tanh({t})"),
    Tally("{b}", "{s}", "{t} / 2"),
    Tally("{b}", "jnp.tanh({t} + {s})"),
    Tally("{b}", "{t} * jnp.cos({s})"),
    Tally("{b}", "{t} + jnp.tanh({s})"),
    Tally("{b}", "{t} / 2 + ({s}) ** 2"),
    Tally("{b}", "{t} + {x}.max(0)"),
    Tally("{b}", "jnp.maximum({t}, {s})"),
    Tally("{b}", "{t} + {x}[-1]"),
    Tally("{x}[:, 0]", "jnp.roll({t}, 1) / 2 + {x}.mean(1)", "{t}[:, None]"),
    Tally("{x}.max(0)", "{x}.max(0)", "({x} == {t})", "({x} == {t}).sum(0)"),
)
SEPARABLE_ROWS = "{x}", "{x}", "{x}.sum(1)", "{s}", "{s} + {b}", "{b} * 2", "{t}", "{x}.max(0)"
COUPLED_ROWS = "jnp.tanh({s})", "{t} * {t}", "{x}[1]", "{x}.argmax(0)", "{x}.var(0)"


def tally(w):
    return w.pick(*COUPLED if w.couples(0.6) else SEPARABLE)


def row(w, has_tally):
    forms = COUPLED_ROWS if w.couples(0.25) else SEPARABLE_ROWS
    return w.pick(*(form for form in forms if has_tally or "{t}" not in form))


def filler(w):
    """Fills the templates of one loop, all with the same sum and the same vector."""
    total, vector = w.pick(*SUMS), w.floats(w.width)
    return lambda form, x, t=None: form.format(x=x, t=t, b=vector, s=total.format(x=x))
