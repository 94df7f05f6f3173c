"""Programs that the tests of the text and of MLIR share."""

import itertools
import warnings
from functools import cache, partial
from pathlib import Path

import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxtile.ir import DTYPES, Builder, Function, TensorType, Value
from jaxtile.ir.affine import identity, projection
from jaxtile.ir.payloads import ArgReduce, Contract, Elementwise, Gather, Iota, Reduce, Scatter
from jaxtile.ir.structured import PARALLEL, REDUCTION

SAMPLES = {path.stem: path.read_text() for path in Path(__file__).parent.glob("samples/*.mlir")}

_ORDERED = "max min eq ne lt le gt ge"
_BINARY = {
    "float32": f"add sub mul div rem pow atan2 {_ORDERED}",
    "int32": f"add sub mul div rem and or xor {_ORDERED}"
    " shift_left shift_right_logical shift_right_arithmetic",
    "bool": f"and or xor {_ORDERED}",
    "complex64": "add sub mul eq ne",
}
_UNARY = {
    "float32": "neg abs sign square exp log log1p expm1 tanh logistic sqrt rsqrt sin cos erf"
    " floor ceil is_finite",
    "int32": "neg abs sign square not population_count clz",
    "bool": "not",
    "complex64": "neg real imag conj abs square",
}
_LIKE = {"uint8": "int32", "int8": "int32", "uint32": "int32"}
ELEMENT_TYPES = ["float32", "int32", "int8", "uint32", "uint8", "bool", "complex64"]


def type_of(array):
    return TensorType(array.shape, DTYPES[array.dtype.name])


def awkward(name):
    """The values of a type where arithmetic tends to go wrong."""
    if name == "bool":
        return np.array([False, True])
    if name == "complex64":
        return np.array([0, 1, -2j, 1.5 - 0.5j], name)
    if name == "float32":
        return np.array([0, -0.0, 1, -1.5, 2.5, 300, -3e9, 5e9, np.inf, -np.inf, np.nan], name)
    limits = np.iinfo(name)
    return np.array([0, 1, -1, 7, -7, 8, 32, limits.min, limits.max]).astype(name)


def _elementwise_cases(name):
    """Each primitive's name and parameters, its operands among x, y and x > y, and JAX's own."""
    family = _LIKE.get(name, name)
    for operands, table in (("xy", _BINARY), ("x", _UNARY)):
        for primitive in table[family].split():
            if primitive != "abs" or "uint" not in name:
                reference = getattr(lax, primitive, None) or getattr(lax, f"bitwise_{primitive}")
                yield primitive, {}, operands, reference
    yield "select_n", {}, "pxy", lax.select_n
    if family in ("float32", "int32"):
        yield "clamp", {}, "yxx", lax.clamp
        for y in (0, 3, 6, -2)[: 3 + (family == "float32")]:
            yield "integer_pow", {"y": y}, "x", partial(lax.integer_pow, y=y)
    if name == "float32":
        yield "bitcast", {}, "x", partial(lax.bitcast_convert_type, new_dtype=np.uint32)
        for method in lax.RoundingMethod:
            yield (
                "round",
                {"rounding_method": method},
                "x",
                partial(lax.round, rounding_method=method),
            )
    for target in ELEMENT_TYPES:
        yield "convert", {}, "x", partial(_convert, target)


def _convert(target, x):
    with warnings.catch_warnings(action="ignore", category=np.exceptions.ComplexWarning):
        return lax.convert_element_type(jnp.asarray(x), target)


@cache
def elementwise_program(name):
    """Every primitive on every pair of awkward values: the function, its arguments, and by name
    what JAX gives."""
    x, y = (np.array(side) for side in zip(*itertools.product(awkward(name), repeat=2)))
    arrays = {"x": x, "y": y, "p": np.arange(len(x)) % 3 == 0}
    args = {key: Value(type_of(array)) for key, array in arrays.items()}
    b, results, expected = Builder(), [], {}
    for primitive, params, operands, reference in _elementwise_cases(name):
        wanted = np.asarray(reference(*(arrays[key] for key in operands)))
        expected[f"{primitive} {params} to {wanted.dtype}"] = wanted
        dest, maps = b.empty(x.shape, type_of(wanted).dtype), [identity(1)] * (len(operands) + 1)
        payload = Elementwise(primitive, tuple(params.items()))
        results += b.generic(payload, [args[key] for key in operands], [dest], maps).results
    return Function("main", b.block(args.values(), results)), list(arrays.values()), expected


def payload_program():
    """Each payload that reads indices or reduces, on a tile that starts at column 10."""
    x = np.array([[1, 7, 7, -2], [3, np.nan, 9, np.nan], [-np.inf] * 4], np.float32)
    counts = np.array([[200, 3, 90, 1], [0, 255, 2, 2], [5, 5, 5, 5]], np.uint8)
    at = np.array([12, 3, 10], np.int32)
    values, small, places = args = [Value(type_of(array)) for array in (x, counts, at)]
    b, results = Builder(), []
    whole, row = identity(2), projection(2, [0])

    def add(payload, inputs, outputs, maps):
        iterators = [PARALLEL, PARALLEL if maps[-1] == whole else REDUCTION]
        dests = [
            b.full([3, 4][: len(maps[-1].results)], number, DTYPES[dtype])
            for number, dtype in outputs
        ]
        results.extend(b.generic(payload, inputs, dests, maps, iterators, [0, 10]).results)

    add(
        ArgReduce("max", (0, 1)), [values], [(-np.inf, "float32"), (99, "int32")], [whole, row, row]
    )
    add(ArgReduce("min", (0, 1)), [small], [(255, "uint8"), (99, "int32")], [whole, row, row])
    add(Reduce("max"), [small], [(0, "uint8")], [whole, row])
    add(Reduce("add"), [small], [(1, "int32")], [whole, row])
    add(Reduce("min"), [values], [(np.inf, "float32")], [whole, row])
    add(Contract(("HIGHEST",) * 2), [small, small], [(0, "float32")], [whole, whole, row])
    add(Iota(1), [], [(0, "float32")], [whole])
    add(Gather((1,)), [values, places], [(-1, "float32")], [whole, row, row])
    add(Scatter("add", (1,)), [places, places], [(1, "int32")], [row, row, whole])
    expected = {
        "maximum": x.max(1),
        "argmax": np.asarray(jnp.argmax(x, 1)) + 10,
        "minimum": counts.min(1),
        "argmin": counts.argmin(1).astype(np.int32) + 10,
        "unsigned max": counts.max(1),
        "widened sum": counts.sum(1, np.int32) + 1,
        "min with NaN": x.min(1),
        "contraction": (counts.astype(np.float32) ** 2).sum(1),
        "iota": np.tile(np.arange(10, 14, dtype=np.float32), (3, 1)),
        "gather": np.array([7, -1, -np.inf], np.float32),
        "scatter": np.array([[1, 1, 13, 1], [1, 1, 1, 1], [11, 1, 1, 1]], np.int32),
    }
    return Function("main", b.block(args, results)), [x, counts, at], expected


PROGRAMS = {name: partial(elementwise_program, name) for name in ELEMENT_TYPES}
PROGRAMS["payloads"] = payload_program


def assert_results(found, expected):
    for result, (name, wanted) in zip(found, expected.items(), strict=True):
        result = np.asarray(result)
        assert result.dtype == wanted.dtype, name
        if wanted.dtype.kind in "fc":
            np.testing.assert_allclose(result, wanted, rtol=2e-6, atol=1e-37, err_msg=name)
        else:
            np.testing.assert_array_equal(result, wanted, err_msg=name)
