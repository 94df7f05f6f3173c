import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from jaxtile import ir
from jaxtile.lowering import lower
from jaxtile.mlir.cli import main
from tests.rewrites.support import arguments, assert_same, build, matmul, names, ops, tensor

ROOT = Path(__file__).parents[1]
DENSE = ROOT / "examples" / "dense_layer.mlir"
ORIGINAL = ir.parse(DENSE.read_text())["dense"]


@pytest.fixture
def opt(capsys):
    def run(file, flags=""):
        status = main([str(file), *flags.split()])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "flags, computed",
    [
        ("--canonicalize", ["linalg.fill", "linalg.matmul", "linalg.generic", "linalg.max"]),
        (
            "--fold-add-into-dest",
            ["linalg.fill", "linalg.broadcast", "linalg.matmul", "linalg.max"],
        ),
        ("--tile linalg.matmul=2,3,0", ["linalg.fill", "scf.for", "linalg.generic", "linalg.max"]),
        ("--tile linalg.max=2,4 --fuse-producers", ["scf.for"]),
        ("--tile linalg.max=2,4 --fuse-producers --forall --canonicalize", ["scf.forall"]),
        ("--tile linalg.max=2,4 --forall --fuse-producers", ["scf.forall"]),
        ("--split linalg.max=1:4 --tile linalg.max=3 --fuse-producers", ["scf.for"] * 2),
    ],
)
def test_flags_apply_in_order(opt, flags, computed):
    status, out, err = opt(DENSE, flags)
    result = ir.parse(out)["dense"]
    assert (status, err) == (0, "")
    assert [name for name in names(result) if name.startswith(("linalg", "scf"))] == computed
    assert_same(ORIGINAL, result)


def test_standard_input_and_several_functions(opt, monkeypatch):
    text = DENSE.read_text() + "func.func @other() {\n return\n}"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    module = ir.parse(opt("-", "--tile linalg.matmul=2")[1])
    assert ops(module["dense"], "scf.for") and not module["other"].body.ops


def test_explain_says_why_a_pattern_declined(opt, tmp_path):
    file = tmp_path / "one.mlir"
    file.write_text(DENSE.read_text().replace("0.0", "1.0"))
    assert opt(file, "--fold-add-into-dest")[2] == ""
    err = opt(file, "--fold-add-into-dest --explain")[2]
    assert err.startswith(f"{file}:14:3: note:") and "not known to be zero" in err


def test_the_planner_meets_a_budget_or_warns(opt, tmp_path):
    def body(b, x, y, v):
        return matmul(b, b.elementwise("abs", matmul(b, x, y)), v)

    function = build(body, tensor(512, 4), tensor(4, 512), tensor(512, 4))
    file = tmp_path / "large.mlir"
    file.write_text(str(function))
    status, out, err = opt(file, "--memory 128KiB")
    x, y, v = arguments(function)
    assert (status, err) == (0, "") and "512x512" not in out
    np.testing.assert_array_equal(lower(ir.parse(out)["main"])(x, y, v), abs(x @ y) @ v)
    assert "warning" in opt(file, "--memory 1")[2]


@pytest.mark.parametrize(
    "old, new, flags, message",
    [
        (b"%zero :", b"%nothing :", "", ":11:"),
        (b"%x, %w :", b"%x %w :", "", ":12:"),
        (b"16x8", b"15x8", "", ":12:3: linalg.matmul has extent"),
        (b"max(x", b"max(\xff", "", ":1:8: the text is not UTF-8"),
        (b"", b"", "--tile linalg.matmul=0,0,2 --forall", ":12:3: Forall("),
        (b"", b"", "--split tensor.pad=0:1", ":1:1: in @dense, no op matches 'tensor.pad'"),
    ],
)
def test_errors_give_the_place(opt, tmp_path, old, new, flags, message):
    file = tmp_path / "bad.mlir"
    file.write_bytes(DENSE.read_bytes().replace(old, new))
    status, out, err = opt(file, flags)
    assert (status, out) == (1, "") and err.startswith(f"{file}{message}")


@pytest.mark.parametrize(
    "flags",
    ["--forall", "--canonicalize --fuse-producers", "--tile x", "--split x=0:0", "--memory lots"],
)
def test_bad_flags(opt, flags):
    with pytest.raises(SystemExit, match="2"):
        opt(DENSE, flags)


@pytest.mark.medium
def test_as_a_program_it_fails_without_a_traceback():
    command = [sys.executable, "-m", "jaxtile.mlir.cli", "missing.mlir"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "missing.mlir:1:1: cannot read the file: No such file or directory\n"


SCRIPTS = ROOT / "tests" / "mlir" / "scripts"


@pytest.mark.medium
def test_the_example_of_a_script(opt):
    example = ROOT / "examples" / "tile_and_fuse.mlir"
    before, after = (
        ir.parse(opt(example, flags)[1].partition("module")[0])["layer"]
        for flags in ("", "--transform-interpreter")
    )
    assert [name for name in names(after) if name.startswith(("linalg", "scf"))] == ["scf.for"]
    assert_same(before, after, *arguments(before, unknown=70))


def test_an_empty_file_has_no_script(opt, tmp_path):
    (file := tmp_path / "empty.mlir").touch()
    status, _, err = opt(file, "--transform-interpreter")
    assert status == 1 and err.startswith(f"{file}:1:1: there is no transform.named_sequence")


def test_a_script_is_kept_until_it_is_run(opt, tmp_path):
    split = "-split-input-file"
    (file := tmp_path / "kept.mlir").write_text(opt(SCRIPTS / "match.mlir", f"{split} -cse")[1])
    assert "transform.named_sequence" in file.read_text() and "scf.for " not in file.read_text()
    status, out, err = opt(file, f"{split} -transform-interpreter")
    assert (status, err) == (0, "") and "scf.for " in out and "transform." not in out


def test_a_part_that_fails_is_reported_at_its_line_and_the_others_go_on(opt, tmp_path):
    first, second, third = (SCRIPTS / "split.mlir").read_text().split("// -----")
    parts = [first.replace("dimension = 2", "dimension = 7"), second, third, DENSE.read_text()]
    parts[2] = third.replace("structured.split", "structured.pad")
    (file := tmp_path / "parts.mlir").write_text(text := "// -----".join(parts), newline="\r")
    status, out, err = opt(file, "--split-input-file --transform-interpreter")
    marks = "dimension = 7", "structured.pad"
    lines = [text.count("\n", 0, text.index(mark)) + 1 for mark in marks]
    assert status == 1 and ["func.func" in part for part in out.split("// -----")] == [0, 1, 0, 0]
    assert f"{file}:{lines[0]}:5: transform.structured.split cannot apply" in err
    assert f"{file}:{lines[1]}:14: transform.structured.pad is not supported" in err
    assert "no transform.named_sequence @__transform_main" in err
