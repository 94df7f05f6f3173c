"""Loops and branches. Each takes the state's name, and returns that of the state after it."""

from tests.fuzz.programs.loops import tallies
from tests.fuzz.programs.loops.sheet import Trip
from tests.fuzz.programs.loops.steps import across_lanes, feed_forward, step

POLICIES = "None", "None", "jax.checkpoint_policies.dots_saveable"
# How a state is put into a carry, and taken out.
LAYOUTS = (*[("{}", "{}")] * 8, ("{}.T", "{}.T"), ("{}.ravel()", "{}.reshape(-1, {width})"))


def _inside(w, x, trip, is_outermost):
    if is_outermost and w.chance(0.2):
        inner = [counted, branch, checkpoint] + [converging, ending_apart] * (not w.reverses)
        return w.pick(*inner)(w, x, trip, is_outermost=False)
    x = step(w, x, trip)
    return step(w, x, trip) if is_outermost and w.chance(0.25) else x


def _checkpointed(w, function):
    return f"jax.checkpoint({function}, policy={w.pick(*POLICIES)})"


def counted(w, x, outer=None, is_outermost=True, count=None, kinds=None):
    """A scan, or the same written as a `fori_loop` or unrolled. Only `count` makes it long."""
    kinds = kinds or ["scan"] * 5 + ["fori"] * 2 + ["unrolled"] * (2 if w.reverses else 0)
    kind, is_long = w.pick(*kinds), count is not None
    count = count or w.pick(*(2, 3, 4) if kind == "unrolled" else (1, 2, 3, 4, 5, 7))
    trip, body = Trip(w.fresh("i"), w.fresh("slices"), count), w.fresh("body")
    tally = tallies.tally(w) if is_outermost and w.chance(0.55) else None
    is_stacking = is_outermost and kind != "fori" and (is_long or w.chance(0.45))
    row = tallies.row(w, tally is not None) if is_stacking else "None"
    fill, (put, take) = tallies.filler(w), w.pick(*LAYOUTS)
    top = w.bind(f"{x}.max({int(not w.couples(0.5))}, keepdims=True)") if w.chance(0.06) else None
    with w.function(f"{body}(carry, {trip.index}, {trip.slices})"):
        y = w.bind(take.format("carry[0]", width=w.width))
        if tally and tally.read:
            y = w.bind(f"{y} + {fill(tally.read, y, 'carry[1]')} / 2")
        if top:
            y = w.bind(f"{y} - ({x} == {top})")
        y = _inside(w, y, trip, is_outermost and not is_long)
        if is_long:  # it neither grows nor forgets, and every iteration shows in the gradient
            drive = f"{w.sliced(trip, w.floats(count))} * {w.floats(w.lanes, w.width)}"
            y = w.bind(f"jnp.tanh({y} / 2 + {drive})")
        update = fill(tally.update, y, "carry[1]") if tally else None
        w.line(f"return ({put.format(y)}, {update}), {fill(row, y, 'carry[1]')}")
    start = f"({put.format(x)}, {fill(tally.start, x) if tally else None})"
    body = _checkpointed(w, body) if w.reverses and w.chance(0.15) else body
    stacks = f"[{', '.join(trip.stacks)}]"
    ended = w.bind(f"{kind}({body}, {start}, {stacks}, {_extent(w, kind, count)})")
    y = w.bind(take.format(f"{ended}[0][0]", width=w.width))
    if tally:
        w.results.append(fill(tally.result, y, f"{ended}[0][1]"))
    if is_stacking:
        w.results.append(_summary(w, f"{ended}[1]", row))
    return y


def layers(w, x):
    """A stack of layers that no cut passes through."""
    kind, body = w.pick("scan", "scan", "unrolled"), w.fresh("layer")
    count = w.pick(3, 4, 5) if kind == "unrolled" else w.pick(3, 6, 7, 12)
    trip = Trip(w.fresh("i"), w.fresh("slices"), count)
    with w.function(f"{body}(x, {trip.index}, {trip.slices})"):
        y = w.bind(across_lanes(w, "x", trip))
        y = step(w, y, trip) if w.chance(0.3) else y
        w.line(f"return {feed_forward(w, y, trip)}, None")
    body = _checkpointed(w, body) if w.chance(0.15) else body
    return w.bind(f"{kind}({body}, {x}, [{', '.join(trip.stacks)}], {_extent(w, kind, count)})[0]")


def _extent(w, kind, count):
    if kind == "fori":
        return w.integers(high=count) if not w.reverses and w.chance(0.5) else count
    unroll = ", unroll=2" if kind == "scan" and w.chance(0.05) else ""
    return f"{count}, reverse={w.chance(0.3)}{unroll}"


def _summary(w, rows, row):
    """The order of the rows shows in it."""
    if row == "{x}":
        return w.pick(f"({rows} ** 2).mean((1, 2))", f"in_order({rows}).sum(1)")
    return w.pick(rows, f"in_order({rows})")


def _ramp(w):
    """Sizes that differ from one tile of lanes to the next."""
    return f"2 ** jnp.linspace({w.pick('-2, 3', '3, -2')}, {w.lanes}, dtype=jnp.single)[:, None]"


def converging(w, x, outer=None, is_outermost=True):
    """A `while_loop` with one test for all lanes, which may look at them."""
    tests = (
        "abs({x}).max() > 1",
        "(abs({x}) > 1).any()",
        "({x} * {x}).mean() > 0.1",
        "abs({x}).sum(1).min() > 0.05",
        "abs({x}[-1]).sum() > 1",
    )
    test = w.pick(*tests) if w.couples(0.8) else f"{{n}} < {w.integers(high=4)}"
    body, fill = w.fresh("body"), tallies.filler(w)
    tally = tallies.tally(w) if is_outermost and w.chance(0.4) else None
    x = w.bind(f"{x} * {_ramp(w)}")
    with w.function(f"{body}(carry)"):
        y = w.bind("carry[1]")
        read = f" + {fill(tally.read, y, 'carry[2]')} / 64" if tally and tally.read else ""
        y = w.bind(f"{y} / 2 + jnp.tanh({step(w, y)}) / 16{read}")
        w.line(f"return carry[0] + 1, {y}, {fill(tally.update, y, 'carry[2]') if tally else None}")
    test = f"lambda carry: (carry[0] < 9) & ({test.format(x='carry[1]', n='carry[0]')})"
    start = f"(0, {x}, {fill(tally.start, x) if tally else None})"
    ended = w.bind(f"lax.while_loop({test}, {body}, {start})")
    if is_outermost:
        w.results += [f"{ended}[0]"] * w.chance(0.5)
        w.results += [fill(tally.result, f"{ended}[1]", f"{ended}[2]")] if tally else []
    return w.bind(f"{ended}[1]")


def ending_apart(w, x, outer=None, is_outermost=True):
    """A vmapped `while_loop`, or the same by hand, where a finished lane may not stand still."""
    mixed = f"jnp.tanh(v @ {w.weight(outer, w.width, w.width)})"
    limits, x = w.integers(w.lanes, high=5), w.bind(f"{x} * {_ramp(w)}")
    test = w.pick("n < limit", "abs(v).max(-1) > 1", "(n < limit) & ((v * v).sum(-1) > 1)")
    if w.couples(0.7):
        test = test.replace("limit", f"jnp.sort({limits})")
        kept = w.pick("v * 0.75", f"jnp.where(({test})[:, None], v / 2, v * 0.9)")
        loop = f"iterate(lambda n, v: ({test}).any(), lambda n, v: {kept} + {mixed} / 16, {x})"
        ended = w.bind(loop)
    else:
        loop = f"iterate(lambda n, v: {test}, lambda n, v: v / 2 + {mixed} / 16, v)"
        limits = w.pick(limits, f"jnp.arange({w.lanes}) * 6 // {w.lanes}")
        ended = w.bind(f"jax.vmap(lambda v, limit: {loop})({x}, {limits})")
    if is_outermost and w.chance(0.6):
        w.results.append(f"{ended}[0]{w.pick('', '.sum()', '.max()')}")
    return w.bind(f"{ended}[1]")


def branch(w, x, outer=None, is_outermost=True):
    count, branches = w.pick(2, 2, 3), []
    indices = f"(abs({x}[:, 0]).sum() * 3).astype('int32')", f"{x}[:, 0].argmax()"
    indices += (f"({x}[:, 1] > 0.1).sum()",)
    index = w.pick(*indices) if w.couples(0.6) else outer.index if outer else w.integers(high=5)
    row = tallies.row(w, False) if is_outermost and w.chance(0.4) else "None"
    fill = tallies.filler(w)
    for n in range(count):
        branches.append(w.fresh("branch"))
        with w.function(f"{branches[-1]}(x)"):
            y = _inside(w, "x", outer, is_outermost and n == 0) if n < 2 else w.bind("-x")
            w.line(f"return {y}, {fill(row, y)}")
    if count == 2:
        chosen = w.bind(f"lax.cond({index} % 2 == 0, {', '.join(branches)}, {x})")
    else:
        chosen = w.bind(f"lax.switch({index} % 3, [{', '.join(branches)}], {x})")
    if row != "None":
        w.results.append(f"in_order({chosen}[1])")
    return w.bind(f"{chosen}[0]")


def checkpoint(w, x, outer=None, is_outermost=True):
    inner = w.fresh("inner")
    with w.function(f"{inner}(x)"):
        y = counted(w, "x", is_outermost=False) if is_outermost else step(w, "x", outer)
        w.line(f"return {y}")
    return w.bind(f"{_checkpointed(w, inner)}({x})")


def mapped(w, x):
    """A loop along the lanes themselves. With a carry, it must run in order."""
    mixed = f"jnp.tanh(v @ {w.weight(None, w.width, w.width)})"
    if w.couples(0.8):
        body = f"lambda c, v: (c / 2 + v, {mixed} + c / 4)"
        start = w.floats(w.width)
        return w.bind(f"lax.scan({body}, {start}, {x}, reverse={w.chance(0.3)})[1]")
    batch = w.pick(None, None, None, 4, 7)
    if w.chance(0.3):
        rows = f"({x}, jnp.arange({w.lanes}))"
        body = f"lambda v, n: lax.cond(n % 3 == 0, lambda: {mixed}, lambda: -v)"
        return w.bind(f"lax.map(lambda row: ({body})(*row), {rows}, batch_size={batch})")
    return w.bind(f"lax.map(lambda v: {mixed}, {x}, batch_size={batch})")
