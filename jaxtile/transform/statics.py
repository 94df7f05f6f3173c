"""Carries leaves that are not arrays, such as a module's activation function, through `jit`."""

from __future__ import annotations

import inspect
from typing import Any

import jax
import numpy as np

ARRAYS = (jax.Array, np.ndarray, np.generic, jax.ShapeDtypeStruct, jax.Ref)
_CONTAINERS = (dict, list, tuple, set)
_OPAQUE_MODULES = ("jax.", "jaxlib.", "logging")  # their objects change only their own caches


@jax.tree_util.register_static
class Static:
    """A value that is part of a call's signature, so that a different one is traced anew."""

    def __init__(self, value: Any) -> None:
        self.value = value
        # An object such as `self` may have been changed since it was last seen.
        self._parts = _parts(value)  # held, so that no other object can take one's id
        self._key = tuple(map(_key, self._parts))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self._key == other._key


def is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _key(value: Any) -> Any:
    if type(value) in _CONTAINERS:
        return type(value), len(value)
    return (type(value), value) if is_hashable(value) else id(value)


def _parts(value: Any) -> list[Any]:
    """`value`, and everything that it holds at any depth."""
    parts, opened = [value], set()
    for part in parts:
        if id(part) not in opened and (contents := _contents(part)):
            parts += contents
            opened.add(id(part))
    return parts


def _contents(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set):
        return list(value)
    is_code = inspect.ismodule(value) or (callable(value) and hasattr(value, "__name__"))
    if is_code or type(value).__module__.startswith(_OPAQUE_MODULES):
        return []
    return list(getattr(value, "__dict__", {}).values())


def _is_equinox_module(node: Any) -> bool:
    return any(base.__module__.startswith("equinox.") for base in type(node).__mro__)


def _is_traced(leaf: Any, numbers: bool) -> bool:
    if isinstance(leaf, ARRAYS) or hasattr(leaf, "__jax_array__"):
        return True
    return numbers and isinstance(leaf, int | float | complex) and not isinstance(leaf, bool)


def wrap(tree: Any) -> Any:
    """Python numbers are traced, as by `jax.jit`, but not in an Equinox module, as by its own."""

    def wrap_leaf(leaf: Any, numbers: bool = True) -> Any:
        if numbers and _is_equinox_module(leaf):
            return jax.tree.map(lambda inner: wrap_leaf(inner, False), leaf)
        return leaf if _is_traced(leaf, numbers) else Static(leaf)

    return jax.tree.map(wrap_leaf, tree, is_leaf=_is_equinox_module)


def unwrap(tree: Any) -> Any:
    def is_static(node: Any) -> bool:
        return isinstance(node, Static)

    return jax.tree.map(lambda x: x.value if is_static(x) else x, tree, is_leaf=is_static)
