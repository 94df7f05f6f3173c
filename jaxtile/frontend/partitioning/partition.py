"""Decides how each value of a jaxpr is sharded, and traces the program of one device."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import jax
from jax.extend import core
from jax.sharding import AxisType, PartitionSpec

from jaxtile.compat import open_jaxpr
from jaxtile.frontend.jaxprs.attachments import axes_of
from jaxtile.frontend.jaxprs.program import (
    Inlining,
    Program,
    array_type,
    equations,
    flatten,
    trace,
    with_constants_first,
)
from jaxtile.frontend.partitioning.graph import Graph, Layout, layout_of
from jaxtile.frontend.partitioning.propagation import Propagation
from jaxtile.frontend.partitioning.shards import Devices
from jaxtile.frontend.partitioning.tracing import DeviceTracer

T = TypeVar("T")
Guesses = Sequence[PartitionSpec | None]


@dataclass(frozen=True, eq=False)
class Partition:
    graph: Graph
    devices: Devices
    regathers: bool = False  # at each use of a value, and does not keep what it gathered

    @property
    def mesh(self) -> Any:
        return self.graph.mesh

    @property
    def in_specs(self) -> list[PartitionSpec]:
        return list(map(self._spec, self.graph.program.inputs))

    @property
    def assumed(self) -> list[bool]:
        """Says for each input whether its spec is a guess, which no type or constraint gave."""
        is_typed = self.devices.sizes.keys().isdisjoint(self.mesh.auto_axes)
        return [not is_typed and var not in self.graph.told for var in self.graph.program.inputs]

    @cached_property
    def jaxpr(self) -> core.Jaxpr:
        """The program of one device. Its constants come first among its inputs."""
        return with_constants_first(self._traced, "shard")

    def variants(self) -> Iterator[Partition]:
        """Yields this partition, and then one that holds less but gathers more, if there is one."""
        yield self
        if self._gathers and (other := replace(self, regathers=True))._gathers > self._gathers:
            yield other

    def on_each_device(self, run: Callable[..., Sequence[Any]], *args: Any) -> list[Any]:
        """Applies `run`, a form of `jaxpr`, to shards of `args`, which have no explicit axes."""
        on_shards = partial(run, *open_jaxpr(self._traced)[1])
        return self._mapped(on_shards, self.in_specs, list(map(self._spec, self._results)), args)

    def on_one_device(self, action: Callable[[], T]) -> T:
        """Calls `action` inside `shard_map`, where it can trace collectives, as importing may."""
        found: list[T] = []

        def run() -> list[Any]:
            found.append(action())
            return []

        jax.make_jaxpr(lambda: self._mapped(run, [], [], ()))()
        return found[0]

    @property
    def _results(self) -> list[core.Var]:
        return [link.results[0] for link in self.graph.outputs]

    @property
    def _gathers(self) -> int:
        return sum(eqn.primitive.name == "all_gather" for eqn in equations(self.jaxpr))

    @cached_property
    def _traced(self) -> Any:
        def shard(var: core.Var) -> Any:
            whole = array_type(var)
            shape = self.devices.shape(whole.shape, self.graph.layout(var))
            return jax.core.ShapedArray(shape, whole.dtype, whole.weak_type)

        def run(*args: Any) -> list[Any]:
            tracer = DeviceTracer(self.graph, self.devices, self.regathers)
            return tracer.run(self.graph.program, args, self._results)

        return self.on_one_device(lambda: trace(run, list(map(shard, self.graph.program.inputs))))

    def _spec(self, var: core.Var) -> PartitionSpec:
        return self.devices.spec(self.graph.layout(var), array_type(var).ndim)

    def _mapped(self, run: Callable[..., Any], ins: Any, outs: Any, args: Sequence[Any]) -> Any:
        automatic = self.mesh.update_axis_types(dict.fromkeys(self.mesh.axis_names, AxisType.Auto))
        with jax.sharding.use_abstract_mesh(automatic):
            mapped = jax.shard_map(in_specs=tuple(ins), out_specs=outs, check_vma=False)
            return mapped(lambda *shards: list(run(*shards)))(*args)


def partitioned(
    jaxpr: core.Jaxpr, mesh: Any, guesses: Guesses, how: Inlining, scatters_sums: bool
) -> Partition:
    """Decides how `jaxpr` is spread over `mesh`, or raises Declined to leave that to XLA.

    `guesses` apply to the inputs whose sharding neither a type nor a constraint gives.
    """
    graph = Graph(flatten(jaxpr, how), mesh, how)
    inputs, outputs = (list(map(_typed, atoms)) for atoms in (jaxpr.invars, jaxpr.outvars))
    guessed = [{} if spec is None else layout_of(spec, mesh.auto_axes) for spec in guesses]
    axes = _axis_order(graph.program, mesh, guesses)
    for axis in axes:
        Propagation(graph, axis).run(inputs, outputs, guessed)
    return Partition(graph, Devices({axis: mesh.shape[axis] for axis in axes}, scatters_sums))


def _typed(atom: Any) -> Layout:
    sharding = array_type(atom).sharding
    return layout_of(sharding.spec, sharding.mesh.explicit_axes)


def _axis_order(program: Program, mesh: Any, guesses: Guesses) -> list[str]:
    """Orders the mesh axes. Those that share a dim keep the user's order, so no shard is moved."""
    constraints = (eqn for eqn in program.eqns if eqn.primitive.name == "sharding_constraint")
    specs = [array_type(var).sharding.spec for var in program.inputs]
    specs += [*(eqn.params["sharding"].spec for eqn in constraints), *filter(None, guesses)]
    shared = (axis for spec in specs for axes in axes_of(spec) if len(axes) > 1 for axis in axes)
    return [axis for axis in dict.fromkeys((*shared, *mesh.axis_names)) if mesh.shape[axis] > 1]
