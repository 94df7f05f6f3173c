"""One function for each op that only text can bring, with what it should compute."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tests.mlir.judge import mlir_opt


class Case(NamedTuple):
    """`op` reads `%a`, `%b` and so on, of types `!a`, `!b`. `!r` is its result's type."""

    op: str
    shapes: list[tuple[int, ...]]  # of the arguments, and then of the result
    reference: Callable
    sizes: list[int]  # to tile it by
    read_as: str


def _maps(*results, loops="i, j"):
    listed = ", ".join(f"affine_map<({loops}) -> ({result})>" for result in results)
    return f"indexing_maps = [{listed}]"


def _softmax(x, _):
    return np.exp(x) / np.exp(x).sum(0)


def _pad_by_position(x):
    padded = np.arange(x.shape[0] + 3, dtype="f")[:, None].repeat(x.shape[1] + 1, 1)
    padded[2:-1, :-1] = x
    return padded


_TWO = "ins(%a, %b : !a, !b) outs(%c : !c)"
_ROW_AS_FLOAT = """^bb0(%i: index, %j: index):
  %row = arith.index_cast %i : index to i32
  %x = arith.sitofp %row : i32 to f32
  tensor.yield %x : f32"""

CASES = {
    "map": Case(
        f"linalg.map {{ arith.subf }} {_TWO}",
        [(5, 7)] * 4,
        lambda a, b, c: a - b,
        [2, 3],
        "linalg.map",
    ),
    "map_of_index": Case(
        """linalg.map ins(%a : !a) outs(%b : !b) (%x: f32, %old: f32) {
          %j = linalg.index 1 : index
          %column = arith.index_cast %j : index to i32
          %y = arith.sitofp %column : i32 to f32
          %z = arith.mulf %x, %y : f32
          linalg.yield %z : f32
        }""",
        [(5, 7)] * 3,
        lambda a, b: a * np.arange(7),
        [2, 3],
        "linalg.map",
    ),
    "reduce": Case(
        "linalg.reduce { arith.addf } ins(%a : !a) outs(%b : !b) dimensions = [1]",
        [(5, 7), (5,), (5,)],
        lambda a, b: b + a.sum(1),
        [2, 3],
        "linalg.reduce",
    ),
    "reduce_in_order": Case(
        "linalg.reduce { arith.subf } ins(%a : !a) outs(%b : !b) dimensions = [0, 2]",
        [(3, 5, 2), (5,), (5,)],
        lambda a, b: b - a.sum((0, 2)),
        [0, 2, 0],
        "linalg.reduce",
    ),
    "contract": Case(
        f"linalg.contract {_maps('k, i', 'j, k', 'j, i', loops='i, j, k')} {_TWO} -> !r",
        [(7, 5), (3, 7), (3, 5), (3, 5)],
        lambda a, b, c: c + b @ a,
        [2, 0, 3],
        "linalg.contract",
    ),
    "transposed_matmul": Case(
        f"linalg.matmul {_maps('i, k', 'j, k', 'i, j', loops='i, j, k')} {_TWO} -> !r",
        [(5, 7), (3, 7), (5, 3), (5, 3)],
        lambda a, b, c: c + a @ b.T,
        [2, 0, 3],
        "linalg.matmul",
    ),
    "elementwise": Case(
        f"linalg.elementwise kind=#linalg.elementwise_kind<sub> {_maps('j, i', 'j', 'i, j')}"
        f" {_TWO} -> !r",
        [(7, 5), (7,), (5, 7), (5, 7)],
        lambda a, b, c: a.T - b,
        [2, 3],
        "linalg.elementwise",
    ),
    "softmax": Case(
        "linalg.softmax dimension(0) ins(%a : !a) outs(%b : !b) -> !r",
        [(5, 7)] * 3,
        _softmax,
        [0, 3],
        "linalg.softmax",
    ),
    "depthwise": Case(
        f"linalg.depthwise_conv_1d_nwc_wcm {{strides = dense<2> : vector<1xi64>}} {_TWO} -> !r",
        [(2, 11, 3), (3, 3, 2), (2, 5, 3, 2), (2, 5, 3, 2)],
        lambda a, b, c: c + sum(a[:, q : q + 9 : 2, :, None] * b[q] for q in range(3)),
        [0, 2, 2, 0, 0],
        "linalg.depthwise_conv_1d_nwc_wcm",
    ),
    "pooling": Case(
        f"linalg.pooling_nwc_max {{dilations = dense<2> : tensor<1xi64>}} {_TWO} -> !r",
        [(2, 7, 3), (2,), (2, 5, 3), (2, 5, 3)],
        lambda a, b, c: np.maximum(c, np.maximum(a[:, :5], a[:, 2:])),
        [0, 2, 0, 0],
        "linalg.pooling_nwc_max",
    ),
    "pad": Case(
        """tensor.pad %a low[3, 4] high[2, 1] { ^bb0(%i: index, %j: index):
          tensor.yield %half : f32
        } : !a to !r""",
        [(6, 6), (11, 11)],
        lambda a: np.pad(a, [(3, 2), (4, 1)], constant_values=0.5),
        [4, 0],
        "tensor.pad",
    ),
    "pad_by_position": Case(
        f"tensor.pad %a low[2, 0] high[1, 1] {{ {_ROW_AS_FLOAT} }} : !a to !r",
        [(3, 4), (6, 5)],
        _pad_by_position,
        [4, 0],
        "linalg.generic",
    ),
}


def function_text(case, dynamic):
    def type_text(shape):
        return f"tensor<{''.join('?x' if dynamic else f'{n}x' for n in shape)}f32>"

    names = "abc"[: len(case.shapes) - 1]
    aliases = "".join(f"!{n} = {type_text(s)}\n" for n, s in zip(names + "r", case.shapes))
    args = ", ".join(f"%{name}: !{name}" for name in names)
    return f"""{aliases}func.func @main({args}) -> !r {{
      %half = arith.constant 0.5 : f32
      %r = {case.op}
      return %r : !r
    }}"""


def arguments(case):
    """Small integers, so that every order of summation gives the same bits."""
    rng = np.random.default_rng(0)
    return [rng.integers(-3, 4, shape).astype("float32") for shape in case.shapes[:-1]]


def transformed(text, name, step, handles, *flags):
    """What mlir-opt makes of `text` by one step on the op `name`, which gives so many handles."""
    op = "!transform.any_op"
    script = f"""module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: {op}) {{
        %op = transform.structured.match ops{{["{name}"]}} in %root : ({op}) -> {op}
        %made:{handles} = transform.structured.{step} : ({op}) -> ({", ".join([op] * handles)})
        transform.yield
      }}
    }}"""
    passes = "--transform-interpreter", "--test-transform-dialect-erase-schedule"
    return mlir_opt(text + script, *passes, *flags)
