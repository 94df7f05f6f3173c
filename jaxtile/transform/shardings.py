"""Turns `in_shardings=` into a constraint on each argument inside the traced function.

JAX's own rules then carry each through every transformation, to where the call is partitioned.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, cast

import jax
from jax.sharding import AbstractMesh, NamedSharding, PartitionSpec, Sharding

from jaxtile.frontend.jaxprs.attachments import axes_of


def _is_leaf(node: Any) -> bool:
    return node is None or isinstance(node, PartitionSpec)


def checked(in_shardings: Any) -> Any:
    """Checks the types in `in_shardings`, and takes a list for a tuple as `jax.jit` does."""
    for leaf in jax.tree.leaves(in_shardings, is_leaf=_is_leaf):
        if not (_is_leaf(leaf) or isinstance(leaf, Sharding)):
            raise TypeError(
                "in_shardings must hold only shardings, PartitionSpecs and None; "
                f"got the {type(leaf).__name__} {leaf!r}."
            )
    return tuple(in_shardings) if type(in_shardings) is list else in_shardings


def constrained(args: Sequence[Any], in_shardings: Any, name: str) -> dict[int, Any]:
    """Returns each leaf under its constraint, by its id. `args` are positional and not static."""
    prefixes, tree = jax.tree.flatten(in_shardings, is_leaf=_is_leaf)
    try:
        parts = cast(Any, tree).flatten_up_to(tuple(args))
    except ValueError as error:
        raise ValueError(
            f"in_shardings does not match the arguments of {name}. It must be one sharding, or a "
            f"tuple with a pytree prefix for each positional argument that is not static, of "
            f"which there {'is 1' if len(args) == 1 else f'are {len(args)}'}.\n  "
            + str(error).partition(";")[0]
        ) from None
    shardings = [prefix for prefix, part in zip(prefixes, parts) for _ in jax.tree.leaves(part)]
    return {
        id(leaf): _constrained(leaf, sharding, f"args{jax.tree_util.keystr(path)} of {name}")
        for (path, leaf), sharding in zip(jax.tree.leaves_with_path(tuple(args)), shardings)
        if sharding is not None and isinstance(getattr(leaf, "aval", None), jax.core.ShapedArray)
    }


def _constrained(array: Any, sharding: Any, title: str) -> Any:
    if isinstance(sharding, PartitionSpec):
        if (around := jax.sharding.get_abstract_mesh()).empty:
            raise ValueError(
                f"in_shardings gives {sharding} for {title}, but no mesh is set. "
                "Call it under jax.set_mesh(mesh), or give a NamedSharding."
            )
        if strays := {a for axes in axes_of(sharding) for a in axes} - set(around.axis_names):
            raise ValueError(
                f"in_shardings gives {sharding} for {title}, but the mesh has no axis "
                f"{strays.pop()!r}. Its axes are {around.axis_names}."
            )
        sharding = NamedSharding(around, sharding)
    if not isinstance(sharding, NamedSharding):
        return jax.lax.with_sharding_constraint(array, sharding)
    _check_shape(array.shape, sharding, title)
    mesh, dims = sharding.mesh, axes_of(sharding.spec)

    def along(kind: Sequence[str]) -> NamedSharding:
        parts = (tuple(axis for axis in axes if axis in kind) or None for axes in dims)
        return sharding.update(spec=sharding.spec.update(partitions=tuple(parts)))

    if not mesh.explicit_axes:
        return jax.lax.with_sharding_constraint(array, sharding)
    # Only `device_put` tells `jit` of the devices, if no argument is on them yet.
    is_placed = isinstance(mesh, AbstractMesh) or not jax.typeof(array).sharding.mesh.empty
    move: Any = jax.sharding.reshard if is_placed else jax.device_put
    array = move(array, along(mesh.explicit_axes))
    return (
        jax.lax.with_sharding_constraint(array, along(mesh.auto_axes)) if mesh.auto_axes else array
    )


def _check_shape(shape: tuple[Any, ...], sharding: NamedSharding, title: str) -> None:
    start, dims = f"in_shardings gives {sharding.spec} for {title}", axes_of(sharding.spec)
    if len(dims) > len(shape):
        raise ValueError(f"{start}, which has only the shape {shape}. Give it a spec of its own.")
    for dim, (length, axes) in enumerate(zip(shape, dims)):
        if length % (parts := math.prod(sharding.mesh.shape[axis] for axis in axes)):
            raise ValueError(
                f"{start}, but axis {dim} of its shape {shape} is not a multiple of {parts}. "
                "Pad that axis, or shard another."
            )
