"""Runs the IR point by point in NumPy. It shares no code with the rewrites or the lowering.

It is strict: a slice or an index out of bounds is an error, an empty tensor holds garbage, and the
iterations of a `forall` see only the outputs as they were before it.
"""

import itertools
import operator

import numpy as np

from jaxtile.ir import affine, control, payloads, scalar, structured, tensor
from jaxtile.ir.expansion import in_mlir_ops

GARBAGE = 7919
FUNCTIONS = {
    **dict.fromkeys(["add", "addi", "addf"], operator.add),
    **dict.fromkeys(["sub", "subi", "subf"], operator.sub),
    **dict.fromkeys(["mul", "muli", "mulf"], operator.mul),
    **dict.fromkeys(["max", "maxsi", "maximumf"], np.maximum),
    **dict.fromkeys(["min", "minsi", "minimumf"], np.minimum),
    **dict.fromkeys(["neg", "negf"], operator.neg),
    **dict.fromkeys(["convert", "index_cast", "sitofp", "extf", "truncf"], lambda x: x),
    **{name: getattr(operator, name) for name in ["eq", "ge", "lt"]},
    "and": operator.and_,
    "rem": np.fmod,
    "select_n": lambda which, *cases: cases[int(which)],
}


def interpret(function, *args):
    """The results as a list. Buffers are NumPy arrays, and are updated in place."""
    return run(in_mlir_ops(function.body), args, {})


def run(block, args, outer):
    values = outer | dict(zip(block.args, args, strict=True))
    for op in block.ops:
        results = apply(op, values)
        for value, result in zip(op.results, results, strict=True):
            shapes = zip(value.shape, np.shape(result), strict=True)
            assert all(claimed in (None, found) for claimed, found in shapes), op.name
            values[value] = result
    return [values[value] for value in block.yields]


def dtype_of(value):
    return np.dtype("int64" if value.dtype.name == "index" else value.dtype.name)


def at(index, point):
    def choose(kind, a, b):
        return min(a, b) if kind == "min" else max(a, b)

    return affine.evaluate(index, lambda loop: int(point[loop.position]), choose)


def apply(op, values):
    def numbers(sizes):
        return [size if isinstance(size, int) else int(values[size]) for size in sizes]

    def place(whole):
        ranges = zip(numbers(op.offsets), numbers(op.sizes), numbers(op.strides), whole.shape)
        found = []
        for start, size, step, length in ranges:
            assert size <= 0 or 0 <= start <= start + (size - 1) * step < length, "out of bounds"
            found.append(slice(start, start + max(size, 0) * step, step))
        return (*found, ...)

    args = [values[value] for value in op.operands]
    match op:
        case structured.Structured():
            return apply_structured(op, values, numbers(op.starts))
        case control.For():
            carried = args[3:]
            for variable in range(*numbers([op.lower, op.upper, op.step])):
                carried = run(op.body, [variable, *carried], values)
            return carried
        case control.Forall():
            before = [values[output] for output in op.outputs]
            after = {shared: array.copy() for shared, array in zip(op.shared, before)}
            for point in itertools.product(*map(range, numbers(op.counts))):
                run(op.body, [*point, *before], values | {"written": after})
            return list(after.values())
        case scalar.Constant():
            return [np.full(op.result.shape, op.value, dtype_of(op.result))[()]]
        case scalar.Scalar():
            return [np.asarray(FUNCTIONS[op.name.split(".")[1]](*args), dtype_of(op.result))[()]]
        case scalar.LoopIndex():
            return [values["point"][op.loop]]
        case scalar.Affine():
            return [(max if op.kind == "max" else min)(at(r, args) for r in op.map.results)]
        case tensor.Empty():
            shape = [max(size, 0) for size in numbers(op.sizes)]
            return [np.full(shape, GARBAGE).astype(dtype_of(op.result))]
        case tensor.Dim():
            return [args[0].shape[args[1]]]
        case tensor.Cast():
            return args
        case tensor.Extract():
            return [args[0][tuple(args[1:])]]
        case tensor.ExtractSlice():
            part = np.asarray(args[0])[place(np.asarray(args[0]))]
            kept = tensor.kept_axes(op.sizes, op.result.shape)
            return [part.squeeze(tuple(n for n in range(part.ndim) if n not in kept))]
        case tensor.InsertSlice():
            dest = np.array(args[1]) if op.results else values["written"][op.dest]
            dest[place(dest)] = np.reshape(args[0], dest[place(dest)].shape)
            return [dest] if op.results else []
        case tensor.Pad():
            widths = list(zip(numbers(op.low), numbers(op.high)))
            return [np.pad(args[0], widths, constant_values=values[op.value])]
        case tensor.ExpandShape():
            return [args[0].reshape(numbers(op.sizes))]
        case tensor.CollapseShape():
            return [args[0].reshape([np.prod([args[0].shape[n] for n in g]) for g in op.groups])]
    raise NotImplementedError(op.name)


def apply_structured(op, values, starts):
    inputs = [np.asarray(values[value]) for value in op.inputs]
    outputs = [np.array(values[v]) if op.results else values[v] for v in op.outputs]
    extents = {}
    for array, indexing in zip(inputs + outputs, op.maps):
        for loop, length in zip(indexing.plain, array.shape):
            assert loop is None or extents.setdefault(loop, length) == length, "extents differ"
    for point in itertools.product(*(range(extents[n]) for n in range(len(op.iterators)))):
        places = [tuple(at(result, point) for result in m.results) for m in op.maps]
        assert all(n >= 0 for place in places for n in place), "out of bounds"
        elements = [array[place] for array, place in zip(inputs + outputs, places)]
        shifted = [n + start for n, start in zip(point, starts or [0] * len(point))]
        new = apply_payload(op.payload, elements, len(inputs), values, shifted)
        for array, place, element in zip(outputs, places[len(inputs) :], new, strict=True):
            array[place] = element
    return outputs if op.results else []


def apply_payload(payload, elements, count, values, point):
    ins, outs = elements[:count], elements[count:]
    match payload:
        case payloads.Copy():
            return ins
        case payloads.Elementwise(name):
            return [FUNCTIONS[name](*ins)]
        case payloads.Iota(loop):
            return [point[loop]]
        case payloads.Reduce(combiner):
            return [FUNCTIONS[combiner](outs[0], ins[0])]
        case payloads.Contract():
            return [outs[0] + ins[0] * ins[1]]
        case payloads.ArgReduce("max", strides):
            position = np.dot(point, strides)
            return [ins[0], position] if (ins[0], -position) > (outs[0], -outs[1]) else outs
        case payloads.Gather(loops):
            return ins[:1] if ins[1:] == [point[loop] for loop in loops] else outs
        case payloads.Body(block):
            captured = {value: values[value] for value in block.captures}
            return run(block, elements, captured | {"point": point})
    raise NotImplementedError(payload)
