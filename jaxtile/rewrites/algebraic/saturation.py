"""Keeps a softmax's gradient exactly zero where one element has all the weight.

That gradient holds `d - sum(p * d)`, which cancels exactly where `p` is one-hot. A sum over another
copy of `d` leaves a rounding error there, and a low temperature multiplies it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from jaxtile.analysis.uses import Uses
from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import GUARD, Op
from jaxtile.ir.payloads import Reduce
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.types import BOOL, Value
from jaxtile.rewrites.edit import Edit
from jaxtile.tiling.rescaling import Axes, Link, exponential_chains, step_back

Powers = Counter[Hashable]  # of each value, with the loops of its axes, in a product
_SIGN = "sign"
_EXPONENTS = {"mul": (1, 1), "div": (1, -1), "neg": (1,), "copy": (1,), "square": (2,)}


def keep_cancellation(edit: Edit, op: Op) -> None:
    """Zeroes each difference that would vanish if a sum weighted by exponentials had one term.

    Sound where a weight equals the sum of all, since the others are then below its last bit.
    A difference that is not finite becomes NaN, as it would have.
    """
    if isinstance(op, Structured) and op.payload == Reduce("add") and len(op.inputs) == 1:
        chain = next(exponential_chains(edit.uses, op), None)
        if chain is not None and len(chain) > 2 and edit.uses.splat(op.outputs[0]) == 0:
            _guard_differences(edit, op, chain[-1])


def _guard_differences(edit: Edit, weighted: Structured, exp: Link) -> None:
    uses, weights = edit.uses, (exp.op.result, exp.loops_of(1))
    terms = _powers(uses, Link(weighted, 0, tuple(range(len(weighted.iterators)))), 0)
    kept = weighted.output_maps[0].used_loops
    total = next(_sums(uses, exp, kept), None)
    for op in _differences(uses, weighted.result) if total else ():
        link = Link(op, 0, tuple(range(len(op.iterators))))
        sides = [_powers(uses, link, n) for n in (0, 1)]
        sides[1][_SIGN] += elementwise_name(op) == "add"
        loops = _matching_loops(terms, sides)
        if total is None or loops is None or op in edit.replaced:
            continue
        weight, whole, result = (
            (value, tuple(loops[n] for n in axes))
            for value, axes in (weights, total, (weighted.result, kept))
        )
        alone = Powers({_placed(key, loops): power for key, power in terms.items()})
        sides[0].subtract(sides[1])
        ratio = _substituted(_substituted(sides[0], result, alone), whole, Powers([weight]))
        is_one = all(power % 2 == 0 if key == _SIGN else not power for key, power in ratio.items())
        if is_one:
            _zero_where_equal(edit, op, weight, whole)


def _powers(uses: Uses, link: Link, position: int) -> Powers:
    inner = step_back(uses, link, position)
    name = None if inner is None else elementwise_name(inner.op)
    if inner is None or name not in (*_EXPONENTS, "integer_pow"):
        return Powers([(link.op.inputs[position], link.loops_of(position))])
    found = Powers({_SIGN: int(name == "neg")})
    params = dict(getattr(inner.op.payload, "params", ()))
    for n, exponent in enumerate(_EXPONENTS.get(name or "") or (params["y"],)):
        found.update({key: power * exponent for key, power in _powers(uses, inner, n).items()})
    return found


def _sums(uses: Uses, exp: Link, kept: Axes) -> Iterator[tuple[Value, Axes]]:
    """The plain sums of the exponential that keep the loops `kept`."""
    for op in uses.users[exp.op.result]:
        if isinstance(op, Structured) and op.payload == Reduce("add") and len(op.inputs) == 1:
            loops = dict(zip(op.maps[0].used_loops, exp.loops_of(1)))
            axes = tuple(loops[n] for n in op.output_maps[0].used_loops)
            if set(axes) == set(kept) and uses.splat(op.outputs[0]) == 0:
                yield op.result, axes
    # A sum that was saved is known by the guard on the scores, which tests whether it is finite.
    links = [exp]
    for depth, link in enumerate(links):
        if link.op.origin.is_guard and elementwise_name(link.op) == "is_finite":
            yield from [(link.op.inputs[0], link.loops_of(0))] * (set(link.loops) == set(kept))
        steps = (step_back(uses, link, n) for n in range(len(link.op.inputs)))
        links += [step for step in steps if step and (step.op.origin.is_guard or depth == 0)]


def _differences(uses: Uses, value: Value) -> Iterator[Structured]:
    """The sums and differences of which `value` is a factor of one side."""
    users: list[Op] = list(uses.users[value])
    for op in users:
        if elementwise_name(op) in _EXPONENTS:
            users += uses.users[op.result]
        elif elementwise_name(op) in ("add", "sub") and isinstance(op, Structured):
            yield op


def _matching_loops(terms: Powers, sides: list[Powers]) -> dict[int, int] | None:
    """The difference's loop for each of the sum's, from a factor that both read in full."""
    placed = [key for key in terms if isinstance(key, tuple)]
    rank = max(len(axes) for _, axes in placed)
    for key in (key for side in sides for key in side if isinstance(key, tuple)):
        for value, axes in placed:
            if value is key[0] and len(axes) == rank:
                return dict(zip(axes, key[1]))
    return None


def _placed(key: Hashable, loops: dict[int, int]) -> Hashable:
    return (key[0], tuple(loops[n] for n in key[1])) if isinstance(key, tuple) else key


def _substituted(powers: Powers, old: Hashable, new: Powers) -> Powers:
    exponent = powers.pop(old, 0)
    powers.update({key: power * exponent for key, power in new.items()})
    return powers


def _zero_where_equal(edit: Edit, op: Structured, *sides: tuple[Value, Axes]) -> None:
    b, kept = Builder(op.origin), op.output_maps[0].used_loops
    difference = b.add(op, op.result.type).result
    b.origin = replace(op.origin, scope=f"{op.origin.scope}/{GUARD}")
    placed = ((value, [kept.index(n) for n in loops]) for value, loops in sides)
    is_alone = b.elementwise("eq", *placed, dtype=BOOL)
    zero_or_nan = b.elementwise("mul", difference, b.constant(0.0, op.result.dtype))
    zeroed = b.elementwise("select_n", is_alone, difference, zero_or_nan)
    edit.replace([op], b.ops, [zeroed])
