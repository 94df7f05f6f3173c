"""Reads the jaxprs that a loop or a branch holds, and replaces them with others of their types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from jax.extend.core import JaxprEqn

CONTROL_FLOW = ("scan", "while", "cond")
_KEYS = {"scan": ("jaxpr",), "while": ("cond_jaxpr", "body_jaxpr")}


def bodies_of(eqn: JaxprEqn) -> list[Any]:
    """Returns the jaxprs of a loop or a branch, and none for any other equation."""
    if eqn.primitive.name == "cond":
        return list(eqn.params["branches"])
    return [eqn.params[key] for key in _KEYS.get(eqn.primitive.name, ())]


def with_bodies(eqn: JaxprEqn, bodies: Sequence[Any]) -> JaxprEqn:
    if eqn.primitive.name == "cond":
        return eqn.replace(params=eqn.params | {"branches": tuple(bodies)})
    return eqn.replace(params=eqn.params | dict(zip(_KEYS[eqn.primitive.name], bodies)))
