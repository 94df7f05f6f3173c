import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from jaxtile import ScheduleError, schedule
from jaxtile.ir.ops import Origin
from jaxtile.rewrites.edit import Edit
from jaxtile.schedule import (
    FoldAdds,
    Forall,
    Fuse,
    FuseIntoLoop,
    Nest,
    Schedule,
    Split,
    Tile,
    TileReduction,
    Unroll,
    apply,
    labelled,
)
from tests.rewrites.support import assert_same, build, matmul, matmul_function, names, ops, tensor

STEPS = [
    Tile("dot_general", np.array([2, 0, 4]), order=(2, 0), fuse=True),
    TileReduction("sum", [0, 8]),
    Forall("exp#1", threads=[4], mesh_axis="rows"),
    Split('a "quoted" scope', 0, 3),
    Fuse("attn", [8], producers="exp"),
    FuseIntoLoop("linalg.fill", "scf.for"),
    Unroll("sum#0", 2, fuse_above=1025),
    FoldAdds(),
    Nest({"a": 1, "b": 512}, {"max": "ab", "dot": "a.b"}, fuse_above=4 * 2**20, skip=True),
]


@pytest.mark.parametrize(
    "item", [*STEPS, Schedule(STEPS), Schedule()], ids=lambda s: type(s).__name__
)
def test_steps_and_schedules_are_plain_data(item):
    pasted = eval(repr(item), vars(schedule))
    assert pasted == item == pickle.loads(pickle.dumps(item))
    assert hash(Schedule(pasted)) == hash(Schedule(item))


def test_a_schedule_prints_one_step_a_line():
    assert str(Schedule(STEPS[-2:])).splitlines() == [
        "[",
        "    FoldAdds(),",
        '    Nest({"a": 1, "b": 512}, {"max": "ab", "dot": "a.b"}, fuse_above="4MiB", skip=True),',
        "]",
    ]


def test_steps_are_frozen_and_the_order_of_loops_tells_them_apart():
    with pytest.raises(FrozenInstanceError):
        STEPS[0].op = "exp"
    assert Nest({"a": 1, "b": 2}, {"x": "ab"}) != Nest({"b": 2, "a": 1}, {"x": "ab"})


@pytest.mark.parametrize(
    "source, message",
    [
        ("Tile('x', [-1])", "at least 0"),
        ("Tile('x', [1.5])", "an integer"),
        ("Tile('x', 4)", "a sequence"),
        ("Tile(None, [4])", "a string"),
        ("Split('x', 0, 0)", "at least 1"),
        ("Forall('x')", "either sizes or threads"),
        ("Forall('x', [2], [2])", "either sizes or threads"),
        ("Unroll('x', 0, 'lots')", "a number of bytes"),
        ("Nest({'a': 2}, {'x': 'b.'})", "each letter"),
        ("Nest({'ab': 2}, {'x': 'ab'})", "single letters"),
        ("Schedule('Tile')", "list of steps"),
        ("Schedule([FoldAdds])", "list of steps"),
    ],
)
def test_bad_data_is_refused_at_once(source, message):
    with pytest.raises(ScheduleError, match=message):
        eval(source, vars(schedule))


@pytest.mark.parametrize(
    "step, message",
    [
        (Tile("conv", [2]), "no op matches 'conv'"),
        (Tile("matmul", [2, 2, 2, 2]), "has 3 loops, not 4"),
        (Tile("matmul", [2, 2], order=[1]), "the order must"),
        (Split("matmul", 3, 1), "no loop 3"),
        (Unroll("matmul", 3), "no loop 3"),
        (TileReduction("matmul", [2, 0, 2]), "only the reduction loops"),
        (Nest({"a": 2}, {"matmul": "a."}), "one character for each"),
    ],
    ids=str,
)
def test_an_error_gives_the_reason_and_the_choices(step, message):
    with pytest.raises(ScheduleError, match=message) as error:
        step.apply(matmul_function())
    loops = "matmul#0 (linalg.matmul) has loops [0: parallel 8, 1: parallel 6, 2: reduction 4]"
    assert loops in str(error.value)


def layers(count=2):
    def body(b, x):
        for n in range(count):
            b.origin = Origin(scope=f"layer{n}/jvp(mlp)", kind="dot_general")
            x = matmul(b, x, x)
            b.origin = Origin(scope=f"layer{n}/jvp(mlp)", kind="neg")
            x = b.elementwise("neg", x)
        return x

    return build(body, tensor(4, 4))


@pytest.mark.parametrize(
    "selector, tiled",
    [
        ("dot_general#3", ["dot_general#3"]),
        ("dot_general", ["dot_general#1", "dot_general#3"]),
        ("linalg.matmul", ["dot_general#1", "dot_general#3"]),
        ("layer0", ["neg#0"]),
        ("layer1/mlp", ["neg#1"]),
        ("layer1/dot_general", ["dot_general#3"]),
    ],
)
def test_selectors(selector, tiled):
    result = Tile(selector, [2]).apply(layers())
    assert [op.origin.label for op in ops(result, "scf.for")] == [f"{name}/for" for name in tiled]


def test_a_label_goes_on_selecting_the_tiles_of_its_op():
    result = apply([Tile("matmul#0", [4]), Tile("matmul#0", [0, 2])], matmul_function())
    assert [op.result.shape for op in ops(result, "linalg.matmul")] == [(4, 2)]


def test_labels_are_unique_and_stable():
    function = labelled(apply([Split("dot_general", 0, 1), Tile("neg", [3], fuse=True)], layers()))
    found = [op.origin.label for op in function.walk() if op.name.startswith(("linalg", "scf"))]
    assert len(set(found)) == len(found) and labelled(function) is function


def test_a_nest_computes_several_ops_and_recomputes_their_large_producers():
    def body(b, x, w):
        shared = b.elementwise("neg", x)
        return matmul(b, shared, w), b.elementwise("add", shared, x)

    function = build(body, tensor(8, 4), tensor(4, 6))
    fused, kept = (
        Nest({"a": 2}, {"matmul#0": "a..", "add#0": "a."}, above).apply(function)
        for above in (64, "1KiB")
    )
    for result, outside in ((fused, 0), (kept, 1)):
        assert_same(function, result)
        assert [len(loop.results) for loop in ops(result, "scf.for")] == [2]
        assert names(result).count("linalg.generic") == outside


@pytest.mark.parametrize(
    "make", [lambda op: Nest({"a": 2}, {op: "a.."}, "1KiB"), lambda op: Unroll(op, 2, "1KiB")]
)
def test_a_run_of_planned_steps_shares_one_rebuild(make, monkeypatch):
    rebuilds, finish = [], Edit.finish
    monkeypatch.setattr(Edit, "finish", lambda edit: rebuilds.append(edit) or finish(edit))
    function = layers()
    result = apply([make("dot_general#1"), make("dot_general#3")], function)
    assert [len(edit.replaced) for edit in rebuilds] == [2]
    assert_same(function, result)
