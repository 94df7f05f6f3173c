"""One case for each of the verifier's messages."""

import re
from dataclasses import replace

import numpy as np
import pytest

from jaxtile import VerifyError
from jaxtile.ir import Builder, Function, Module, TensorType, Value, named, parse, verify
from jaxtile.ir.affine import IndexingMap, identity, loop
from jaxtile.ir.control import For, Forall, Switch, While
from jaxtile.ir.ops import Block, Origin
from jaxtile.ir.payloads import Contract, Copy, Iota
from jaxtile.ir.scalar import Affine, Constant, Scalar
from jaxtile.ir.tensor import Empty, Extract
from jaxtile.ir.types import F32, I32, INDEX

HEADER = """!v = tensor<4xf32> !m = tensor<4x6xf32> !b = memref<4xf32> !two = tensor<2xf32>
#id = affine_map<(i) -> (i)> func.func private @other(f32)
func.func @main(%v: !v, %m: !m, %b: !b, %two: !two, %f: f32, %k: i32, %n: index,
%u: tensor<4xui8>) { %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
"""
COPY = "^bb0(%x: f32, %y: f32): linalg.yield %x : f32"


def generic(maps="#id, #id", loops='"parallel"', ins="%v : !v", body=COPY, end="-> !v", notes=""):
    maps = re.sub(r"\(.*?\) -> \(.*?\)", r"affine_map<\g<0>>", maps)
    traits = f"{{indexing_maps = [{maps}], iterator_types = [{loops}]{notes}}}"
    return f"linalg.generic {traits} ins({ins}) outs(%v : !v) {{ {body} }} {end}"


def forall(offset, dest="%o", head="(%i) in (2)", stride=1):
    write = f"tensor.parallel_insert_slice %two into {dest}[%at] [2] [{stride}] : !two into !v"
    body = (
        f"%at = affine.apply affine_map<(i) -> ({offset})>(%i) scf.forall.in_parallel {{ {write} }}"
    )
    return f"scf.forall {head} shared_outs(%o = %v) -> !v {{ {body} }}"


def pad(result, widths="low[1] high[1]", body="^bb0(%i: index): tensor.yield %f : f32"):
    return f"tensor.pad %v {widths} {{ {body} }} : !v to {result}"


def text_of(op):
    return f"{HEADER}{op}\nreturn }}"


REFUSED = {
    # Structured ops
    generic(ins="%b : !b"): "mixes tensors and buffers",
    generic(end=""): "must give (tensor<4xf32>), not ()",
    generic().replace("outs(%v : !v)", "outs(%f : f32)"): "needs outputs, each a tensor",
    generic(maps="#id"): "has 1 maps for 2 operands",
    generic(loops=""): "has 0 loops, which are not the dimensions of map 0",
    generic(ins="%m : !m"): "indexes operand 0, of rank 2, with 1 results",
    generic(ins="%two : !two"): "has extent 2 along loop 0, but 4 in operand 1",
    generic("(i, k) -> (i + k), (i, k) -> (i)", '"parallel", "reduction"'): "extent of loop 1",
    generic("(i) -> (i + 1), #id"): "out of bounds: d0 + 1 = 4",
    generic("(i) -> (2 - i), #id"): "out of bounds: -d0 + 2 = -1",
    generic("(i) -> (i mod 3), #id", ins="%two : !two"): "out of bounds: d0 mod 3 = 2",
    generic(body="^bb0(%x: f32): linalg.yield %x : f32"): "takes (f32) instead of (f32, f32)",
    generic(body=COPY.replace("%x : f32", "%k : i32")): "yields (i32) instead of (f32)",
    generic(body="^bb0(%x: f32, %y: f32):"): "must end with linalg.yield",
    generic(body=COPY.replace("):", "): linalg.index 1 : index")): "reads loop 1 of an op with 1",
    generic(body=COPY.replace("):", "): linalg.index 0 : i32")): "must give one index",
    generic(body=COPY.replace("):", "): tensor.empty() : !v")): "cannot be in a scalar body",
    generic(maps="1, 2"): "must be a list of affine maps",
    generic(loops='"sideways"'): "iterator_types must be a list",
    generic(notes=", jaxtile.window = [0]"): "loop 0, which is not a reduction",
    "linalg.index 0 : index": "reads loop 0 of an op with 0",
    "linalg.matmul ins(%m, %m : !m, !m) outs(%m : !m) -> !m": "extent 6 along loop 2, but 4",
    "linalg.matmul ins(%m : !m) outs(%m : !m) -> !m": "takes 2 inputs and one output",
    "linalg.copy ins(%v : !v) outs(%v, %v : !v, !v)": "has one output, not 2",
    "linalg.copy {cast = 1} ins(%v : !v) outs(%v : !v)": "a cast must be",
    "linalg.copy indexing_maps = [#id] ins(%v : !v) outs(%v : !v)": "takes no indexing_maps",
    "linalg.contract ins(%v, %v : !v, !v) outs(%v : !v) -> !v": "needs three indexing_maps",
    "linalg.contract indexing_maps = [#id, #id, #id] ins(%v, %v : !v, !v) outs(%v : !v)": "to sum",
    "linalg.matmul indexing_maps = [#id, #id, #id] ins(%v, %v : !v, !v) outs(%v : !v)": "transpose",
    "linalg.elementwise ins(%v : !v) outs(%v : !v) -> !v": "needs one of the kinds add, sub",
    "linalg.select ins(%v, %v, %v : !v, !v, !v) outs(%v : !v) -> !v": "a condition of type i1",
    "linalg.softmax dimension(1) ins(%v : !v) outs(%v : !v) -> !v": "one of its 1 axes",
    "linalg.map ins(%v : !v) outs(%v : !v)": "needs outputs and one body",
    "linalg.map { arith.addf } ins(%v : !v) outs(%v : !v)": "cannot take (f32) to f32",
    "linalg.reduce { arith.addf } ins(%m : !m) outs(%v : !v) dimensions = [1, 0]": "increasing",
    "linalg.reduce { arith.addf } ins(%m, %m : !m, !m) outs(%v : !v)": "an output for each input",
    "linalg.copy ins(%u : tensor<4xui8>) outs(%v : !v) -> !v": "cannot take uint8, float32",
    "linalg.fill ins(%k : i32) outs(%v : !v) -> !v": "cannot take int32, float32",
    "linalg.fill ins(%v : !v) outs(%v : !v) -> !v": "takes a scalar and a shaped output",
    "linalg.exp ins(%u : tensor<4xui8>) outs(%v : !v) -> !v": "operands of one float type",
    "linalg.transpose ins(%m : !m) outs(%m : !m) permutation = [0, 0]": "needs a permutation",
    "linalg.broadcast ins(%v : !v) outs(%m : !m) dimensions = [2]": "distinct axes",
    "linalg.conv_1d {strides = [2]} ins(%v, %v : !v, !v) outs(%v : !v)": "has no strides",
    "linalg.conv_1d {strides = [0]} ins(%v, %v : !v, !v) outs(%v : !v)": "1 positive strides",
    '"jax.f"(%v) {jaxtile.structure = 1} : (!v) -> !v': "needs a count of inputs",
    # Loops and branches
    "scf.for %i = %c0 to %k step %c1 {}": "bounds and step to be of type index, not i32",
    "scf.for %i = %c0 to %n step %f {}": "bounds and step to be of type index, not f32",
    "scf.for %i = %c0 to %n step %c0 {}": "needs a positive step, not 0",
    "%s = arith.constant -2 : index scf.for %i = %c0 to %n step %s {}": "positive step, not -2",
    "scf.for %i = %c0 to %n step %c1 { ^bb0(%x: f32): }": "takes (index, f32) instead of (index)",
    "scf.for %i = %c0 to %n step %c1 iter_args(%x = %f) -> f32 {}": "yields () instead of (f32)",
    "scf.for %i = %c0 to %n step %c1 iter_args(%x = %f) -> () {}": "1 carried values, but 0 types",
    "scf.for %i = %c0 to %n step %c1 { linalg.yield }": "end with scf.yield, not linalg.yield",
    forall("i"): "has iterations that write the same elements",
    forall("0"): "has iterations that write the same elements",
    forall("2 * i", head="(%i, %j) in (2, 2)"): "has iterations that write the same elements",
    forall("2 * i", dest="%v"): "must write into a shared output",
    forall("i", head="(%i) in (-1)"): "counts to be at least 0",
    forall("i", head="(%i) in (1, 1)"): "bounds for each of its 1 variables",
    forall("i", head="(%i) = (0) to (2) step (0)"): "needs positive steps",
    "tensor.parallel_insert_slice %v into %v[0] [4] [1] : !v into !v": "end of an scf.forall",
    "scf.while : () -> () { scf.condition(%k) } do {}": "yields (i32) instead of (i1)",
    "scf.while : () -> f32 { scf.condition(%k) } do {}": "passes on () instead of (f32)",
    "scf.index_switch %k default {}": "selector to be of type index",
    "scf.index_switch %n -> f32 default {}": "yields () instead of (f32)",
    "scf.index_switch %n case 1 {} case 1 {} default {}": "two cases of one number",
    '"a.b"() ({ "jax.yield"(%f) : (f32) -> () }) : () -> ()': "uses a value from outside",
    "call @other(%k) : (i32) -> ()": "@other has type (f32) -> ()",
    # Scalars
    "arith.addf %k, %k : i32": "cannot take (i32, i32) to i32",
    "arith.addi %k, %n : i32": "cannot take (i32, index) to i32",
    "arith.addi %u, %u : tensor<4xui8>": "cannot take (tensor<4xui8>, tensor<4xui8>)",
    "arith.extf %f : f32 to f16": "cannot take (f32) to f16",
    "arith.select %k, %f, %f : f32": "cannot take (i32, f32, f32)",
    "arith.negf %f : f16": "%f has type f32, not f16",
    "arith.cmpi olt, %k, %k : i32": "needs one of the predicates eq, ne",
    "arith.addi slt, %k, %k : i32": "takes no predicate",
    "affine.apply #id(%k)": "operands and result to be of type index",
    "affine.apply #id(%n, %n)": "one operand for each dimension",
    "affine.apply affine_map<(i) -> (i, i)>(%n)": "has 2 results",
    # Tensors and buffers
    "tensor.empty() : tensor<?xf32>": "one size for each `?` extent",
    "tensor.dim %v, %c1 : !v": "reads axis 1 of a value of rank 1",
    "tensor.dim %f, %c0 : f32": "needs a tensor or a buffer",
    "tensor.extract %b[%n] : !b": "needs a tensor",
    "tensor.extract %m[%n] : !m": "needs an index for each axis",
    "tensor.cast %v : !v to !two": "cannot turn tensor<4xf32> into tensor<2xf32>",
    "tensor.cast %v : !v to !b": "cannot turn tensor<4xf32> into memref<4xf32>",
    "memref.cast %b : !b to memref<4xf32, strided<[2]>>": "cannot turn",
    "tensor.extract_slice %m[0] [2] [1] : !m to !two": "needs 2 offsets, sizes and strides",
    "tensor.extract_slice %v[-1] [2] [1] : !v to !two": "offsets and sizes to be at least 0",
    "tensor.extract_slice %v[0] [2] [0] : !v to !two": "strides to be at least 1",
    "tensor.extract_slice %v[0] [%n] [1] : !v to !two": "type tensor<?xf32>, not tensor<2xf32>",
    "tensor.extract_slice %m[0, 0] [2, 2] [1, 1] : !m to !two": "type tensor<2x2xf32>",
    "tensor.insert_slice %two into %v[1] [2] [3] : !two into !v": "element 4 of axis 0",
    "memref.subview %b[1] [2] [1] : !b to memref<2xf32>": "not those of the view",
    pad("tensor<5xf32>"): "must give tensor<6xf32>, not tensor<5xf32>",
    pad("!v", "low[1, 1] high[1]"): "needs 1 low and high widths",
    pad("!v", "low[-1] high[1]"): "widths to be at least 0",
    pad("!v", body="^bb0(%i: index): tensor.yield %k : i32"): "a scalar of its element type",
    "tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : !v": "of its element type",
    "tensor.splat %f : tensor<?xf32>": "tensor.splat needs one size for each `?` extent",
    "tensor.from_elements %f : !v": "a value for each element",
    "tensor.insert %f into %m[%n] : !m": "an index for each axis",
    "tensor.concat dim(0) %v, %m : (!v, !m) -> !v": "cannot join",
    "tensor.concat dim(0) %v, %v : (!v, !v) -> !v": "cannot turn tensor<8xf32>",
    "affine.delinearize_index %n into (2) : index, index, index": "2 or 3 positive sizes",
    pad("!v", body="tensor.yield %f : f32"): "one index for each axis",
    "tensor.collapse_shape %m [[1, 0]] : !m into tensor<24xf32>": "in order",
    "tensor.collapse_shape %m [[0, 1]] : !m into tensor<25xf32>": "do not multiply out",
    "tensor.collapse_shape %v [] : !v into tensor<f32>": "only axes of size 1",
    "tensor.expand_shape %v [[0, 1]] output_shape [1, 4] : !v into !m": "must give tensor<1x4xf32>",
    "return %f : f32 } func.func @next() {": "@main returns (f32) instead of ()",
}


@pytest.mark.parametrize("op", REFUSED, ids=REFUSED.values())
def test_text_that_breaks_a_rule_is_refused_at_its_line(op):
    with pytest.raises(VerifyError, match=re.escape(REFUSED[op])) as caught:
        parse(text_of(op))
    assert caught.value.line == 5
    assert caught.value.text in op
    assert op[caught.value.column - 1 :][:10] in caught.value.text


@pytest.mark.parametrize(
    "op",
    [
        "scf.for %i = %c0 to %n step %c1 {}",
        generic("(i) -> (3 - i), #id"),
        generic("(i) -> (i floordiv 2), #id", ins="%two : !two"),
        generic("(i) -> (i, i + 1), #id", ins="%m : !m"),
        generic("(i) -> (), #id", ins="%f : f32"),
        forall("2 * i"),
        forall("i", stride=2),
        forall("0", head="(%i) in (1)"),
        "tensor.extract_slice %m[0, 5] [4, 1] [1, 1] : !m to !v",
        pad("tensor<9xf32>", "low[%n] high[1]"),
    ],
)
def test_near_misses_are_accepted(op):
    parse(text_of(op))


VECTOR = TensorType((4,), F32)
x, n = Value(VECTOR), Value(INDEX)
copy = named.build(Builder(), "linalg.copy", [x], x)
nothing = Block((), (), ())


def giving(op, *types):
    return replace(op, results=tuple(map(Value, types)))


BUILT = {
    "uses a value that is not defined": [replace(copy, inputs=copy.results)],
    "defines a value that is already defined": [copy, copy],
    "scf.index_switch yields a value that is not defined": [
        giving(Switch(n, (Block((), (), copy.results),)), VECTOR)
    ],
    "tensor.extract uses a value that is not defined": [
        Switch(n, (Block((), (copy,), ()),)),
        giving(Extract(copy.result, (n,)), F32),
    ],
    "needs at least one branch": [Switch(n, ())],
    "must have a result like each carried value": [For(n, n, n, (x,), nothing)],
    "must give one tensor per output": [Forall((1,), (x,), nothing)],
    "takes () instead of (tensor<4xf32>)": [While((x,), nothing, nothing)],
    "needs a start for each loop": [replace(copy, starts=(0, 0))],
    "do not fit its Contract payload": [replace(copy, payload=Contract())],
    "do not fit its Iota payload": [replace(copy, inputs=(), maps=(identity(1),), payload=Iota(1))],
    "do not fit its Copy payload": [
        replace(copy, inputs=(n,), maps=(IndexingMap(1, ()), identity(1)), payload=Copy())
    ],
    "maps, types and payload of its name": [replace(copy, op_name="linalg.exp")],
    "must have one result": [Empty((4,))],
    "must give tensor<3xf32>": [giving(Empty((3,)), VECTOR)],
    "a tensor of static shape": [giving(Constant(0), TensorType((None,), F32))],
    "an array of another shape, (3,)": [giving(Constant(np.zeros(3)), VECTOR)],
    "is not a known scalar op": [giving(Scalar("arith.guess", ()), I32)],
    "one operand for each dimension": [
        giving(Affine("apply", IndexingMap(1, (loop(1),)), (n,)), INDEX)
    ],
}


@pytest.mark.parametrize("message", BUILT)
def test_built_ir_that_breaks_a_rule_is_refused(message):
    with pytest.raises(VerifyError, match=re.escape(message)):
        verify(Function("main", Block((x, n), tuple(BUILT[message]), ())))


def test_function_names_are_unique():
    with pytest.raises(VerifyError, match="the same name"):
        verify(Module((Function("f", nothing),) * 2))


def test_an_error_in_imported_ir_names_the_user_s_line():
    op = replace(copy, origin=Origin("model.py", 41))
    with pytest.raises(VerifyError, match=r"\(from model.py:41\)") as caught:
        verify(Function("main", Block((), (op,), ())))
    assert caught.value.line is None


def test_a_long_chain_does_not_overflow_the_stack():
    b, first = Builder(), Value(F32)
    last = first
    for _ in range(3000):
        last = b.scalar("arith.negf", [last], F32)
    function = Function("main", b.block([first], [last]))
    assert len(parse(str(function))["main"].body.ops) == 3000
