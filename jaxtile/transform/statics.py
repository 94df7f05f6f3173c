"""Carries leaves that are not arrays, such as a module's activation function, through `jit`."""

from __future__ import annotations

from typing import Any

import jax
import numpy as np
from jax.extend.core import valid_jaxtype

from jaxtile.transform.snapshots import snapshot

ARRAYS = (jax.Array, np.ndarray, np.generic, jax.ShapeDtypeStruct, jax.Ref)


@jax.tree_util.register_static
class Static:
    """A value that is part of a call's signature, so that a different one is traced anew."""

    def __init__(self, value: Any) -> None:
        self.value = value
        # An object such as `self` may have been changed since it was last seen.
        self._key, self._parts = snapshot(value)
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self._hash == other._hash and self._key == other._key


def _is_equinox_module(node: Any) -> bool:
    return any(base.__module__.startswith("equinox.") for base in type(node).__mro__)


def _is_traced(leaf: Any, numbers: bool) -> bool:
    if isinstance(leaf, ARRAYS) or hasattr(leaf, "__jax_array__"):
        return True
    if isinstance(leaf, int | float | complex):
        return numbers and not isinstance(leaf, bool)
    return valid_jaxtype(leaf)  # a value of a hijax type


def wrap(tree: Any) -> Any:
    """Makes each leaf that is not traced a `Static`. Numbers are traced outside Equinox modules."""

    def wrap_leaf(leaf: Any, numbers: bool = True) -> Any:
        if numbers and _is_equinox_module(leaf):
            return jax.tree.map(lambda inner: wrap_leaf(inner, False), leaf)
        return leaf if _is_traced(leaf, numbers) else Static(leaf)

    return jax.tree.map(wrap_leaf, tree, is_leaf=_is_equinox_module)


def unwrap(tree: Any) -> Any:
    def is_static(node: Any) -> bool:
        return isinstance(node, Static)

    return jax.tree.map(lambda x: x.value if is_static(x) else x, tree, is_leaf=is_static)
