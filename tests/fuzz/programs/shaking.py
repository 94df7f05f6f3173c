"""Runs a function with its roundings moved by a last bit or so, to learn what they are worth.

This works on the original's jaxpr, and so shares no mistake with the compiler that it judges.
"""

import zlib
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.extend import core

from jaxtile.compat import scan_counts

SPARE_BITS = 8  # an element whose mantissa ends in so many zeros is taken to be exact
_ARITHMETIC = {"add", "add_any", "sub", "mul", "div"}
_ROUNDING = _ARITHMETIC | set(
    """
    conv_general_dilated cos cosh cumlogsumexp cumprod cumsum dot_general erf exp exp2 expm1 fft
    integer_pow log log1p log2 logistic one_minus_square pow reduce_prod reduce_sum
    reduce_window_sum rsqrt scatter-add sin sinh sqrt square tanh
    """.split()  # noqa: SIM905
)
_CALLS = {"jit", "closed_call", "remat2", "checkpoint", "custom_jvp_call", "custom_vjp_call"}


def shake(trial, reach):
    """How one trial moves things: by at most `reach` last bits, so 0 gives the function itself.

    Equal elements move together in even trials, so that errors add up. In odd ones they part.
    """
    salt = zlib.crc32(str(trial).encode())
    return np.uint32([salt, trial % 2 * (salt | 1), reach])


def shaken(function):
    """`function`, with a `shake` for a further first argument."""

    def run(how, *args):
        jaxpr, shapes = jax.make_jaxpr(function, return_shape=True)(*args)
        moved = [_moved(x, how, "argument") for x in jax.tree.leaves(args)]
        return jax.tree.unflatten(jax.tree.structure(shapes), _evaluate(jaxpr, how, *moved))

    return run


def _evaluate(closed, how, *args):
    jaxpr = getattr(closed, "jaxpr", closed)
    values = dict(zip([*jaxpr.constvars, *jaxpr.invars], [*getattr(closed, "consts", ()), *args]))
    read = lambda atom: atom.val if isinstance(atom, core.Literal) else values[atom]
    for eqn in jaxpr.eqns:
        values.update(zip(eqn.outvars, _apply(eqn, how, list(map(read, eqn.invars)))))
    return list(map(read, jaxpr.outvars))


def _apply(eqn, how, args):
    name, params = eqn.primitive.name, eqn.params
    if name in _CALLS:
        return _evaluate(params.get("jaxpr") or params["call_jaxpr"], how, *args)
    if name == "cond":
        branches = [partial(_evaluate, branch, how) for branch in params["branches"]]
        return lax.switch(args[0], branches, *args[1:])
    if name in ("scan", "while"):
        return (_scan if name == "scan" else _while)(params, how, args)
    with eqn.ctx.manager:
        result = eqn.primitive.bind(*args, **eqn.primitive.get_bind_params(params))
    if name in _ROUNDING:
        return [_moved(result, how, name, *args * (name in _ARITHMETIC))]
    if name == "convert_element_type" and _is_narrowing(eqn.invars[0].aval.dtype, result.dtype):
        is_exact = result.astype(eqn.invars[0].aval.dtype) == args[0]
        return [jnp.where(is_exact, result, _stepped(result, how, _salt(name)))]
    return result if eqn.primitive.multiple_results else [result]


def _scan(params, how, args):
    fixed, carried = scan_counts(params)

    def step(carry, slices):
        results = _evaluate(params["jaxpr"], how, *args[:fixed], *carry, *slices)
        return results[:carried], results[carried:]

    start, stacks = args[fixed : fixed + carried], args[fixed + carried :]
    carry, rows = lax.scan(step, start, stacks, params["length"], params["reverse"])
    return [*carry, *rows]


def _while(params, how, args):
    tested, fixed = params["cond_nconsts"], params["cond_nconsts"] + params["body_nconsts"]

    def goes_on(carry):
        return _evaluate(params["cond_jaxpr"], how, *args[:tested], *carry)[0]

    def step(carry):  # under vmap there is a test for each lane, and a finished lane stands still
        test = jnp.asarray(goes_on(carry))
        following = _evaluate(params["body_jaxpr"], how, *args[tested:fixed], *carry)
        if not test.ndim:
            return following
        spread = lambda x: lax.broadcast_in_dim(test, x.shape, range(test.ndim))
        return [jnp.where(spread(old), new, old) for old, new in zip(carry, following)]

    return lax.while_loop(lambda carry: jnp.any(goes_on(carry)), step, args[fixed:])


def _is_float(dtype):
    return jnp.issubdtype(dtype, jnp.floating)


def _is_narrowing(source, target):
    return _is_float(source) and _is_float(target) and target.itemsize < source.itemsize


def _salt(name):
    """It is the same for each op of a kind, so that what is computed twice comes out alike."""
    return np.uint32(zlib.crc32(name.encode()))


def _bits(x):
    return lax.bitcast_convert_type(x, f"uint{8 * x.dtype.itemsize}")


def _moved(x, how, name, *operands):
    if jnp.issubdtype(x.dtype, jnp.complexfloating):
        return lax.complex(_moved(x.real, how, name), _moved(x.imag, how, name))
    return _unless_exact(x, how, _salt(name), *operands) if _is_float(x.dtype) else x


@jax.jit
def _unless_exact(x, how, salt, *operands):
    """An element stays if it is round, or has an operand's mantissa, as in x + 0 or x / 2."""
    mantissa = 2 ** jnp.finfo(x.dtype).nmant - 1
    own = _bits(x) & mantissa
    is_exact = own & (2**SPARE_BITS - 1) == 0
    for operand in operands:
        is_exact |= own == _bits(operand.astype(x.dtype)) & mantissa
    return lax.select(is_exact, x, _stepped(x, how, salt))


def _stepped(x, how, salt):
    bits, (trial, stride, reach) = _bits(x), how
    place = lax.iota("uint32", x.size).reshape(x.shape)
    mixed = ((bits.astype("uint32") + place * stride) ^ trial ^ salt) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA6B)
    step = ((mixed >> 16) * (2 * reach + 1) >> 16).astype(bits.dtype)
    moved = lax.bitcast_convert_type(bits + step - reach.astype(bits.dtype), x.dtype)
    return lax.select(lax.is_finite(x) & lax.is_finite(moved), moved, x)
