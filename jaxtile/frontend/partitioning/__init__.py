"""From a jaxpr of whole arrays to the jaxpr that each device of a mesh runs on its shards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import jax
from jax.extend import core
from jax.sharding import PartitionSpec

from jaxtile.compat import open_jaxpr
from jaxtile.frontend.jaxprs.program import Inlining, Program, array_type, flatten, trace
from jaxtile.frontend.partitioning.graph import Graph, Layout, axes_of, layout_of
from jaxtile.frontend.partitioning.interpreter import Interpreter
from jaxtile.frontend.partitioning.propagation import Propagation
from jaxtile.frontend.partitioning.shards import Devices

__all__ = ["Partition", "partitioned"]

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Partition:
    jaxpr: core.Jaxpr  # of one device. Its constants come first among its inputs.
    constants: Sequence[Any]
    mesh: Any
    in_specs: Sequence[PartitionSpec]
    out_specs: Sequence[PartitionSpec]
    assumed: Sequence[bool]  # for each input, whether neither its type nor a constraint told

    def on_each_device(self, run: Callable[..., Sequence[Any]], *args: Any) -> list[Any]:
        """`run` stands for `jaxpr`, and `args` are whole arrays, with no explicit axes."""
        on_shards = partial(run, *self.constants)
        return _mapped(on_shards, self.mesh, self.in_specs, self.out_specs, args)

    def on_one_device(self, action: Callable[[], T]) -> T:
        """For an action that may trace parts of `jaxpr` again."""
        return _on_one_device(self.mesh, action)


def partitioned(
    jaxpr: core.Jaxpr,
    mesh: Any,
    guesses: Sequence[PartitionSpec | None],
    how: Inlining,
    scatters_sums: bool,
) -> Partition:
    """`guesses` are for the inputs of which nothing tells. Raises Declined to leave it to XLA."""
    graph = Graph(program := flatten(jaxpr, how), mesh, how)
    inputs, outputs = (list(map(_typed, atoms)) for atoms in (jaxpr.invars, jaxpr.outvars))
    guessed = [{} if spec is None else layout_of(spec, mesh.auto_axes) for spec in guesses]
    devices = Devices({a: mesh.shape[a] for a in _axis_order(program, mesh, guesses)}, scatters_sums)
    for axis in devices.sizes:
        Propagation(graph, axis).run(inputs, outputs, guessed)
    results = [node.results[0] for node in graph.outputs]
    in_specs, out_specs = (
        [devices.spec(graph.layout(var), array_type(var).ndim) for var in variables]
        for variables in (program.inputs, results)
    )
    shards = [
        jax.core.ShapedArray(devices.shape(t.shape, graph.layout(var)), t.dtype, t.weak_type)
        for var, t in zip(program.inputs, map(array_type, program.inputs))
    ]

    def run(*args: Any) -> list[Any]:
        return Interpreter(graph, devices).run(program, args, results)

    own, constants = open_jaxpr(_on_one_device(mesh, partial(trace, run, shards)))
    names = core.DebugInfo("jaxtile", "shard", None, None)
    own = core.Jaxpr([], [*own.constvars, *own.invars], own.outvars, own.eqns, own.effects, names)
    told = {id(link.operands[0]) for link in graph.asked}
    assumed = [
        id(var) not in told and not typed.keys() >= devices.sizes.keys()
        for var, typed in zip(program.inputs, inputs)
    ]
    return Partition(own, constants, mesh, in_specs, out_specs, assumed)


def _typed(atom: Any) -> Layout:
    sharding = array_type(atom).sharding
    return layout_of(sharding.spec, sharding.mesh.explicit_axes)


def _axis_order(program: Program, mesh: Any, guesses: Sequence[PartitionSpec | None]) -> list[str]:
    """Axes that share a dim keep the order that the user gave them, so that no shard is moved."""
    constraints = (eqn for eqn in program.eqns if eqn.primitive.name == "sharding_constraint")
    specs = [array_type(var).sharding.spec for var in program.inputs]
    specs += [*(eqn.params["sharding"].spec for eqn in constraints), *filter(None, guesses)]
    shared = (axis for spec in specs for axes in axes_of(spec) if len(axes) > 1 for axis in axes)
    return [axis for axis in dict.fromkeys((*shared, *mesh.axis_names)) if mesh.shape[axis] > 1]


def _mapped(
    run: Callable[..., Sequence[Any]], mesh: Any, ins: Any, outs: Any, args: Sequence[Any]
) -> list[Any]:
    automatic = mesh.update_axis_types(dict.fromkeys(mesh.axis_names, jax.sharding.AxisType.Auto))
    with jax.sharding.use_abstract_mesh(automatic):
        specs = {"in_specs": tuple(ins), "out_specs": list(outs)}
        return jax.shard_map(lambda *xs: list(run(*xs)), check_vma=False, **specs)(*args)


def _on_one_device(mesh: Any, action: Callable[[], T]) -> T:
    found: list[T] = []

    def run() -> list[Any]:
        found.append(action())
        return []

    jax.make_jaxpr(lambda: _mapped(run, mesh, (), (), ()))()
    return found[0]
