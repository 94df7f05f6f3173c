"""Builds a structured op from operands whose axes carry labels, as in `einsum`."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any

from jaxtile.frontend.importer import views
from jaxtile.frontend.importer.views import Factor, View
from jaxtile.ir.affine import projection
from jaxtile.ir.builder import Builder
from jaxtile.ir.named import recognise
from jaxtile.ir.payloads import Elementwise, Iota, Params, Payload
from jaxtile.ir.structured import PARALLEL, REDUCTION
from jaxtile.ir.types import DTYPES, DType, Value

Labels = Sequence[Hashable]
Key = tuple[Hashable, int]  # a label, and which of its factors


class Space:
    """An iteration space, with a loop for each factor of each label that some operand stores.

    A factor that every operand broadcasts gets no loop, and stays a broadcast in the results.
    """

    def __init__(
        self,
        b: Builder,
        operands: Sequence[tuple[View, Labels]],
        order: Labels,
        keep_order: bool = False,
    ) -> None:
        self.b = b
        self.views = [view for view, _ in operands]
        self.labels = [list(labels) for _, labels in operands]
        self.factors = {label: self._align(label) for label in order}
        self.keys = [self._stored_keys(*pair) for pair in zip(self.views, self.labels)]
        stored = {key for keys in self.keys for key in keys}
        self.loops = [key for key in self._keys_of(order) if key in stored]
        widest = max(self.keys, key=len, default=[])
        if len(widest) == len(self.loops) and not keep_order:
            self.loops = widest  # so that the largest operand is read in the order it is stored

    def _align(self, label: Hashable) -> list[Any]:
        """Gives `label` the same factors in every operand, and returns their sizes."""
        places = [
            (n, labels.index(label)) for n, labels in enumerate(self.labels) if label in labels
        ]
        stored = [
            (n, d) for n, d in places if any(f.axis is not None for f in self.views[n].dims[d])
        ]
        found = [[f.size for f in self.views[n].dims[d]] for n, d in stored or places[:1]]
        sizes = views.common_factors(found)
        for n, dim in places:
            view = self.views[n]
            if (n, dim) not in stored:
                dims = list(view.dims)
                dims[dim] = tuple(Factor(size, None) for size in sizes or [view.shape[dim]])
                self.views[n] = view.with_dims(dims if view.dims[dim] else view.dims)
            elif sizes is None:
                self.views[n] = views.flat(self.b, view, [dim])
            else:
                self.views[n] = views.refined(self.b, view, dim, sizes)
        n, dim = places[0]
        return [factor.size for factor in self.views[n].dims[dim]]

    @staticmethod
    def _stored_keys(view: View, labels: Labels) -> list[Key]:
        found = {
            factor.axis: (label, n)
            for label, dim in zip(labels, view.dims)
            for n, factor in enumerate(dim)
        }
        return [found[axis] for axis in range(len(view.value.shape))]

    def _keys_of(self, labels: Labels) -> list[Key]:
        return [(label, n) for label in labels for n in range(len(self.factors[label]))]

    def size(self, key: Key) -> Any:
        return self.factors[key[0]][key[1]]

    def loop_of(self, label: Hashable) -> int:
        return self.loops.index((label, 0))

    def dest(self, labels: Labels, dtype: DType, start: Any = None) -> tuple[Value, list[Key]]:
        """Makes a destination with the loops of `labels`, filled with `start` if one is given."""
        keys = [key for key in self.loops if key[0] in labels]
        sizes = views.sizes(self.b, [self.size(key) for key in keys])
        value = self.b.empty(sizes, dtype) if start is None else self.b.full(sizes, start, dtype)
        return value, keys

    def emit(
        self,
        payload: Payload,
        dests: Sequence[tuple[Value, list[Key]]],
        labels: Sequence[Labels],
        reduced: Collection[Hashable] = (),
        inputs: int | None = None,
        attributes: Params = (),
    ) -> list[View]:
        """Adds the op, which reads the first `inputs` operands. Returns views with `labels`."""
        operands = [*self.keys[:inputs], *(keys for _, keys in dests)]
        maps = [projection(len(self.loops), map(self.loops.index, keys)) for keys in operands]
        iterators = [REDUCTION if label in reduced else PARALLEL for label, _ in self.loops]
        values = [view.value for view in self.views[:inputs]]
        op = self.b.generic(payload, values, [dest for dest, _ in dests], maps, iterators)
        self.b.ops[-1] = recognise(replace(op, attributes=attributes) if attributes else op)
        return [
            self._view(*parts) for parts in zip(op.results, (keys for _, keys in dests), labels)
        ]

    def _view(self, value: Value, keys: list[Key], labels: Labels) -> View:
        axes = {key: axis for axis, key in enumerate(keys)}
        dims = (
            tuple(Factor(self.size(k), axes.get(k)) for k in self._keys_of([n])) for n in labels
        )
        return View(value, tuple(dims))


def pointwise(
    b: Builder,
    payload: Payload,
    args: Sequence[View],
    dtypes: Sequence[DType],
    attributes: Params = (),
) -> list[View]:
    """Applies `payload` to scalars and arrays of one rank, whose axes of length 1 broadcast."""
    rank = max(arg.rank for arg in args)
    shaped = [arg for arg in args if arg.rank]
    shape = [next((a.shape[n] for a in shaped if a.dims[n]), 1) for n in range(rank)]
    full = (
        arg.with_dims([d or views.repeated(n) for d, n in zip(arg.dims or [()] * rank, shape)])
        for arg in args
    )
    labels = range(rank)
    space = Space(b, [(arg, labels) for arg in full], labels)
    dests = [space.dest(labels, dtype) for dtype in dtypes]
    return space.emit(payload, dests, [labels] * len(dtypes), attributes=attributes)


def apply(b: Builder, name: str, *args: View | int | float, dtype: DType | None = None) -> View:
    """Applies the elementwise primitive `name`. Numbers and the result get the last view's type."""
    like = next(arg for arg in reversed(args) if isinstance(arg, View)).dtype
    operands = [a if isinstance(a, View) else views.constant(b, a, like) for a in args]
    return pointwise(b, Elementwise(name), operands, [dtype or like])[0]


def converted(b: Builder, view: View, dtype: DType) -> View:
    return view if view.dtype == dtype else apply(b, "convert", view, dtype=dtype)


def iota(b: Builder, shape: Sequence[Any], dimension: int, dtype: DType = DTYPES["int32"]) -> View:
    dims = list(map(views.repeated, shape))
    if not dims[dimension]:
        return views.constant(b, 0.0 if dtype.inexact else 0, dtype, shape)
    dest = b.empty(views.sizes(b, [shape[dimension]]), dtype)
    dims[dimension] = (Factor(shape[dimension], 0),)
    return View(b.generic(Iota(0), [], [dest], [projection(1, [0])]).result, tuple(dims))
