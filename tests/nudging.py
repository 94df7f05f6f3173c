"""Fault injection: each copy of a rounded value gets other last bits, as it may from XLA."""

import contextlib
import zlib
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxtile import lowering
from jaxtile.analysis.fma import adds_products, ends_in_product
from jaxtile.analysis.uses import Uses
from jaxtile.ir.control import For, Forall, While
from jaxtile.ir.expansion import inlined
from jaxtile.ir.payloads import AlongAxes, Contract, Elementwise, Reduce, Scatter
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Cast, CollapseShape, ExpandShape, ExtractSlice, InsertSlice
from jaxtile.lowering.arrays import built
from jaxtile.lowering.interpreter import Interpreter
from jaxtile.lowering.payloads.tile_op import TileOp

SPARE_BITS = 8  # an element whose mantissa ends in so many zeros is taken to be exact
_ARITHMETIC = {"add", "sub", "mul", "div"}
_ROUNDING = _ARITHMETIC | set(
    """
    acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi bessel_i0e bessel_i1e cbrt
    cos cosh cospi cumlogsumexp cumprod cumsum digamma erf erf_inv erfc exp exp2 exp2m1 expm1 fma
    fmuladd igamma igammac integer_pow lgamma log log1p log2 log2p1 logistic one_minus_square
    polygamma polynomial pow rsqrt sin sinh sinpi sqrt square tan tanh tanpi zeta
    """.split()  # noqa: SIM905
)


@contextlib.contextmanager
def nudged():
    """Tiled code that is lowered in here has its rounded values moved by up to one last bit.

    JAX caches what it has lowered, so decorate and jit afresh inside.
    """
    run, apply = lowering.run, Interpreter.apply

    def nudged_run(function, *args, **kwargs):
        function = function.with_body(inlined(function.body))  # each call gets its own nudges
        nudger = _Nudger(function, apply)
        with mock.patch.object(Interpreter, "apply", lambda scope, op: nudger.apply(scope, op)):
            return run(function, *args, **kwargs)

    with mock.patch.object(lowering, "run", nudged_run):
        yield


class _Nudger:
    def __init__(self, function, apply):
        self.uses, self.plain_apply = Uses(function), apply
        # The calls of a derivative may share a name, and begin with the same ops.
        self.name = f"{function.name} {len(self.uses.ops)}"
        self.rounding = set(filter(_rounds, self.uses.ops)) - _accumulating(self.uses)
        self.copied = {op.result for op in self.rounding if self._is_copied(op)}
        self.exact = {}  # for each copied value, the elements to leave alone

    def _is_copied(self, op):
        """XLA computes a cheap producer again in each of its users."""
        is_cheap = isinstance(op.payload, Elementwise) and op.origin.is_rewritten
        is_held = bool(dict(op.attributes).keys() & {"jaxtile.barrier", "jaxtile.rounded"})
        is_shared = len(self.uses.users[op.result]) > 1
        return is_cheap and is_shared and not is_held and not self._is_steady_score(op.result)

    def _is_steady_score(self, value):
        """A softmax's scores. With no choice of what to contract, XLA's copies of them agree."""
        payloads = {getattr(user, "payload", None) for user in self.uses.users[value]}
        steady = {Reduce("max"), Reduce("min")}
        steady |= set() if ends_in_product(self.uses, value) else {Elementwise("sub")}
        return payloads <= steady and not adds_products(self.uses, value)

    def _salt(self, *ops):
        place = f"{self.name} {[self.uses.position.get(op) for op in ops]}"
        return np.uint32(zlib.crc32(place.encode()))

    def apply(self, scope, op):
        shared = {value: scope.values[value] for value in op.operands if value in self.copied}
        for value, array in shared.items():
            salt = self._salt(self.uses.producer[value], op)
            scope.values[value] = _nudge(built(array), salt, self.exact[value])
        results = self.plain_apply(scope, op)
        if op in self.rounding:
            exact = _passed_through(scope, op, built(results[0]))
            if op.result in self.copied:
                self.exact[op.result] = exact
            else:
                results = [_nudge(built(results[0]), self._salt(op), exact)]
        scope.values.update(shared)
        return results


def _rounds(op):
    if not isinstance(op, Structured) or len(op.results) != 1:
        return False
    if op.result.dtype.kind != "float" or op.result.dtype.bits < 32:
        return False
    match op.payload:
        case Elementwise(name) | AlongAxes(name):
            return name in _ROUNDING
        case Reduce(combiner) | Scatter(combiner):
            return combiner in ("add", "mul")
    return isinstance(op.payload, Contract)


def _accumulating(uses):
    """The ops that update a loop's carried value. Their nudges would add up over its steps."""
    carried, found = set(), set()

    def is_carried_on(value):
        inserts = (user for user in uses.users[value] if isinstance(user, InsertSlice))
        return value in uses.yielded or any(user.dest in carried for user in inserts)

    for op in uses.ops:
        match op:
            case For() | Forall() | While():
                carried.update(op.body.args)
            case ExtractSlice() | Cast() | ExpandShape() | CollapseShape() if op.source in carried:
                carried.add(op.result)
            case InsertSlice(results=(_,)) if op.dest in carried:
                carried.add(op.result)
            case Structured(payload=Reduce() | Contract() | Scatter()) if op.outputs[0] in carried:
                found.add(op)
                carried.update(op.results)
            case Structured(payload=Elementwise("add" | "mul"), results=(result,)):
                if not carried.isdisjoint(op.inputs) and is_carried_on(result):
                    found.add(op)
    return found


def _bits(x):
    return lax.bitcast_convert_type(x, f"uint{8 * x.dtype.itemsize}")


def _passed_through(scope, op, result):
    """Where the result has an operand's mantissa, as in x + 0 or a median's (x + x) / 2.

    A sum that equals its largest term is exact too, in whatever order it is taken.
    """
    is_arithmetic = isinstance(op.payload, Elementwise) and op.payload.name in _ARITHMETIC
    is_sum = op.payload == Reduce("add") and len(op.inputs) == 1 and op.has_plain_maps
    if isinstance(op.payload, Contract):  # whose destination may hold a mask that was folded in
        start = built(scope.values[op.outputs[0]])
        return _is_offset(result, start, result - start)
    if not result.size or not (is_arithmetic or is_sum):
        return False
    operands = [scope.values[value] for value in op.inputs + op.outputs]
    if is_arithmetic:
        tile = TileOp(op, operands, (), scope.workarounds)
        a, b = (tile.input(n, tile.kept) for n in range(2))
        is_offset = op.payload.name in ("add", "sub") and _is_offset(result, a, b)
        return _shares_mantissa(result, a, b) | is_offset
    loops, kept = op.maps[0].used_loops, op.output_maps[0].used_loops
    order = [loops.index(loop) for loop in (*kept, *op.reduced_loops)]
    terms = abs(built(operands[0])).transpose(order).reshape(*result.shape, -1)
    return abs(result) == terms.max(-1, initial=0).astype(result.dtype)


@jax.jit
def _is_offset(result, a, b):
    """Where a term is added to a mask's fill. It rounds by the term's nudged bits."""
    return jnp.minimum(abs(a), abs(b)) < abs(result) * 2.0**-20


@jax.jit
def _shares_mantissa(result, a, b):
    mantissa = 2 ** jnp.finfo(result.dtype).nmant - 1
    own, a, b = (_bits(x.astype(result.dtype)) & mantissa for x in (result, a, b))
    return (own == a) | (own == b)


@jax.jit
def _nudge(x, salt, exact):
    """The direction depends on an element's bits and not its place, so ties stay ties."""
    bits = _bits(x)
    mixed = (bits.astype("uint32") ^ salt) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA6B)
    step = ((mixed >> 16) * 3 >> 16).astype(bits.dtype)  # 0, 1 or 2
    moved = lax.bitcast_convert_type(bits + step - 1, x.dtype)
    is_round = bits & (2**SPARE_BITS - 1) == 0
    return lax.select(exact | is_round | ~(lax.is_finite(x) & lax.is_finite(moved)), x, moved)
