"""Random programs whose large values pass through loops, branches and cumulative ops.

The state has one row for each *lane*. In about half of the programs the lanes are independent, and
in the rest one place ties them together. The budget is too small for the state, or for its stack.
"""

import jax

from tests.fuzz.programs.case import REVERSE_MODES, Case
from tests.fuzz.programs.loops import control, cumulative
from tests.fuzz.programs.loops.sheet import Sheet
from tests.fuzz.programs.loops.steps import step

MODE_SHARES = {"call": 46, "grad": 12, "loss": 20, "around": 14, "jvp": 3, "vmap": 5}
STEP_COUNTS = 37, 61, 64, 97, 100, 127, 211, 243, 331
ENDS = (
    "({x} * {x}).sum() / 16",
    "{x}.sum(1)",
    "in_order({x})",
    "jax.nn.logsumexp({x}, 1).sum() / 16",
    "jax.nn.logsumexp({x}, 0)",
    "(({x} - {first}) ** 2).sum(0) / 16",
)
LEAST_BUDGET = 6 * 1024


def random_loop_case(rng, mode=None, nudged=None):
    mode = mode or rng.choices(list(MODE_SHARES), list(MODE_SHARES.values()))[0]
    nudged = rng.random() < 0.5 if nudged is None else nudged
    kinds = [_wide] * 6 + [_summed] + [_long, _long, _deep, _deep] * (mode in REVERSE_MODES)
    kind, written = rng.choice(kinds), []
    jax.eval_shape(lambda: written.extend(kind(rng, mode, nudged)))
    w, states = written
    returned = f"[{', '.join(w.results)}]"
    return Case(
        w.source(f"loss({returned})" if mode == "loss" else returned),
        tuple(w.arguments.values()),
        max(int(states * 4 * w.lanes * w.width), LEAST_BUDGET),
        mode,
        seed=rng.randrange(1000),
        nudged=nudged,
    )


def _write(w, *parts):
    """The state is made from small arguments, and ends in a small result."""
    first = x = w.bind(f"{w.floats(w.lanes, 3)} @ {w.floats(3, w.width)}")
    for part in parts:
        x = part(w, x)
    w.results.append(w.pick(*ENDS).format(x=x, first=first))


def _wide(rng, mode, nudged):
    """Many lanes. Like the others, it returns the program, and its budget in states."""
    # A ragged end doubles the code to compile.
    shape = rng.choice([(512, 16), (768, 8), (384, 16), (512, 12), (509, 16), (601, 12), (96, 96)])
    w = Sheet(rng, mode, nudged, *shape, coupling=int(rng.random() < 0.55))
    kinds = [control.counted] * 6 + [control.branch] * 2 + [control.mapped]
    kinds += [control.checkpoint] if w.reverses else [control.converging, control.ending_apart] * 2
    _write(w, *(w.pick(*kinds) for _ in range(2 if w.chance(0.1) else 1)))
    return w, w.pick(1, 2, 3, 4) if w.differentiates or mode == "vmap" else w.pick(0.4, 0.6, 0.9)


def _deep(rng, mode, nudged):
    """Layers that tie their lanes together, with room for little more than each one's input."""
    w = Sheet(rng, mode, nudged, rng.choice([128, 131, 256]), 16, coupling=0)
    _write(w, control.layers)
    return w, w.pick(8, 11, 14, 18, 24)


def _long(rng, mode, nudged):
    """A small state and many steps, whose carries do not fit."""
    shape = rng.choice([(2, 32), (4, 16), (16, 16), (7, 24)])
    w = Sheet(rng, mode, nudged, *shape, coupling=rng.choice([0, 1, 3]))
    count = w.pick(*STEP_COUNTS)
    _write(w, lambda w, x: control.counted(w, x, count=count, kinds=["scan"] * 4 + ["fori"]))
    return w, w.pick(16, 24, 32, count / 2)


def _summed(rng, mode, nudged):
    """So many lanes that one column of the state hardly fits."""
    w = Sheet(rng, mode, nudged, rng.choice([2048, 2053, 3000]), rng.choice([2, 4, 6]), coupling=0)
    _write(w, *[step] * w.chance(0.3), w.pick(*cumulative.KINDS))
    return w, w.pick(0.5, 1, 2) if w.differentiates else w.pick(0.15, 0.3, 0.6)
