"""Has the real MLIR verify and run the IR's text."""

import re
import subprocess
from functools import cache

import numpy as np

from jaxtile.ir import Function, TensorType
from jaxtile.ir.scalars.signatures import part_of
from jaxtile.ir.text.literals import as_array, dense_text, numpy_dtype, type_text

_TO_LLVM = [
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map",
    "--scf-forall-to-for",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-complex-to-standard",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def _call(command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout


def mlir_opt(text, *flags):
    """What mlir-opt prints for `text`, which it must accept."""
    return _call(["mlir-opt-22", "--allow-unregistered-dialect", *flags], text)


@cache
def _runtime_libraries():
    paths = _call(["dpkg", "-L", "libmlir-22"]).split()
    return ",".join(path for path in paths if re.search(r"libmlir_(c_)?runner_utils", path))


def mlir_run(function, args):
    """The function's results, bit for bit, as mlir-runner computes them. They must be tensors."""
    text = str(Function("judged", function.body)) + _main(function, args)
    # Bufferization cannot see through the casts around unsigned types, and only ops have signs.
    text = re.sub(r"(?<![a-wyz])ui(8|16|32|64)\b", r"i\1", text)
    runner = ["mlir-runner-22", "-e", "entry", "--entry-point-result=void"]
    compiled = mlir_opt(text, "--reconcile-unrealized-casts", *_TO_LLVM)
    printed = _call([*runner, f"--shared-libs={_runtime_libraries()}"], compiled)
    arrays = iter(re.findall(r"sizes = \[(.*?)\].*?data =([^U]*)", printed, re.DOTALL))
    results = []
    for value in function.body.yields:
        parts = [_decoded(*next(arrays), part_of(value.dtype)) for _ in _parts(value)]
        results.append(np.stack(parts, -1).view(numpy_dtype(value.dtype))[..., 0])
    return results


def _parts(value):
    return ["re", "im"] if value.dtype.kind == "complex" else [None]


def _decoded(sizes, data, dtype):
    bits = np.array(re.findall(r"-?\d+", data), np.int64)
    held = numpy_dtype(dtype)
    return (
        bits.astype(f"i{held.itemsize}")
        .view(held)
        .reshape([int(n) for n in re.findall(r"\d+", sizes)])
    )


def _main(function, args):
    lines, block = [], function.body
    for n, (value, array) in enumerate(zip(block.args, args, strict=True)):
        array = as_array(np.asarray(array), value.dtype)
        array = array.view(f"i{array.itemsize}") if value.dtype.kind == "uint" else array
        static = type_text(TensorType(array.shape, value.dtype))
        lines.append(f"%given{n} = arith.constant {dense_text(array)} : {static}")
        lines.append(f"%a{n} = tensor.cast %given{n} : {static} to {type_text(value.type)}")
    takes, gives = (", ".join(type_text(v.type) for v in vs) for vs in (block.args, block.yields))
    names = ", ".join(f"%a{n}" for n in range(len(args)))
    lines.append(f"%r:{len(block.yields)} = call @judged({names}) : ({takes}) -> ({gives})")
    for n, value in enumerate(block.yields):
        lines += [_print_bits(f"%r#{n}", value, part, f"{n}{part}") for part in _parts(value)]
    printer = 'func.func private @printMemrefI64(tensor<*xi64> {bufferization.access = "read"})'
    return "\n".join([printer, "func.func @entry() {", *lines, "return", "}"])


def _print_bits(name, value, part, suffix):
    rank, bits = len(value.shape), part_of(value.dtype).bits
    element, whole = type_text(value.dtype), type_text(value.type)
    wide = "tensor<" + "".join(f"{n}x" for n in value.shape) + "i64>"
    loops = ", ".join(f"d{n}" for n in range(rank))
    same = f"affine_map<({loops}) -> ({loops})>"
    take = (
        f"complex.{part} %x : {element}" if part else f"arith.bitcast %x : {element} to {element}"
    )
    widen = "arith.bitcast" if bits == 64 else "arith.extui"
    iterators = ", ".join(['"parallel"'] * rank)
    return f"""
      %empty{suffix} = tensor.empty() : {wide}
      %bits{suffix} = linalg.generic
          {{indexing_maps = [{same}, {same}], iterator_types = [{iterators}]}}
          ins({name} : {whole}) outs(%empty{suffix} : {wide}) {{
      ^bb0(%x: {element}, %unused: i64):
        %part = {take}
        %narrow = arith.bitcast %part : {type_text(part_of(value.dtype))} to i{bits}
        %wide = {widen} %narrow : i{bits} to i64
        linalg.yield %wide : i64
      }} -> {wide}
      %unranked{suffix} = tensor.cast %bits{suffix} : {wide} to tensor<*xi64>
      call @printMemrefI64(%unranked{suffix}) : (tensor<*xi64>) -> ()"""
