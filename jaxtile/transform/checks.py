"""Lets `checkify` see inside a tiled call.

JAX has no public way to teach `checkify` a new primitive. So a call that is traced under `checkify`
checks itself, tile by tile, and hands its errors out. The `checkify` around the call keeps the
kinds that were asked for.
"""

from __future__ import annotations

import inspect
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

import jax
from jax.experimental import checkify
from jax.extend import core

from jaxtile.frontend.jaxprs.program import Inlining, bind, equations, flatten, trace
from jaxtile.frontend.jaxprs.source import user_stack_level
from jaxtile.transform.options import Options

Bind = Callable[[Any, Options, Sequence[Any]], list[Any]]

_CHECKIFY = inspect.unwrap(checkify.checkify(lambda: None)).__code__


def _checkify_frame() -> FrameType | None:
    """Returns the frame of the outermost `checkify`, which is the user's."""
    frame, found = inspect.currentframe(), None
    while frame is not None:
        found = frame if frame.f_code is _CHECKIFY else found
        frame = frame.f_back
    return found


def is_under_checkify() -> bool:
    return _checkify_frame() is not None


def call_with_checks(call: Bind, closed: Any, options: Options, args: Sequence[Any]) -> list[Any]:
    """Runs `call(closed, options, args)`, and raises outside the call any errors found inside."""
    written = (
        [e for e in equations(closed) if e.primitive.name == "check"] if closed.effects else []
    )
    is_watched = is_under_checkify()
    options = replace(options, checked=is_watched)
    if not written and (options.of_tangents or not is_watched):  # a check cannot be transposed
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
    """Raises `error` to `checkify`. If `optional`, it is ignored in a trace run outside one."""
    leaves, tree = jax.tree.flatten(error)

    def check(*operands: Any) -> list[Any]:
        checkify.check_error(jax.tree.unflatten(tree, operands))
        return []

    program = flatten(trace(check, list(map(jax.typeof, leaves))), Inlining())
    for eqn in program.eqns:  # one, or none if there was nothing to check
        bind(eqn.replace(params=eqn.params | {"debug": optional}), leaves)


def object_if_unseen(options: Options) -> None:
    """Warns or raises if `checkify` binds a call that was traced without its checks."""
    # The primitive's `bind` calls this. Its own caller is `checkify` only once tracing is over.
    is_final = sys._getframe(2).f_code.co_filename == _CHECKIFY.co_filename
    frame = _checkify_frame() if is_final and (options.of_tangents or not options.checked) else None
    if frame is None or frame.f_locals["errors"] <= checkify.user_checks:
        return
    if options.of_tangents:
        raise NotImplementedError(
            f"checkify's automatic checks cannot reach the tangents of {options.name}, which JAX "
            "may yet transpose.\n  Decorate the function that calls jax.jvp or jax.linearize, "
            f"in place of {options.name}."
        )
    warnings.warn(
        f"checkify's automatic checks do not reach inside {options.name}, which was traced "
        "before checkify was applied.\n  Call jax.clear_caches() first, or apply checkify "
        "inside the jax.jit.",
        stacklevel=user_stack_level(),
    )
