"""Lets `checkify` see inside a tiled call.

It has no public way to learn a new primitive. So a call that is traced under it checks itself, tile
by tile, and hands its errors out. The `checkify` around it keeps the kinds that were asked for.
"""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import jax
from jax.experimental import checkify
from jax.extend import core

from jaxtile.frontend.jaxprs.program import Inlining, bind, equations, flatten, trace
from jaxtile.frontend.jaxprs.source import user_stack_level
from jaxtile.transform.options import Options

Bind = Callable[[Any, Options, Sequence[Any]], list[Any]]

_CHECKIFY = inspect.unwrap(checkify.checkify(lambda: None)).__code__


def is_under_checkify() -> bool:
    frame = inspect.currentframe()
    while frame is not None and frame.f_code is not _CHECKIFY:
        frame = frame.f_back
    return frame is not None


def call_with_checks(
    call: Bind, closed: Any, options: Options, args: Sequence[Any], automatic: bool
) -> list[Any]:
    """`call(closed, options, args)`, with whatever errors it finds raised outside the call."""
    written = (
        [e for e in equations(closed) if e.primitive.name == "check"] if closed.effects else []
    )
    is_watched = is_under_checkify()
    options = replace(options, checked=is_watched)
    if not written and not (is_watched and automatic):
        return call(closed, options, args)
    kinds = checkify.all_checks if is_watched else checkify.user_checks
    checked, trees = checkify.checkify(core.jaxpr_as_fun(closed), kinds), []

    def flat(*operands: Any) -> list[Any]:
        leaves, tree = jax.tree.flatten(checked(*operands))
        trees.append(tree)
        return leaves

    leaves = call(trace(flat, closed.in_avals), options, args)
    error, results = jax.tree.unflatten(trees[0], leaves)
    _hand_out(error, optional=all(eqn.params["debug"] for eqn in written))
    return results


def _hand_out(error: checkify.Error, optional: bool) -> None:
    """An `optional` error does nothing outside `checkify`, where a cached trace may yet be run."""
    leaves, tree = jax.tree.flatten(error)

    def check(*operands: Any) -> list[Any]:
        checkify.check_error(jax.tree.unflatten(tree, operands))
        return []

    program = flatten(trace(check, list(map(jax.typeof, leaves))), Inlining())
    for eqn in program.eqns:  # one, or none if there was nothing to check
        bind(eqn.replace(params=eqn.params | {"debug": optional}), leaves)


def warn_if_unseen(options: Options) -> None:
    if not options.checked and is_under_checkify():
        warnings.warn(
            f"checkify's automatic checks do not reach inside {options.name}, which was traced "
            "before checkify was applied.\n  Call jax.clear_caches() first, or apply checkify "
            "inside the jax.jit.",
            stacklevel=user_stack_level(),
        )
