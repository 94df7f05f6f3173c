"""jaxtile-opt and mlir-opt make the same loops of a transform script, and get the same numbers."""

import re
from pathlib import Path

import numpy as np
import pytest

from jaxtile import ir, lower
from jaxtile.ir import Function
from jaxtile.ir.control import For, Forall
from jaxtile.ir.ops import Block
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Cast
from jaxtile.mlir.cli import main
from jaxtile.mlir.script.ops import OPS
from jaxtile.rewrites.canonical.canonicalize import resolve_dims
from jaxtile.rewrites.dead_code import remove_dead_code
from tests.mlir.judge import mlir_opt, mlir_run
from tests.rewrites.support import arguments

pytestmark = pytest.mark.mlir

FILES = sorted((Path(__file__).parent / "scripts").glob("*.mlir"))
INTERPRET = "--transform-interpreter", "--split-input-file"
ERASE = "--test-transform-dialect-erase-schedule"


def with_unknown_extents(text):
    return re.sub(r"(?<=[<x])\d+(?=x)", "?", text)


def functions(text):
    parts = (ir.parse(part).functions for part in text.split("// -----"))
    return {function.name: function for part in parts for function in part}


def loops(block, constants):
    """The loops, nested, with their steps, and the names of the linalg ops in each."""
    found = []
    for op in block.ops:
        if isinstance(op, For):
            found.append((op.name, constants.get(op.step), loops(op.body, constants)))
        elif isinstance(op, Forall):
            found.append((op.name, len(op.counts), op.attributes, loops(op.body, constants)))
        elif isinstance(op, Structured):
            found.append("linalg.generic" if op.name == "linalg.reduce" else op.name)
    return sorted(found, key=str)


def outline(function):
    function = remove_dead_code(resolve_dims(function))  # MLIR leaves the producers that it fused
    constants = {op.result: op.value for op in function.walk() if op.name == "arith.constant"}
    return loops(function.body, constants)


def with_result_types(function, model):
    """The runner prints only results of static types."""
    pairs = zip(function.body.yields, model.body.yields)
    casts = [Cast(value, results=(ir.Value(typed.type),)) for value, typed in pairs]
    ops, yields = (*function.body.ops, *casts), tuple(cast.result for cast in casts)
    return Function(function.name, Block(function.body.args, ops, yields))


@pytest.mark.slow
@pytest.mark.parametrize("edit", [str, with_unknown_extents], ids=["static", "unknown"])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_both_tools_agree(path, edit, tmp_path, capsys):
    (file := tmp_path / path.name).write_text(text := edit(path.read_text()))
    assert main([str(file), *INTERPRET]) == 0, capsys.readouterr().err
    ours = functions(printed := capsys.readouterr().out)
    theirs = functions(mlir_opt(text, *INTERPRET, ERASE))
    originals = functions(mlir_opt(path.read_text(), "--split-input-file", ERASE))
    mlir_opt(printed, "--split-input-file")
    assert list(ours) == list(theirs) == list(originals)
    assert any(outline(ours[name]) != outline(originals[name]) for name in ours)
    for name, original in originals.items():
        args = arguments(original)
        assert outline(ours[name]) == outline(theirs[name]), name
        results = lower(ours[name])(*args)
        results = results if isinstance(results, tuple) else [results]
        for judge in (with_result_types(theirs[name], original), original):
            for result, wanted in zip(results, mlir_run(judge, args), strict=True):
                np.testing.assert_array_equal(result, wanted, err_msg=name)


def test_every_transform_op_has_a_file():
    assert {name.rpartition(".")[2] for name in OPS} == {path.stem for path in FILES}
