"""Transform scripts in the decorator, and their errors. tests/mlir compares them with MLIR's."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile import ParseError, ScheduleError, ir
from jaxtile.schedule import Schedule, Script, Tile, from_script
from tests.rewrites.support import assert_same, build, matmul, matmul_function, ops, tensor

ANY = "!transform.any_op"
CANONICALIZATION = "transform.apply_patterns.canonicalization"


def line(results, text, count, operands=1):
    """One transform op, whose handles may point to anything."""
    takes, gives = (", ".join([ANY] * n) for n in (operands, count))
    return f"{results} = transform.{text} : ({takes}) -> ({gives})"


def match(result, name):
    return line(result, f'structured.match ops{{["{name}"]}} in %root', 1)


def script(*lines, name="__transform_main"):
    """Its ops start on line 2."""
    head = f"transform.named_sequence @{name}(%root: {ANY} {{transform.readonly}}) {{"
    return "\n".join([head, *lines, "transform.yield", "}\n"])


PRODUCT = match("%op", "linalg.matmul")
ROWS = line("%tile, %loop", "structured.tile_using_for %op tile_sizes [3]", 2)


def test_a_script_is_a_schedule_for_the_decorator():
    def dense(x, w):
        return jnp.tanh(x @ w).sum(1)

    schedule = from_script(
        script(
            match("%sum", "linalg.generic"),
            line("%tile, %loop", "structured.fuse %sum tile_sizes [48]", 2),
            line("%op", 'structured.match ops{["linalg.matmul"]} in %loop', 1),
            line("%0:3", "structured.tile_using_for %op tile_sizes [20, 0, 3]", 3),
        )
    )
    rng = np.random.default_rng(0)
    x, w = (rng.normal(size=shape).astype("float32") for shape in [(1000, 8), (8, 500)])
    tiled = jaxtile.tile(dense, schedule=schedule)
    report = jaxtile.explain(tiled, x, w)
    assert report.peak_bytes < report.untiled_bytes / 4 and "?" not in str(report.after)
    assert "scf.for" in str(report.after) and str(report)
    np.testing.assert_allclose(tiled(x, w), dense(x, w), atol=1e-4)
    assert isinstance(schedule, Schedule) and eval(repr(schedule)) == schedule


def test_a_script_follows_other_steps():
    function = matmul_function()
    result = Schedule([Tile("linalg.matmul", [0, 4]), Script(script(PRODUCT, ROWS))]).apply(
        function
    )
    assert len(ops(result, "scf.for")) == 2
    assert_same(function, result)


def test_only_the_entry_point_is_read():
    text = script("transform.print", name="other") + script(PRODUCT, ROWS, name="rows")
    text = f"transform.named_sequence private @declared({ANY}) -> {ANY}\n{text}"
    assert len(ops(from_script(text, "rows").apply(matmul_function()), "scf.for")) == 1
    with pytest.raises(ParseError, match="@__transform_main; found @declared, @other, @rows"):
        from_script(text)


def test_an_op_whose_result_is_unused_is_tiled_too():
    function = build(lambda b, x: (matmul(b, x, x), x)[1], tensor(4, 4))
    result = Script(script(PRODUCT, ROWS)).apply(function)
    assert ops(ops(result, "scf.for")[0].body, "linalg.matmul")
    assert_same(function, result)


@pytest.mark.parametrize(
    "tiling, count, left",
    [("for", 3, ["scf.for"]), ("forall", 2, ["scf.forall"])],
)
def test_canonicalization_removes_loops_of_one_step(tiling, count, left):
    patterns = f"transform.apply_patterns to %root {{ {CANONICALIZATION} }} : {ANY}"
    function = matmul_function()
    for sizes, loops in ([9, 4], left), ([8, 6], []):
        tile = line(f"%0:{count}", f"structured.tile_using_{tiling} %op tile_sizes {sizes}", count)
        result = Script(script(PRODUCT, tile, patterns)).apply(function)
        assert [op.name for op in result.walk() if op.name.startswith("scf")] == loops
        assert_same(function, result)


def test_buffers_are_tiled():
    text = """func.func @main(%x: memref<7x4xf32>, %y: memref<7x4xf32>) {
      linalg.copy ins(%x : memref<7x4xf32>) outs(%y : memref<7x4xf32>)
      return
    }"""
    threads = line("%0:2", "structured.tile_using_forall %tile num_threads [0, 2]", 2)
    steps = from_script(script(match("%op", "linalg.copy"), ROWS, threads))
    result = steps.apply(ir.parse(text)["main"])
    assert ops(ops(result, "scf.for")[0].body, "scf.forall")
    x, y = jnp.arange(28.0).reshape(7, 4), jax.new_ref(jnp.zeros((7, 4)))
    jaxtile.lower(result)(jax.new_ref(x), y)
    np.testing.assert_array_equal(y[...], x)


@pytest.mark.parametrize(
    "written",
    ["[2, 3] interchange [1, 0]", "{tile_sizes = [2, 3], tile_interchange = [1, 0]}"],
)
def test_the_spellings_of_earlier_versions(written):
    def fused(options):
        text = script(PRODUCT, line("%0:3", f"structured.fuse %op {options}", 3))
        return str(Script(text).apply(matmul_function()))

    assert fused(written) == fused("tile_sizes [2, 3] interchange [1, 0]") != fused("[2, 3]")


@pytest.mark.parametrize(
    "text, message",
    [
        (line("%0", "structured.vectorize %op", 1), "transform.structured.vectorize is not supp"),
        (line("%0", "structured.split_reduction %op", 1), "structured.split_reduction is not supp"),
        (line("%0", "structured.tile %op [2]", 1), "transform.structured.tile is not supported"),
        (f"transform.foreach %op : {ANY} {{ }}", "transform.foreach is not supported"),
        (f"transform.apply_cse to %op : {ANY}", "transform.apply_cse is not supported"),
        ('"transform.split_handle"(%op) : () -> ()', "transform.split_handle is in generic form"),
        (
            f"transform.apply_patterns to %op {{ transform.apply_patterns.tensor.x }} : {ANY}",
            "transform.apply_patterns.tensor.x is not supported; the patterns are",
        ),
        (ROWS.replace("[3]", "[[3]]"), "scalable sizes are not supported"),
        (ROWS.replace("[3]", "[-3]"), "at least 0, not -3"),
        (ROWS.replace("[3]", "[3] {interchange = 1}"), "interchange must be a list of integers"),
        (ROWS.replace("[3]", "[3 4]"), "unexpected '4]'"),
        (ROWS.replace("%op", "%op#1"), "%op#1 is not defined"),
        (ROWS.replace("%tile", "%op"), "%op is already defined"),
        (ROWS.replace("%tile, ", ""), "the op has 2 results, but 1 are named"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_line(text, message):
    with pytest.raises(ParseError) as caught:
        from_script(script(PRODUCT, text))
    assert message in caught.value.message
    assert (caught.value.line, caught.value.text) == (3, text)


def test_a_script_must_be_a_named_sequence():
    with pytest.raises(ParseError, match=r"2:1: transform\.sequence is not supported"):
        from_script("// transform.other\ntransform.sequence failures(propagate) {}")


def into(producer, loop):
    return line("%0:2", f"structured.fuse_into_containing_op {producer} into {loop}", 2, 2)


FILL = match("%fill", "linalg.fill")


@pytest.mark.parametrize(
    "lines, message",
    [
        ([ROWS.replace("[3]", "[3, 2]")], "makes 3 handles here, but has 2 results"),
        ([ROWS.replace("[3]", "[0, 0, 0, 2]")], "has 3 loops, but tile_sizes has 4"),
        ([ROWS.replace("[3]", "[3] interchange = [1, 1]")], "must be a permutation"),
        ([ROWS.replace("%op", "%root")], "points to a builtin.module"),
        ([ROWS.replace("[3]", "[%root]")], "and not a builtin.module"),
        ([FILL, ROWS.replace("[3]", "[%fill]")], "one index result"),
        ([ROWS.replace("for %op tile_sizes [3]", "forall %op tile_sizes [0, 0, 2]")], "reduction"),
        ([ROWS.replace("for %op tile_sizes [3]", "forall %op")], "either num_threads or"),
        ([ROWS.replace(f"{ANY}, {ANY}", f'{ANY}, !transform.op<"scf.if">')], "points to a scf.for"),
        ([match("%same", "linalg.matmul"), ROWS, into("%same", "%loop")], "that line 4 replaced"),
        ([line("%0:2", "split_handle %op", 2)], "%op points to 1 ops, and not to 2"),
        ([line("%0", "split_handle %op {overflow_result = 1}", 1)], "overflow_result must be"),
        ([line("%0", "structured.match interface{Other} in %op", 1)], "unknown interface Other"),
        ([match("%0", "scf.for"), line("%1", "structured.match in %0", 1)], "one op, not 0"),
        ([f"transform.structured.split %op after 2 {{dimension = 3}} : {ANY}"], "has no loop 3"),
        ([f"transform.structured.split %op after 2 {{multiway}} : {ANY}"], "multiway"),
        (
            [line("%0:4", "structured.tile_reduction_using_for %op by tile_sizes = [2]", 4)],
            "only the reduction loops",
        ),
        ([FILL, into("%fill", "%op")], "must point to one loop, not to linalg.matmul"),
        ([ROWS, into("%tile", "%loop")], "does not use the producer"),
        ([FILL, ROWS.replace("[3]", "[0, 0, 2]"), into("%fill", "%loop")], "would reset"),
    ],
)
def test_what_cannot_apply_is_named_with_its_line(lines, message):
    with pytest.raises(ScheduleError) as caught:
        from_script(script(PRODUCT, *lines)).apply(matmul_function())
    assert str(caught.value).startswith(f"line {2 + len(lines)} of the script: transform.")
    assert message in str(caught.value)
