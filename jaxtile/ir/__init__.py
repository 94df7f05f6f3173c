"""The destination-style tensor IR, after MLIR's Linalg. It imports no JAX."""

from jaxtile.ir.builder import Builder
from jaxtile.ir.checks.verifier import verify
from jaxtile.ir.function import Function, Module
from jaxtile.ir.types import DTYPES, BufferType, TensorType, Value

__all__ = [
    "DTYPES",
    "BufferType",
    "Builder",
    "Function",
    "Module",
    "TensorType",
    "Value",
    "parse",
    "verify",
]


def parse(text: str, file: str = "<text>") -> Module:
    """The verified functions in MLIR text. Raises ParseError or VerifyError.

    `file` is the name that later messages give for the text.
    """
    from jaxtile.mlir.reading.parser import parse_module  # only now, because it loads lark

    return parse_module(text, file)
