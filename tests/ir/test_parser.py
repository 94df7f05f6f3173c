import random
import re
import subprocess
import sys
import time

import numpy as np
import pytest

from jaxtile import LoweringError, ParseError, VerifyError
from jaxtile.ir import parse
from jaxtile.lowering import lower
from jaxtile.mlir.canonical.canonicalize import canonicalize
from jaxtile.mlir.reading import source
from tests.ir.programs import SAMPLES


def in_function(*lines, args="%x: tensor<4xf32>, %f: f32, %n: index"):
    return "\n".join([f"func.func @main({args}) {{", *lines, "return", "}"])


@pytest.mark.parametrize("rows", [8, 3, 10])
def test_aliases_calls_and_dynamic_extents(rows):
    rng = np.random.default_rng(0)
    x, w, b = (rng.integers(-5, 5, shape).astype("float32") for shape in ((rows, 5), (5, 3), 3))
    module = parse(SAMPLES["tiled"])
    assert [function.name for function in module.functions] == ["relu", "main"]
    np.testing.assert_array_equal(lower(module["main"])(x, w, b), np.maximum(x @ w + b, 0))


def test_pads_reshapes_and_named_ops():
    x = np.arange(30, dtype=np.float32).reshape(5, 6)
    p = np.pad(x, [(1, 0), (0, 2)], constant_values=-0.5)
    conv = 1 + p[::2, :6:2] + 2 * p[::2, 2::2] + 3 * p[1::2, :6:2] + 4 * p[1::2, 2::2]
    results = lower(parse(SAMPLES["shapes"])["main"])(x)
    for found, wanted in zip(results, (conv.T, x[2], np.tile(x[2], (5, 1)), 7), strict=True):
        np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize(("n", "expected"), [(10, (0, 1, 10)), (3, (2, 24, 20)), (1, (4, 32, -1))])
def test_while_if_and_switch(n, expected):
    assert lower(parse(SAMPLES["control"])["main"])(np.int32(n)) == expected


def test_a_forall_with_bounds_counts_from_zero():
    function = parse(SAMPLES["forall"])["main"]
    assert function.body.ops[-1].counts == (3,)
    found = lower(function)(np.arange(8, dtype=np.float32))
    np.testing.assert_array_equal(found, [0, 1, 4, 9, 16, 25, 36, 7])


@pytest.mark.parametrize(
    ("op", "results", "expected"),
    [
        ("apply", "i ceildiv 4 + -s * 2", -7),
        ("apply", "(i - 20) floordiv 4 + (i - 20) mod 4", -2),
        ("apply", "i * s + i mod s + i ceildiv s", 51),
        ("min", "i, s, 7", 5),
        ("max", "i floordiv s, 2 * s", 10),
    ],
)
def test_affine_ops(op, results, expected):
    text = f"""func.func @main(%i: index, %s: index) -> index {{
      %r = affine.{op} affine_map<(i)[s] -> ({results})>(%i)[%s]
      return %r : index
    }}"""
    assert lower(parse(text)["main"])(9, 5) == expected


@pytest.mark.parametrize(
    "dirty",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("  ", "\t"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", ' // größe ((( " 行\u2028列\n'),
    ],
)
def test_untidy_files_read_as_clean_ones(dirty):
    assert str(parse(dirty(SAMPLES["tiled"]))) == str(parse(SAMPLES["tiled"]))


def test_texts_that_were_printed_apart_can_be_joined():
    text = str(parse(SAMPLES["tiled"])["main"])
    assert len(parse(text + text.replace("@main", "@other")).functions) == 2


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        ("%y = arith.addf %f, %g : f32", 21, "%g is not defined"),
        ("%y = arith.addf %f, %f#1 : f32", 21, "%f#1 is not defined"),
        ("%f = arith.addf %f, %f : f32", 1, "%f is already defined"),
        ("%y = arith.addf %f, %f f32", 24, "unexpected 'f32'"),
        ("%y = vector.splat %f : f32", 6, "unknown op vector.splat"),
        ("%y = arith.frobf %f : f32", 6, "unknown op arith.frobf"),
        ("%y = arith.extf %f : f32", 22, "written with two types"),
        ("%y:2 = arith.negf %f : f32", 1, "has 1 results, but 2 are named"),
        ("%y = arith.constant 256 : i8", 21, "at most 8 bits"),
        ("%y = arith.constant 1.5 : i32", 21, "expected an integer"),
        ("%y = arith.constant 1.0 : f33", 27, "unknown type f33"),
        ("%y = arith.constant dense<[1, 2]> : tensor<3xi32>", 27, "a list of 3 elements"),
        ('%y = arith.constant dense<"0x0102"> : tensor<3xi32>', 27, "expected 12 bytes"),
        ("%y = tensor.cast %x : tensor<4xf32> to tensor<*xf32>", 47, "must have a rank"),
        ("%y = affine.apply #nowhere(%n)", 19, "#nowhere is not defined"),
        ("%y = affine.apply affine_map<(i) -> (i mod 0)>(%n)", 40, "positive divisor"),
        ("%y = affine.apply affine_map<(i) -> (j)>(%n)", 38, "j is not a dimension"),
        ("call @main(%x, %f, %n) : (tensor<4xf32>, f32, index) -> ()", 6, "calls itself"),
        ('%y = "arith.negf"(%f) : (f32) -> f32', 6, "not read in generic form"),
        ('%y = "a.b"(%f) <{c = 1}> : (f32) -> f32', 16, "the generic op form is not supported"),
        ("%y = linalg.pack %x inner_dims_pos = [0]", 6, "unknown op linalg.pack"),
        ("%y = linalg.matmull ins(%x)", 6, "did you mean linalg.matmul?"),
        ("%y = tensor.empty() : tensor<4xf32, #a.b<{m = (i) -> (i)}>>", 37, "encoding is not"),
        ("%y = tensor.empty() : tensor<*xf32>", 30, "unranked types are not supported"),
        ("%y = arith.constant dense<1> : vector<4xi32>", 32, "vector types are not supported"),
        ("%y = arith.negf %f : memref<4xf32, 3>", 36, "a memory space"),
        ("%y = arith.negf %f : !llvm.ptr<1>", 32, "!llvm.ptr<...> is not supported"),
        ("%y = arith.negf %f : !llvm.ptr", 22, "the type !llvm.ptr is not supported"),
        ("%y = arith.negf %f : tuple<f32>", 27, "tuple<...> is not supported"),
        ("%y = arith.negf %f : f32 ^next:", 26, "more than one block"),
        ("%y = arith.constant dense_resource<w> : tensor<4xf32>", 21, "dense_resource constants"),
        ("%y = tensor.casts %x", 6, "unknown op tensor.casts"),
        ("%y = __import__('os').getcwd()", 6, "unexpected '__import__'"),
    ],
)
def test_a_parse_error_gives_its_place(line, column, message):
    with pytest.raises(ParseError, match=re.escape(message)) as caught:
        parse(in_function(line))
    assert (caught.value.line, caught.value.column, caught.value.text) == (2, column, line)


def test_a_module_in_generic_form_is_refused_by_name():
    with pytest.raises(ParseError, match=r"builtin\.module is not read in generic form"):
        parse('"builtin.module"() ({}) : () -> ()')


def test_a_call_to_a_declared_function_stays_a_call():
    text = str(parse(SAMPLES["foreign"]))
    assert text.startswith("func.func private @log(tensor<4xf32>) -> ()\n")
    assert "func.call @log(" in text
    assert str(parse(text + text.replace("@main", "@other"))).count("private @log") == 1
    declared = "func.func private @far(f32)\n" + in_function("call @far(%f) : (f32) -> ()")
    with pytest.raises(LoweringError, match="cannot run @far, which has no body"):
        lower(parse(declared)["main"])(np.zeros(4, "f"), 1.0, 1)


def test_an_op_of_an_unknown_dialect_is_not_dead_code():
    function = parse(in_function('"my.use"(%x) : (tensor<4xf32>) -> ()'))["main"]
    assert '"my.use"(%arg0) : ' in str(canonicalize(function))


def test_a_value_is_not_visible_outside_its_region():
    loop = "scf.for %i = %n to %n step %n { %y = arith.negf %f : f32 }"
    with pytest.raises(ParseError, match="%y is not defined"):
        parse(in_function(loop, "%z = arith.negf %y : f32"))


def test_text_that_ends_too_soon():
    with pytest.raises(ParseError, match="2:7: the text ends too soon"):
        parse("func.func @main() {\nreturn\n")


def _doubling(template, first, count=60):
    return "\n".join([first, *(template.format(n=n + 1, previous=n) for n in range(count))])


_TOO_MUCH = {
    "brackets": in_function('"a.b"() {a = ' + "[" * 100_000),
    "regions": in_function("scf.for %i = %n to %n step %n {" * 65 + "}" * 65),
    "rank": in_function(args=f"%x: tensor<{'1x' * 33}f32>"),
    "divisions": in_function(f"%y = affine.apply affine_map<(i) -> (i{' floordiv 2' * 17})>(%n)"),
    "alias cycle": "#a = #a\n" + in_function('"a.b"() {a = #a} : () -> ()'),
    "aliases": _doubling("#a{n} = [#a{previous}, #a{previous}]", "#a0 = 1", 25)
    + "\n"
    + in_function('"a.b"() {a = #a25} : () -> ()'),
    "calls": _doubling(
        "func.func @f{n}() {{" + " call @f{previous}() : () -> ()" * 2 + " return }}",
        "func.func @f0() { return }",
    ),
}


@pytest.mark.parametrize("name", _TOO_MUCH)
def test_limits_refuse_quickly_and_say_so(name):
    start = time.process_time()
    with pytest.raises(ParseError, match="the limit of"):
        parse(_TOO_MUCH[name])
    assert time.process_time() - start < 5


def test_text_above_the_size_limit_is_refused():
    with pytest.raises(ParseError, match="longer than the limit"):
        parse(" " * (source.MAX_CHARACTERS + 1))


def test_the_deepest_nesting_allowed_parses_and_prints():
    depth = source.MAX_NESTING - 1
    loops = [f"scf.for %i{n} = %n to %n step %n {{" for n in range(depth)]
    assert str(parse(in_function(*loops, "}" * depth))).count("scf.for") == depth


def test_a_huge_splat_is_never_written_out():
    text = in_function("%y = arith.constant dense<1.5> : tensor<1000000000x1000000000xf32>")
    assert "dense<1.5>" in str(parse(text))


_TOKEN = re.compile(r"(%\w+)|([a-z]+\.\w+)|(\d+|\?)|(\w+<[^<>]*>|!\w+|[if]\d+|index)|(#?\w+)|(\S)")
_ODDITIES = ["", "0", "-1", "9" * 30, "?", "f32", "index", "[]", "{}", "()", '""', "unit", "1.5"]


def mutated(text, rng):
    """`text` with one token deleted, repeated or, most often, replaced by another of its kind."""
    text = re.sub("//.*", "", text)
    tokens = list(_TOKEN.finditer(text))
    kind = rng.choice(sorted({token.lastindex for token in tokens}))
    old, other = rng.choices([token for token in tokens if token.lastindex == kind], k=2)
    new = rng.choice([other[0]] * 4 + [f"{old[0]}, {old[0]}", rng.choice(_ODDITIES)])
    return text[: old.start()] + new + text[old.end() :]


@pytest.mark.parametrize("name", sorted(SAMPLES))
def test_mutated_text_is_refused_cleanly_or_prints_a_fixed_point(name):
    rng, outcomes = random.Random(0), set()
    for _ in range(100):
        try:
            text = str(parse(mutated(SAMPLES[name], rng)))
        except (ParseError, VerifyError) as error:
            assert error.line and error.column
            outcomes.add(type(error))
        else:
            assert str(parse(text)) == text
            outcomes.add(str)
    assert outcomes == {ParseError, VerifyError, str}


@pytest.mark.medium
def test_lark_is_loaded_only_when_text_is_parsed():
    script = "import sys, jaxtile.ir; assert 'lark' not in sys.modules; jaxtile.ir.parse('')"
    subprocess.run([sys.executable, "-c", script], check=True)
