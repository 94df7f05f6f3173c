"""Divides the steps of a loop into runs, within each of which every size stays the same.

JAX needs static shapes, so a size such as `min(4, n - i)` cannot be traced. Where `n` is static,
a nest's loops have been peeled by now. Where it is known only as the function is called, the size
is worked out here, and *pinned* while a run of steps is traced.
"""

from __future__ import annotations

import itertools
from dataclasses import replace
from typing import Any, NamedTuple

import jax

from jaxtile.errors import Declined
from jaxtile.ir import tensor
from jaxtile.ir.affine import Extent, evaluate
from jaxtile.ir.control import For, Forall, Switch
from jaxtile.ir.destinations import result_sizes, tied_outputs
from jaxtile.ir.ops import Op, Size
from jaxtile.ir.scalar import Affine, Constant, Scalar
from jaxtile.ir.types import DType, Value
from jaxtile.lowering.arrays import Splat
from jaxtile.lowering.faults import depends_on_data, fault
from jaxtile.lowering.scope import Scope
from jaxtile.lowering.slices import is_traced

MOST_RUNS = 256


class StepRange(NamedTuple):
    """Steps `first` to `first + count`, counted from 0. Either may be traced, or symbolic."""

    first: Any
    count: Any
    pins: dict[Value, Any]


def find_step_ranges(scope: Scope, loop: For, trips: Any) -> list[StepRange]:
    varying = _varying_sizes(loop)
    if not varying:
        return [StepRange(0, trips, {})]
    lower, step = scope.sizes([loop.lower, loop.step])
    if is_traced(lower, step, trips):
        raise depends_on_data(next(iter(varying.values())))
    producer = {result: op for op in loop.body.walk() for result in op.results}

    def pins_at(trip: Any, trips_if_full: Any = None) -> dict[Value, Any]:
        known = _Known(scope, loop, producer, trip, trips_if_full)
        known[loop.variable] = lower + trip * step
        for value, user in varying.items():
            try:
                if is_traced(known[value]):
                    raise depends_on_data(user)
            except Declined:
                raise depends_on_data(user) from None
        return {value: known[value] for value in varying}

    if not isinstance(trips, int):
        # Sizes found at two unrelated steps agree only if they do not depend on the step.
        probes = jax.export.symbolic_shape("one_step, another_step", scope=trips.scope)
        full, again = (pins_at(probe, trips) for probe in probes)
        if full != again:
            raise fault(loop, "has a symbolic bound, and sizes that change before its last step")
        last = jax.core.max_dim(trips - 1, 0)
        return [StepRange(0, last, full), StepRange(last, trips - last, pins_at(last))]
    runs: list[StepRange] = []
    for pins, group in itertools.groupby(range(trips), pins_at):
        steps = list(group)
        runs.append(StepRange(steps[0], len(steps), pins))
        if len(runs) > MOST_RUNS:
            raise fault(loop, f"changes its sizes more than {MOST_RUNS} times; JAX traces each")
    return runs


def _sizes_of(op: Op) -> tuple[Size, ...]:
    """Returns the operands that JAX must know while it traces."""
    match op:
        case tensor.ExtractSlice() | tensor.InsertSlice():
            return op.sizes + op.strides
        case tensor.Empty() | tensor.ExpandShape():
            return op.sizes
        case tensor.Pad():
            return op.low + op.high
        case tensor.Dim():
            return (op.axis,)
    return ()


def _varying_sizes(loop: For) -> dict[Value, Op]:
    """Returns the sizes to pin, each with an op that needs it. An inner loop pins its own."""
    ops = list(loop.body.walk())
    needed = [(size, op) for op in ops for size in _sizes_of(op) if isinstance(size, Value)]
    if not needed:
        return {}
    follows_loop = {loop.variable}
    follows_inner: dict[Value, tuple[Size, ...]] = {}  # each with what it is computed from
    for op in ops:
        if isinstance(op, For):
            follows_inner[op.variable] = op.lower, op.upper, op.step
        elif isinstance(op, Forall):
            follows_inner |= dict.fromkeys(op.variables, op.counts)
        elif isinstance(op, Affine | Scalar | Switch):
            if any(value in follows_inner for value in op.reads):
                follows_inner |= dict.fromkeys(op.results, op.reads)
            elif not follows_loop.isdisjoint(op.reads):
                follows_loop.update(op.results)
    varying: dict[Value, Op] = {}
    while needed:
        value, user = needed.pop()
        if value in follows_loop:
            varying[value] = user
        needed += [(v, user) for v in follows_inner.pop(value, ()) if isinstance(v, Value)]
    return varying


class _Known(dict[Value, Any]):
    """The scalars of one step, and the shapes of its tensors, each worked out when asked for.

    If `trips_if_full` is given, `trip` stands for any step but the last of that many.
    """

    def __init__(
        self, scope: Scope, loop: For, producer: dict[Value, Op], trip: Any, trips_if_full: Any
    ) -> None:
        self.outer, self.loop, self.producer = scope, loop, producer
        self.trip, self.trips_if_full = trip, trips_if_full
        self.scope = replace(scope, values=self, pins={})

    def __missing__(self, value: Value) -> Any:
        op = self.producer.get(value)
        if value in self.outer.values or value in self.outer.pins:
            self[value] = self.outer.pins.get(value, self.outer.values.get(value))
        elif not isinstance(value.type, DType):
            self[value] = Splat(None, self._shape(op, value), None)
        elif isinstance(op, Affine) and (size := self._full_tile(op)) is not None:
            self[value] = size
        elif isinstance(op, Constant | Affine | Scalar | tensor.Dim | Switch):
            self.update(zip(op.results, self.scope.apply(op)))
        else:
            raise Declined("it is read from data")
        return self[value]

    def _shape(self, op: Op | None, value: Value) -> tuple[Any, ...]:
        if op is not None:
            return tuple(evaluate(size, self._leaf) for size in result_sizes(op, value))
        for loop in (self.loop, *self.loop.body.walk()):
            if isinstance(loop, For | Forall) and value in loop.body.args:
                from_the_end = loop.body.args.index(value) - len(loop.body.args)
                return tuple(self[(tied_outputs(loop) or ())[from_the_end]].shape)
        raise Declined("its shape is not known")

    def _leaf(self, leaf: Extent | Value) -> Any:
        return self[leaf] if isinstance(leaf, Value) else self[leaf.value].shape[leaf.axis]

    def _full_tile(self, op: Affine) -> Any:
        """Returns `size` for `min(size, length - size * trip)`, as it is until the last step.

        A length under one tile has no such step, but JAX still checks the step's shapes.
        """
        if self.trips_if_full is None or op.kind != "min" or len(op.map.results) != 2:
            return None
        choices = [evaluate(r, lambda leaf: self[op.args[leaf.position]]) for r in op.map.results]
        for size, rest in (choices, choices[::-1]):
            if isinstance(size, int) and size > 0:
                length = rest + size * self.trip
                if (length + size - 1) // size == self.trips_if_full:
                    return jax.core.min_dim(size, length)
        return None
