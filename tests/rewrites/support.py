"""Small functions to rewrite, and the judge of a rewrite: the numbers of the original."""

import jax
import numpy as np

from jaxtile import ir
from jaxtile.ir import Builder, Function, TensorType, Value, named
from jaxtile.ir.affine import extent
from jaxtile.ir.expansion import in_mlir_ops
from jaxtile.ir.types import F32, INDEX
from jaxtile.lowering import lower
from tests.fuzz.numpy_interpreter import interpret
from tests.fuzz.programs.running import QUICK_COMPILE


def tensor(*shape, dtype=F32):
    return TensorType(shape, dtype)


def build(body, *types):
    """The function in which `body(b, *args)` builds the ops and returns the results."""
    b, args = Builder(), [Value(type) for type in types]
    results = body(b, *args)
    function = Function("main", b.block(args, [results] if isinstance(results, Value) else results))
    ir.verify(function)
    return function


def parse(text):
    return ir.parse(text)["main"]


def matmul(b, x, w, dest=None, start=0.0):
    dest = dest or b.full([extent(x, 0), extent(w, 1)], start, F32)
    return named.build(b, "linalg.matmul", [x, w], dest).result


def matmul_function(m=8, n=6, k=4, start=1.0):
    return build(lambda b, x, w: matmul(b, x, w, start=start), tensor(m, k), tensor(k, n))


def ops(holder, name):
    """The ops of that name in a function or a block, at any depth."""
    return [op for op in holder.walk() if op.name == name]


def names(function):
    return [op.name for op in in_mlir_ops(function.body).ops if op.name != "arith.constant"]


def arguments(function, unknown=7):
    """Small integers, so that every order of summation gives the same bits."""
    rng = np.random.default_rng(0)
    shapes = ([unknown if n is None else n for n in arg.shape] for arg in function.body.args)
    return [
        2 if arg.type == INDEX else rng.integers(-3, 4, shape).astype(arg.dtype.name)
        for arg, shape in zip(function.body.args, shapes)
    ]


def assert_same(original, rewritten, *args):
    """`rewritten` is valid, and it and its lowering compute what `original` does."""
    ir.verify(rewritten)
    assert [v.type for v in rewritten.body.yields] == [v.type for v in original.body.yields]
    args = args or arguments(original)
    expected = interpret(original, *args)
    static = [n for n, arg in enumerate(args) if isinstance(arg, int)]
    run = jax.jit(lower(rewritten), static_argnums=static, compiler_options=QUICK_COMPILE)
    lowered = jax.tree.leaves(run(*args))
    for results in (interpret(rewritten, *args), lowered):
        for result, wanted in zip(results, expected, strict=True):
            np.testing.assert_array_equal(result, wanted)
