"""The scalar ops that the IR knows, and the types that each takes and gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from jaxtile.ir.types import BOOL, DTYPES, DType, Kind, TensorType, Type

# `arith` takes only signless integers, so an unsigned one goes in and out through this.
SIGN_CAST = "builtin.unrealized_conversion_cast"

INTEGER: tuple[Kind, ...] = ("bool", "int")
INDEXING: tuple[Kind, ...] = (*INTEGER, "index")
FLOAT: tuple[Kind, ...] = ("float",)
COMPLEX: tuple[Kind, ...] = ("complex",)
ANY: tuple[Kind, ...] = (*INDEXING, "uint", "float", "complex", "opaque")

Form = Literal["same", "test", "select", "cast", "part", "create", "power"]


@dataclass(frozen=True, slots=True)
class Signature:
    """A scalar op's types. `form` says how its result's type follows, and how it is written."""

    arity: int
    takes: tuple[Kind, ...]
    form: Form = "same"
    gives: tuple[Kind, ...] = ()  # of a cast


def _ops(dialect: str, names: str, signature: Signature) -> dict[str, Signature]:
    return {f"{dialect}.{name}": signature for name in names.split()}


SIGNATURES: dict[str, Signature] = {
    **_ops("arith", "addf subf mulf divf remf", Signature(2, FLOAT)),
    **_ops("arith", "maximumf minimumf maxnumf minnumf", Signature(2, FLOAT)),
    **_ops("arith", "addi subi muli divsi divui remsi remui", Signature(2, INDEXING)),
    **_ops("arith", "floordivsi ceildivsi ceildivui", Signature(2, INDEXING)),
    **_ops("arith", "maxsi maxui minsi minui", Signature(2, INDEXING)),
    **_ops("arith", "andi ori xori shli shrsi shrui", Signature(2, INDEXING)),
    "arith.negf": Signature(1, FLOAT),
    "arith.cmpf": Signature(2, FLOAT, "test"),
    "arith.cmpi": Signature(2, INDEXING, "test"),
    "arith.select": Signature(3, ANY, "select"),
    **_ops("arith", "extf truncf", Signature(1, FLOAT, "cast", FLOAT)),
    **_ops("arith", "extsi extui trunci", Signature(1, INTEGER, "cast", INTEGER)),
    **_ops("arith", "sitofp uitofp", Signature(1, INTEGER, "cast", FLOAT)),
    **_ops("arith", "fptosi fptoui", Signature(1, FLOAT, "cast", INTEGER)),
    **_ops("arith", "index_cast index_castui", Signature(1, INDEXING, "cast", INDEXING)),
    "arith.bitcast": Signature(1, INTEGER + FLOAT, "cast", INTEGER + FLOAT),
    SIGN_CAST: Signature(1, ("int", "uint"), "cast", ("int", "uint")),
    **_ops("math", "absf ceil floor round roundeven trunc sqrt rsqrt cbrt", Signature(1, FLOAT)),
    **_ops("math", "exp exp2 expm1 log log2 log10 log1p erf erfc", Signature(1, FLOAT)),
    **_ops("math", "sin cos tan asin acos atan", Signature(1, FLOAT)),
    **_ops("math", "sinh cosh tanh asinh acosh atanh", Signature(1, FLOAT)),
    **_ops("math", "powf atan2 copysign", Signature(2, FLOAT)),
    **_ops("math", "isnan isinf isfinite", Signature(1, FLOAT, "test")),
    **_ops("math", "absi ctpop ctlz cttz", Signature(1, INDEXING)),
    "math.fma": Signature(3, FLOAT),
    "math.ipowi": Signature(2, INDEXING),
    "math.fpowi": Signature(2, FLOAT, "power"),
    **_ops("complex", "add sub mul div pow", Signature(2, COMPLEX)),
    **_ops("complex", "neg conj sign exp expm1 log log1p", Signature(1, COMPLEX)),
    **_ops("complex", "sqrt rsqrt sin cos tan tanh", Signature(1, COMPLEX)),
    **_ops("complex", "re im abs angle", Signature(1, COMPLEX, "part")),
    **_ops("complex", "eq neq", Signature(2, COMPLEX, "test")),
    "complex.create": Signature(2, FLOAT, "create"),
}

_RELATIONS = ("eq", "gt", "ge", "lt", "le", "ne")
PREDICATES: dict[str, tuple[str, ...]] = {
    "arith.cmpi": ("eq", "ne", *(sign + order for sign in "su" for order in _RELATIONS[1:-1])),
    "arith.cmpf": ("false", "true", "ord", "uno", *(o + r for o in "ou" for r in _RELATIONS)),
}


def signless(dtype: DType) -> DType:
    return DTYPES[f"int{dtype.bits}"] if dtype.kind == "uint" else dtype


def part_of(dtype: DType) -> DType:
    """Returns the type of a complex number's two parts. Any other type is its own."""
    return DTYPES[f"float{dtype.bits // 2}"] if dtype.kind == "complex" else dtype


def with_dtype(type: Type, dtype: DType) -> Type:
    return dtype if isinstance(type, DType) else replace(type, dtype=dtype)


def result_type(name: str, written: Type) -> Type:
    """Returns the result of an op that is not a cast, from the type that its text ends with."""
    match SIGNATURES[name].form:
        case "test":
            return with_dtype(written, BOOL)
        case "part":
            return with_dtype(written, part_of(written.dtype))
    return written


def accepts(name: str, args: Sequence[Type], result: Type) -> bool:
    """Whether the op takes operands of these types to that result. Tensors go elementwise."""
    signature = SIGNATURES[name]
    if len(args) != signature.arity:
        return False
    first = args[1] if signature.form == "select" else args[0]
    if first.dtype.kind not in signature.takes or not isinstance(first, DType | TensorType):
        return False
    match signature.form:
        case "select":
            return args[0] in (BOOL, with_dtype(first, BOOL)) and first == args[2] == result
        case "cast":
            fits = result.dtype.kind in signature.gives and _casts(name, first.dtype, result.dtype)
            return fits and result == with_dtype(first, result.dtype)
        case "create":
            return result.dtype.kind == "complex" and first == args[1] == part_of(result.dtype)
        case "power":
            exponent = args[1].dtype
            fits = exponent.kind == "int" and args[1] == with_dtype(first, exponent)
            return fits and result == first
    return all(arg == first for arg in args) and result == result_type(name, first)


def _casts(name: str, source: DType, target: DType) -> bool:
    if name.startswith("arith.ext"):
        return source.bits < target.bits
    if name.startswith("arith.trunc"):
        return source.bits > target.bits
    if name.startswith("arith.index_cast"):
        return (source.kind == "index") != (target.kind == "index")
    return source.bits == target.bits or name not in ("arith.bitcast", SIGN_CAST)
