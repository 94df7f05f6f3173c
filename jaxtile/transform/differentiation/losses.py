"""A loss's gradient is taken early, with a cotangent of 1. This is where the true one arrives."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.extend import core
from jax.interpreters import ad, batching, mlir

from jaxtile.frontend.jaxprs.partition import merged, picked
from jaxtile.frontend.jaxprs.program import array_type, barrier, run_untiled, size_of
from jaxtile.frontend.jaxprs.settings import own_settings
from jaxtile.transform.compilation.planning import MOST_SPARED
from jaxtile.transform.differentiation.residuals import with_derivative_of
from jaxtile.transform.differentiation.unit_cotangent import is_one
from jaxtile.transform.options import Options
from jaxtile.transform.primitive import call

_LARGEST_COTANGENT = 2.0**16
_SMALLEST_GRADIENT = 2.0**-40  # 86 powers of two above where float32 and bfloat16 underflow


@dataclass(frozen=True, eq=False)
class Loss:
    jaxpr: core.Jaxpr
    position: int  # of the loss among the outputs
    moving: list[bool]  # for each input
    options: Options  # for a call that takes a derivative afresh
    is_linear: bool  # whether its gradient is known to be in proportion to its cotangent

    def tangent(self, *args: Any) -> Any:
        """Of the primals, their gradient and the tangents. The gradient is of no use here."""

        def forward(*args: Any) -> list[Any]:
            primals, tangents = args[: len(self.moving)], list(args[len(self.moving) :])
            return [jax.jvp(self._at(primals), picked(self.moving, primals), tangents)[1]]

        primals, _, tangents = self.split(args)
        return call(forward, self.options, [*primals, *tangents])[0]

    def gradient(self, cotangent: Any, *primals: Any) -> list[Any]:
        def backward(cotangent: Any, *primals: Any) -> list[Any]:
            return list(jax.vjp(self._at(primals), *picked(self.moving, primals))[1](cotangent))

        return call(backward, self.options, [cotangent, *primals])

    def split(self, args: Sequence[Any]) -> tuple[Sequence[Any], ...]:
        first, second = len(self.moving), len(self.moving) + sum(self.moving)
        return args[:first], args[first:second], args[second:]

    def _at(self, primals: Sequence[Any]) -> Callable[..., Any]:
        fixed = picked(self.moving, primals, False)
        return lambda *xs: run_untiled(self.jaxpr, *merged(self.moving, xs, fixed))[self.position]


# A loss's tangent. Only its transpose takes the short cut; any other use computes the tangent.
loss_tangent_p = core.Primitive("loss_tangent")


@own_settings()
def _transpose(cotangent: Any, *args: Any, loss: Loss) -> list[Any]:
    primals, gradient, tangents = loss.split(args)
    if type(cotangent) is ad.Zero:
        return [None] * len(args)
    # Until it is scaled, the early gradient is a temporary, which the forward call left room for
    # only if it is small. If nothing reads it, it is never computed.
    size, aim = sum(map(size_of, picked(loss.moving, loss.jaxpr.invars))), loss.options.aim
    if not is_one(cotangent) and aim is not None and size > MOST_SPARED * aim:
        gradient = loss.gradient(cotangent, *primals)
    elif not is_one(cotangent):
        count = 1 + len(primals)
        scaled = with_derivative_of(loss.gradient, count, functools.partial(_scaled, loss))
        gradient = scaled(cotangent, *primals, *gradient)
    wanted = (g if ad.is_undefined_primal(t) else None for g, t in zip(gradient, tangents))
    return [*[None] * (len(args) - len(tangents)), *wanted]


def _scaled(loss: Loss, cotangent: Any, *args: Any) -> list[Any]:
    """The gradient times the cotangent if that is safe, and otherwise the gradient taken again.

    It is a loop of one step at most, since under `vmap` a `cond` would always run both ways.
    """
    primals, gradient, _ = loss.split(args)

    def again(state: Any) -> Any:
        # The barrier, and a count that changes, keep XLA from moving work out of the loop.
        left, given, _ = state
        varying = jnp.where(left > 0, given, 0)
        return left - 1, given, loss.gradient(*barrier([varying, *primals]))

    is_safe = (cotangent == 1) | (loss.is_linear & _is_in_range(cotangent, gradient))
    scaled = [g * cotangent.astype(g.dtype) for g in gradient]
    start = (~is_safe).astype(np.int32), cotangent, scaled
    return lax.while_loop(lambda state: state[0] > 0, again, start)[2]


def _is_in_range(cotangent: Any, gradient: Sequence[Any]) -> Any:
    """Whether a cotangent of 1 lost nothing that the true one would have kept.

    An overflow shows in the gradient. An underflow does not, but a cotangent of 1 or less would
    have met it too. Under a somewhat larger one, it is negligible unless the gradient is tiny.
    """
    size = jnp.abs(cotangent)
    totals = jnp.stack([jnp.abs(g).sum(dtype=np.float32) for g in gradient])
    is_clear = (size <= _LARGEST_COTANGENT) & (totals >= _SMALLEST_GRADIENT).all()
    is_normal = (size == 0) | (size >= np.finfo(np.float32).tiny)  # in each gradient's own type
    return jnp.isfinite(totals).all() & is_normal & ((size <= 1) | is_clear)


def _jvp(primals: Sequence[Any], tangents: Sequence[Any], *, loss: Loss) -> Any:
    moving = [type(tangent) is not ad.Zero for tangent in tangents]
    fixed = picked(moving, primals, False)
    return jax.jvp(
        lambda *xs: loss.tangent(*merged(moving, xs, fixed)),
        picked(moving, primals),
        picked(moving, tangents),
    )


def _batch(args: Sequence[Any], dims: Sequence[Any], *, loss: Loss) -> Any:
    return jax.vmap(loss.tangent, tuple(dims))(*args), 0


def _run(*args: Any, loss: Loss) -> Any:
    return loss.tangent(*args)


loss_tangent_p.def_impl(_run)
loss_tangent_p.def_abstract_eval(
    lambda *_, loss: array_type(loss.jaxpr.outvars[loss.position]).to_tangent_aval()
)
ad.primitive_jvps[loss_tangent_p] = _jvp
ad.primitive_transposes[loss_tangent_p] = _transpose
batching.primitive_batchers[loss_tangent_p] = _batch
mlir.register_lowering(loss_tangent_p, mlir.lower_fun(_run, multiple_results=False))
