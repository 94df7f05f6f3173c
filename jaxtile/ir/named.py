"""Named ops, such as `linalg.matmul`: their maps, iterators and payload follow from their types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from jaxtile.errors import Declined
from jaxtile.ir.affine import Index, IndexingMap, Loop, identity, loop, projection
from jaxtile.ir.builder import Builder
from jaxtile.ir.payloads import Contract, Copy, Elementwise, Payload
from jaxtile.ir.structured import PARALLEL, REDUCTION, WINDOW, IteratorType, Structured
from jaxtile.ir.types import DType, Kind, Type, Value

GENERIC = "linalg.generic"

# The loops in order, then the axes of each operand. "h+p" is position h with window offset p.
_CONTRACTIONS = {
    "linalg.dot": ("k", "k", "k", ""),
    "linalg.matvec": ("mk", "m k", "k", "m"),
    "linalg.vecmat": ("nk", "k", "k n", "n"),
    "linalg.matmul": ("mnk", "m k", "k n", "m n"),
    "linalg.batch_matvec": ("bmk", "b m k", "b k", "b m"),
    "linalg.batch_matmul": ("bmnk", "b m k", "b k n", "b m n"),
    "linalg.conv_1d": ("wq", "w+q", "q", "w"),
    "linalg.conv_2d": ("hwpq", "h+p w+q", "p q", "h w"),
    "linalg.conv_1d_nwc_wcf": ("nwfqc", "n w+q c", "q c f", "n w f"),
    "linalg.conv_1d_ncw_fcw": ("nfwcq", "n c w+q", "f c q", "n f w"),
    "linalg.conv_2d_nhwc_hwcf": ("nhwfpqc", "n h+p w+q c", "p q c f", "n h w f"),
    "linalg.conv_2d_nchw_fchw": ("nfhwcpq", "n c h+p w+q", "f c p q", "n f h w"),
}
_STRIDED = frozenset(name for name in _CONTRACTIONS if "d_n" in name)  # those with a layout

_NUMBERS: tuple[Kind, ...] = ("int", "float", "complex")
# The JAX primitive, the number of inputs, and the kinds on which MLIR's op means the same.
_ELEMENTWISE: dict[str, tuple[str, int, tuple[Kind, ...]]] = {
    **{f"linalg.{name}": (name, 2, _NUMBERS) for name in ("add", "sub", "mul")},
    **{f"linalg.{name}": (name, 2, ("int", "float")) for name in ("max", "min")},
    **{f"linalg.{name}": (name, 1, ("float",)) for name in ("exp", "log", "abs", "tanh", "erf")},
    **{f"linalg.{name}": (name, 1, ("float",)) for name in ("sqrt", "rsqrt", "ceil", "floor")},
    "linalg.div": ("div", 2, ("float",)),
    "linalg.negf": ("neg", 1, ("float",)),
}
_COPIES = ("linalg.fill", "linalg.copy", "linalg.transpose", "linalg.broadcast")
NAMES = (*_COPIES, *_ELEMENTWISE, *_CONTRACTIONS)

Options = Mapping[str, Sequence[int]]  # strides, dilations, permutation or dimensions
OPTIONS = ("strides", "dilations", "permutation", "dimensions")


class Definition(NamedTuple):
    maps: tuple[IndexingMap, ...]
    iterators: tuple[IteratorType, ...]
    payload: Payload


def input_count(name: str) -> int:
    return 1 if name in _COPIES else _ELEMENTWISE[name][1] if name in _ELEMENTWISE else 2


def define(name: str, types: Sequence[Type], options: Options) -> Definition:
    """What `name` means on operands of these types, the output last. Declines if nothing."""
    if name not in NAMES:
        raise Declined(f"{name} is not a named op; those are {', '.join(NAMES)}")
    inputs = input_count(name)
    if len(types) != inputs + 1:
        raise Declined(f"{name} takes {inputs} input{'s' * (inputs > 1)} and one output")
    scalars = [isinstance(type, DType) for type in types]
    if scalars != [name == "linalg.fill"] + [False] * inputs:
        wanted = "a scalar and a shaped output" if name == "linalg.fill" else "shaped operands"
        raise Declined(f"{name} takes {wanted}")
    if name in _COPIES:
        return _copy(name, types[0], types[1], options)
    if name in _CONTRACTIONS:
        _check_casts(name, types, _NUMBERS)
        return Definition(*_contraction(name, options), Contract())
    primitive, _, kinds = _ELEMENTWISE[name]
    if len({type.dtype for type in types}) > 1 or types[0].dtype.kind not in kinds:
        raise Declined(f"{name} takes operands of one {' or '.join(kinds)} type")
    rank = len(types[-1].shape)
    return Definition((identity(rank),) * len(types), (PARALLEL,) * rank, Elementwise(primitive))


def _check_casts(name: str, types: Sequence[Type], kinds: tuple[Kind, ...]) -> None:
    """MLIR's named ops cast as signed numbers, and neither to nor from complex ones."""
    dtypes = {type.dtype for type in types}
    found = {dtype.kind for dtype in dtypes}
    if not found <= set(kinds) or ("complex" in found and len(dtypes) > 1):
        raise Declined(f"{name} cannot take {', '.join(type.dtype.name for type in types)}")
    target = types[-1].dtype
    if any(d != target and (d.kind, d.bits) == (target.kind, target.bits) for d in dtypes):
        raise Declined(f"{name} cannot cast between two float types of one width")


def _copy(name: str, source: Type, dest: Type, options: Options) -> Definition:
    rank = len(dest.shape)
    axes = [] if name == "linalg.fill" else list(range(rank))
    if name == "linalg.transpose":
        permutation = list(options.get("permutation", ()))
        if sorted(permutation) != axes:
            raise Declined(f"{name} needs a permutation of its {rank} axes")
        axes = [permutation.index(axis) for axis in axes]
    elif name == "linalg.broadcast":
        added = options.get("dimensions", ())
        axes = [axis for axis in axes if axis not in added]
        if len(axes) + len(added) != rank:
            raise Declined(f"the dimensions of {name} must be distinct axes of its output")
    payload: Payload = Copy()
    if source.dtype != dest.dtype:
        _check_casts(name, (source, dest), ("int", "float") if name == "linalg.copy" else ())
        payload = Elementwise("convert")
    return Definition((projection(rank, axes), identity(rank)), (PARALLEL,) * rank, payload)


def _windows(name: str) -> list[tuple[int, int, int]]:
    """For each sliding axis of the first input: the axis, its position loop and its offset loop."""
    loops, image, _, _ = _CONTRACTIONS[name]
    sliding = ((axis, text) for axis, text in enumerate(image.split()) if "+" in text)
    return [(axis, loops.index(text[0]), loops.index(text[2])) for axis, text in sliding]


def _contraction(
    name: str, options: Options
) -> tuple[tuple[IndexingMap, ...], tuple[IteratorType, ...]]:
    loops, *operands = _CONTRACTIONS[name]
    windows = _windows(name)
    strides, dilations = (options.get(key, (1,) * len(windows)) for key in OPTIONS[:2])
    steps = (*strides, *dilations)
    if not len(strides) == len(dilations) == len(windows) or any(step < 1 for step in steps):
        raise Declined(f"{name} needs {len(windows)} positive strides, and as many dilations")
    if name not in _STRIDED and any(step != 1 for step in steps):
        raise Declined(f"{name} has no strides or dilations")
    axes: list[list[Index]] = [[loop(loops.index(a[0])) for a in o.split()] for o in operands]
    iterators = [PARALLEL if letter in operands[-1] else REDUCTION for letter in loops]
    for (axis, position, offset), stride, dilation in zip(windows, strides, dilations):
        axes[0][axis] = loop(position) * stride + loop(offset) * dilation
        iterators[offset] = WINDOW
    return tuple(IndexingMap(len(loops), tuple(results)) for results in axes), tuple(iterators)


def options_of(name: str, first: IndexingMap) -> dict[str, tuple[int, ...]]:
    """The options under which the first input of `name` would have this map."""
    if name == "linalg.transpose":
        order = sorted(range(len(first.plain)), key=lambda axis: first.plain[axis] or 0)
        return {"permutation": tuple(order)}
    if name == "linalg.broadcast":
        return {"dimensions": tuple(n for n in range(first.loops) if n not in first.plain)}
    if name not in _STRIDED:
        return {}

    def factor(axis: int, position: int) -> int:
        result = first.results[axis] if axis < len(first.results) else 0
        return 0 if isinstance(result, int) else result.terms.get(Loop(position), 0)

    return {
        "strides": tuple(factor(axis, position) for axis, position, _ in _windows(name)),
        "dilations": tuple(factor(axis, offset) for axis, _, offset in _windows(name)),
    }


def build(
    b: Builder, name: str, inputs: Sequence[Value], output: Value, **options: Sequence[int]
) -> Structured:
    """Appends a named op: `build(b, "linalg.matmul", [x, w], zeros)`."""
    maps, iterators, payload = define(name, [v.type for v in (*inputs, output)], options)
    return b.generic(payload, inputs, [output], maps, iterators, name=name)


def recognise(op: Structured) -> Structured:
    """`op` under the name of the named op that it is exactly, or else as a generic."""
    names = _names(op)
    if op.op_name in names:
        return op
    # A linalg.copy can convert too, but leaves undefined what JAX saturates.
    name = names[0] if names and op.payload != Elementwise("convert") else GENERIC
    return op if name == op.op_name else replace(op, op_name=name)


def fits_name(op: Structured) -> bool:
    """Whether `op` is a named op, and does what its name says."""
    return op.op_name != GENERIC and op.op_name in _names(op)


def _names(op: Structured) -> tuple[str, ...]:
    payload = op.payload
    if isinstance(payload, Contract):
        payload = Contract()
    elif isinstance(payload, Elementwise) and all(v is None for _, v in payload.params):
        payload = Elementwise(payload.name)
    elif not isinstance(payload, Copy):
        return ()
    if len(op.outputs) != 1 or not op.maps:
        return ()
    types = tuple(value.type for value in op.inputs + op.outputs)
    return _names_of(Definition(op.maps, op.iterators, payload), types)


@lru_cache(maxsize=4096)
def _names_of(definition: Definition, types: tuple[Type, ...]) -> tuple[str, ...]:
    candidates: Sequence[str] = _COPIES
    if isinstance(definition.payload, Contract):
        candidates = [n for n, d in _CONTRACTIONS.items() if len(d[0]) == len(definition.iterators)]
    elif isinstance(definition.payload, Elementwise) and definition.payload.name != "convert":
        candidates = [n for n, d in _ELEMENTWISE.items() if d[0] == definition.payload.name]

    def fits(name: str) -> bool:
        try:
            return define(name, types, options_of(name, definition.maps[0])) == definition
        except Declined:
            return False

    return tuple(filter(fits, candidates))
