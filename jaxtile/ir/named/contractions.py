"""The named products, convolutions and poolings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jaxtile.errors import Declined
from jaxtile.ir.affine import Index, IndexingMap, Loop, loop
from jaxtile.ir.named.definition import (
    NUMBERS,
    UNSIGNED,
    Definition,
    Options,
    check_casts,
    check_count,
    check_shaped,
    read_as_unsigned,
)
from jaxtile.ir.payloads import Body, Combiner, Contract, Payload, Reduce
from jaxtile.ir.structured import PARALLEL, REDUCTION, WINDOW, IteratorType
from jaxtile.ir.types import Type

Space = tuple[tuple[IndexingMap, ...], tuple[IteratorType, ...]]

CONTRACT = "linalg.contract"

# The loops in order, then the axes of each operand. "h+p" is position h with window offset p.
_COMMON = {
    "dot": "k: k, k, ",
    "matvec": "mk: m k, k, m",
    "vecmat": "nk: k, k n, n",
    "matmul": "mnk: m k, k n, m n",
    "batch_matvec": "bmk: b m k, b k, b m",
    "batch_matmul": "bmnk: b m k, b k n, b m n",
    "conv_1d": "wq: w+q, q, w",
    "conv_2d": "hwpq: h+p w+q, p q, h w",
    "conv_1d_nwc_wcf": "nwfqc: n w+q c, q c f, n w f",
    "conv_1d_ncw_fcw": "nfwcq: n c w+q, f c q, n f w",
    "conv_2d_nhwc_hwcf": "nhwfpqc: n h+p w+q c, p q c f, n h w f",
    "conv_2d_nchw_fchw": "nfhwcpq: n c h+p w+q, f c p q, n f h w",
}
_OTHERS = {
    "batch_vecmat": "bnk: b k, b k n, b n",
    "batch_reduce_matmul": "bmnk: b m k, b k n, m n",
    "mmt4d": "MNKmnk: M K m k, N K n k, M N m n",
    "batch_mmt4d": "bMNKmnk: b M K m k, b N K n k, b M N m n",
    "conv_3d": "dhwopq: d+o h+p w+q, o p q, d h w",
    "conv_2d_nhwc_fhwc": "nhwfpqc: n h+p w+q c, f p q c, n h w f",
    "conv_2d_ngchw_fgchw": "ngfhwcpq: n g c h+p w+q, f g c p q, n g f h w",
    "conv_2d_ngchw_gfchw": "ngfhwcpq: n g c h+p w+q, g f c p q, n g f h w",
    "conv_2d_nhwgc_gfhwc": "nhwgfpqc: n h+p w+q g c, g f p q c, n h w g f",
    "conv_3d_ndhwc_dhwcf": "ndhwfopqc: n d+o h+p w+q c, o p q c f, n d h w f",
    "conv_3d_ncdhw_fcdhw": "nfdhwcopq: n c d+o h+p w+q, f c o p q, n f d h w",
    "depthwise_conv_1d_nwc_wc": "nwcq: n w+q c, q c, n w c",
    "depthwise_conv_1d_ncw_cw": "nwcq: n c w+q, c q, n c w",
    "depthwise_conv_1d_nwc_wcm": "nwcmq: n w+q c, q c m, n w c m",
    "depthwise_conv_2d_nhwc_hwc": "nhwcpq: n h+p w+q c, p q c, n h w c",
    "depthwise_conv_2d_nchw_chw": "nhwcpq: n c h+p w+q, c p q, n c h w",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmpq: n h+p w+q c, p q c m, n h w c m",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwopqc: n d+o h+p w+q c, o p q c, n d h w c",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwopqc: n c d+o h+p w+q, c o p q, n c d h w",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmopqc: n d+o h+p w+q c, o p q c m, n d h w c m",
}
_CHANNELS_LAST = "sum max min max_unsigned min_unsigned"
_POOLINGS = {
    "nwc": ("nwcq: n w+q c, q, n w c", _CHANNELS_LAST),
    "ncw": ("ncwq: n c w+q, q, n c w", "sum max"),
    "nhwc": ("nhwcpq: n h+p w+q c, p q, n h w c", _CHANNELS_LAST),
    "nchw": ("nchwpq: n c h+p w+q, p q, n c h w", "sum max"),
    "ndhwc": ("ndhwcopq: n d+o h+p w+q c, o p q, n d h w c", "sum max min"),
}
_SPACES = {f"linalg.{name}": space for name, space in (_COMMON | _OTHERS).items()} | {
    f"linalg.pooling_{layout}_{kind}": space
    for layout, (space, kinds) in _POOLINGS.items()
    for kind in kinds.split()
}
_COMBINERS: dict[str, Combiner] = {"sum": "add", "max": "max", "min": "min"}
_TAKE_MAPS = ("linalg.matmul", "linalg.batch_matmul", "linalg.batch_reduce_matmul", CONTRACT)
_STEPS = ("strides", "dilations")

NAMES = (*_SPACES, CONTRACT)


def common_names(loops: int) -> list[str]:
    return [f"linalg.{name}" for name, space in _COMMON.items() if space.index(":") == loops]


def define(name: str, types: Sequence[Type], options: Options) -> Definition:
    check_count(name, types, 2)
    check_shaped(name, types)
    if name not in _TAKE_MAPS and ("indexing_maps" in options or options.get("cast") == UNSIGNED):
        raise Declined(f"{name} takes no indexing_maps and no cast")
    payload: Payload = Contract()
    if name.startswith("linalg.pooling"):
        check_casts(name, types[::2], ("int",) if name.endswith("_unsigned") else ("int", "float"))
        payload = Reduce(_COMBINERS[name.split("_")[2]])
    else:
        check_casts(name, types, NUMBERS)
    if name.endswith("_unsigned") or options.get("cast") == UNSIGNED:
        payload = read_as_unsigned(name, payload, types)
    if name == CONTRACT:
        return Definition(*_contraction_of(options.get("indexing_maps", ())), payload)
    maps, iterators = _space(name, options)
    if "indexing_maps" in options:
        _check_rearranged(name, options["indexing_maps"], maps)
    return Definition(options.get("indexing_maps", maps), iterators, payload)


def _contraction_of(maps: tuple[IndexingMap, ...]) -> Space:
    if len(maps) != 3 or not all(m.is_projection and m.loops == maps[0].loops for m in maps):
        raise Declined(f"{CONTRACT} needs three indexing_maps that each pick some of the loops")
    a, b, out = (set(indexing.plain) for indexing in maps)
    summed = set(range(maps[0].loops)) - out
    if not summed or not summed <= a & b or not out <= a | b:
        raise Declined(f"{CONTRACT} needs a loop to sum over, and each loop in two of its maps")
    return maps, tuple(REDUCTION if n in summed else PARALLEL for n in range(maps[0].loops))


def _check_rearranged(name: str, maps: Sequence[IndexingMap], usual: Sequence[IndexingMap]) -> None:
    summed = usual[0].loops - 1
    fits = len(maps) == 3 and all(
        given.is_projection and given.loops == own.loops and set(given.plain) <= set(own.plain)
        for given, own in zip(maps, usual)
    )
    fits = fits and all(summed in given.plain for given in maps[:2])
    if not fits or len(maps[2].plain) < len(usual[2].plain):
        raise Declined(f"the indexing_maps of {name} may only transpose, or broadcast an input")


def _letters(name: str) -> tuple[str, list[list[str]]]:
    loops, _, operands = _SPACES[name].partition(":")
    return loops, [axes.split() for axes in operands.split(",")]


def _windows(name: str) -> list[tuple[int, int, int]]:
    """Returns each sliding axis of the first input, with its position loop and its offset loop."""
    loops, (image, _, _) = _letters(name)
    sliding = ((axis, text) for axis, text in enumerate(image) if "+" in text)
    return [(axis, loops.index(text[0]), loops.index(text[2])) for axis, text in sliding]


def _has_steps(name: str) -> bool:
    """Whether this named op takes strides and dilations, as those with a layout in the name do."""
    return "_n" in name


def _space(name: str, options: Options) -> Space:
    (loops, operands), windows = _letters(name), _windows(name)
    strides, dilations = (options.get(key, (1,) * len(windows)) for key in _STEPS)
    steps = (*strides, *dilations)
    if not len(strides) == len(dilations) == len(windows) or any(step < 1 for step in steps):
        raise Declined(f"{name} needs {len(windows)} positive strides, and as many dilations")
    if not _has_steps(name) and any(step != 1 for step in steps):
        raise Declined(f"{name} has no strides or dilations")
    axes: list[list[Index]] = [[loop(loops.index(a[0])) for a in operand] for operand in operands]
    iterators = [PARALLEL if letter in operands[-1] else REDUCTION for letter in loops]
    for (axis, position, offset), stride, dilation in zip(windows, strides, dilations):
        axes[0][axis] = loop(position) * stride + loop(offset) * dilation
        iterators[offset] = WINDOW
    return tuple(IndexingMap(len(loops), tuple(results)) for results in axes), tuple(iterators)


def likely_options(name: str, op: Definition) -> Iterator[Options]:
    first = op.maps[0]

    def factor(axis: int, position: int) -> int:
        result = first.results[axis] if axis < len(first.results) else 0
        return 0 if isinstance(result, int) else result.terms.get(Loop(position), 0)

    if _has_steps(name):
        yield {
            "strides": tuple(factor(axis, position) for axis, position, _ in _windows(name)),
            "dilations": tuple(factor(axis, offset) for axis, _, offset in _windows(name)),
        }
        return
    cast = {"cast": UNSIGNED} if isinstance(op.payload, Body) else {}
    yield cast
    yield {"indexing_maps": op.maps, **cast}
