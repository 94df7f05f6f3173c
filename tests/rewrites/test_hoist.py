from jaxtile.ir.affine import expr
from jaxtile.ir.types import F32, INDEX
from jaxtile.rewrites.canonical.hoist import hoist_invariants
from tests.rewrites.support import assert_same, build, ops, tensor


def depths(block, depth=0):
    for op in block.ops:
        yield getattr(getattr(op, "payload", None), "name", op.name), depth
        for region in op.regions:
            yield from depths(region, depth + 1)


def test_invariants_rise_as_far_as_memory_allows():
    def body(b, x, n):
        def outer(b, i, carried):
            def inner(b, _, carried):
                row = b.extract_slice(x, [expr(i) + expr(b.index(expr(n) * 2))], [2])
                negated, everything = b.elementwise("neg", row), b.elementwise("max", x, x)
                broadcast = b.elementwise("mul", (negated, [0]), (everything, [1]))
                return [b.elementwise("add", broadcast, carried[0])]

            return b.loop((0, 2, 1), carried, inner)

        return b.loop((0, 3, 1), [b.full([2, 8], 0.0, F32)], outer)

    function = build(body, tensor(8), INDEX)
    result = hoist_invariants(function)
    assert_same(function, result)
    found = list(depths(result.body))
    assert [depth for name, depth in found if name == "affine.apply"] == [0, 1]
    wanted = {"tensor.extract_slice": 1, "neg": 1, "max": 1, "mul": 2, "add": 2}
    assert {name: depth for name, depth in found if name in wanted} == wanted
    assert len(ops(result, "tensor.empty")) == len(ops(function, "tensor.empty"))
