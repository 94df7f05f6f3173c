"""Lowers `forall` to nested loops, which may be spread over the devices of a mesh."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from jax.sharding import AxisType, NamedSharding, PartitionSpec

from jaxtile.frontend.partitioning.collectives import own_bits
from jaxtile.ir.control import MESH_AXIS, Forall
from jaxtile.ir.types import INDEX, Value
from jaxtile.lowering.control import loops
from jaxtile.lowering.control.runs import StepRange, find_step_ranges
from jaxtile.lowering.faults import fault
from jaxtile.lowering.scope import Scope
from jaxtile.lowering.slices import is_traced
from jaxtile.rewrites.distribute import Blocks, as_loops, find_blocks, localized, with_masks


def run_forall(scope: Scope, op: Forall) -> Sequence[Any]:
    axis = dict(op.attributes).get(MESH_AXIS)
    if axis is None or not op.counts:
        return scope.run(as_loops(op), [])
    (count,) = scope.sizes(op.counts[:1])
    if not isinstance(count, int):
        raise fault(op, "needs a static number of iterations to be spread over a mesh")
    if op.has_effects:
        raise fault(op, "has effects, so it cannot be spread over a mesh")
    if count <= 0:
        return [scope.values[output] for output in op.outputs]
    return _ForallOnMesh(scope, op, _find_mesh(scope, op, axis), axis, count).run()


def _find_mesh(scope: Scope, op: Forall, axis: str) -> Any:
    """Returns the mesh that has `axis`: that of `jax.set_mesh`, or else an operand's."""
    arrays = (x for x in map(scope.values.__getitem__, op.reads) if isinstance(x, jax.Array))
    shardings = (
        jax.typeof(x).sharding if isinstance(x, jax.core.Tracer) else x.sharding for x in arrays
    )
    meshes = [jax.sharding.get_abstract_mesh()]
    meshes += [sharding.mesh for sharding in shardings if isinstance(sharding, NamedSharding)]  # type: ignore[misc]
    for mesh in meshes:
        if axis in mesh.axis_names:
            if axis in mesh.manual_axes:
                raise fault(op, f"is inside a shard_map over its own mesh axis, {axis!r}")
            return mesh
    names = sorted({str(name) for mesh in meshes for name in mesh.axis_names})
    found = f"the axes at hand are {names}" if names else "call it under jax.set_mesh(mesh)"
    raise fault(op, f"is spread over the mesh axis {axis!r}, but there is none: {found}")


class _ForallOnMesh:
    """Each device runs `share` consecutive iterations of the first axis.

    A tensor that those iterations see in consecutive blocks is sharded. Any other is replicated,
    and if it is an output, each element comes from the device that wrote it.
    """

    def __init__(self, scope: Scope, op: Forall, mesh: Any, axis: str, count: int) -> None:
        self.scope, self.mesh, self.axis, self.count = scope, mesh, axis, count
        self.devices = mesh.shape[axis]
        self.share = -(-count // self.devices)
        known = {v: x for v in op.reads if isinstance(x := scope.values[v], int)}
        wholes = dict(zip(op.shared, op.outputs))
        self.blocks = {
            value: blocks
            for value, blocks in find_blocks(op, known).items()
            if scope.values[wholes.get(value, value)].shape[blocks.axis] <= count * blocks.size
        }
        self.first = Value(INDEX)  # of a device's iterations
        self.shapes = [scope.values[output].shape for output in op.outputs]
        self.scattered = [n for n, shared in enumerate(op.shared) if shared not in self.blocks]
        self.op = localized(op, self.blocks, self.first)

    def run(self) -> list[Any]:
        op, scope = self.op, self.scope
        captured = [value for value in op.body.captures if value is not self.first]
        passed = [value for value in captured if is_traced(scope.values[value])]
        values = [*op.shared, *passed]
        arrays = [scope.array(value) for value in (*op.outputs, *passed)]
        specs = tuple(self._spec(self.blocks.get(value)) for value in values)
        arrays = [self._padded(x, self.blocks.get(value)) for x, value in zip(arrays, values)]
        outputs = len(op.outputs)

        def on_each_device(*shards: Any) -> tuple[Any, ...]:
            outside = {v: scope.values[v] for v in op.reads if v in scope.values}
            unsharded = replace(scope.workarounds, sharded=False)
            inner = replace(scope, values=outside, workarounds=unsharded, callees={})
            inner.values.update(zip(passed, shards[outputs:]))
            return tuple(self._iterate(inner, shards[:outputs]))

        spread = jax.shard_map(
            on_each_device,
            mesh=self.mesh,
            in_specs=specs,
            out_specs=specs[:outputs],
            axis_names=set(self.mesh.axis_names) - set(self.mesh.manual_axes),
            check_vma=False,
        )
        results = jax.jit(spread)(*map(self._resharded, arrays, specs))
        whole = (self._resharded(result, PartitionSpec()) for result in results)
        return [lax.slice(x, [0] * x.ndim, shape) for x, shape in zip(whole, self.shapes)]

    def _iterate(self, scope: Scope, dests: Sequence[Any]) -> list[Any]:
        masks = [jnp.zeros(dests[n].shape, bool) for n in self.scattered]
        *setup, loop = as_loops(with_masks(self.op, self.scattered)).ops
        first = scope.values[self.first] = lax.axis_index(self.axis) * self.share
        for op in setup:
            scope.values.update(zip(op.results, scope.apply(op)))
        carried = [*dests, *masks]
        scope.values.update(zip(loop.inits, carried))  # type: ignore[attr-defined]
        for run in find_step_ranges(scope, loop, self.count):  # type: ignore[arg-type]
            if run.count == self.share * self.devices:
                own = StepRange(first, self.share, run.pins)
            else:
                start = jnp.maximum(first, run.first)
                stop = jnp.minimum(first + self.share, run.first + run.count)
                own = StepRange(start, stop - start, run.pins)
            carried = loops.run_steps(scope, loop, own, carried)  # type: ignore[arg-type]
        results = carried[: len(dests)]
        for n, written in zip(self.scattered, carried[len(dests) :]):
            if jnp.issubdtype(dests[n].dtype, jnp.floating):
                bits = lax.psum(own_bits(results[n], written), self.axis)
                total = lax.bitcast_convert_type(bits, dests[n].dtype)
            else:
                total = lax.psum(jnp.where(written, results[n], 0), self.axis)
            anywhere = lax.psum(written.astype(jnp.int32), self.axis) > 0
            results[n] = jnp.where(anywhere, total.astype(dests[n].dtype), dests[n])
        return results

    def _spec(self, blocks: Blocks | None) -> PartitionSpec:
        return PartitionSpec(*([] if blocks is None else [*[None] * blocks.axis, self.axis]))

    def _padded(self, array: Any, blocks: Blocks | None) -> Any:
        """Pads the sharded axis of `array`, so that every device gets a full share."""
        if blocks is None:
            return array
        widths = [(0, 0, 0)] * array.ndim
        missing = self.devices * self.share * blocks.size - array.shape[blocks.axis]
        widths[blocks.axis] = (0, missing, 0)
        if not missing:
            return array
        whole = self._resharded(array, PartitionSpec())
        return lax.pad(whole, jnp.zeros((), array.dtype), widths)

    def _resharded(self, array: Any, spec: PartitionSpec) -> Any:
        """Reshards `array` along explicit axes, where JAX's types need what the IR's lack."""
        kinds = dict(zip(self.mesh.axis_names, self.mesh.axis_types))
        if AxisType.Explicit not in kinds.values():
            return array
        explicit = spec if kinds[self.axis] == AxisType.Explicit else PartitionSpec()
        return jax.sharding.reshard(array, NamedSharding(self.mesh, explicit))
