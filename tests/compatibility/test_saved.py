"""Schedules and IR text that were saved with format version 1 still open and work."""

import json
from pathlib import Path

import jax
import pytest

import jaxtile
from tests.compatibility.programs import PROGRAMS
from tests.compatibility.save import read_schedule, summed_gradient
from tests.support import assert_same, assert_tiled, with_gradient

SAVED = Path(__file__).parent / "v1"


def saved_schedule(name):
    """As saved with the running JAX, or else with the newest before it."""
    files = {tuple(map(int, p.stem.split("-")[-1].split("."))): p for p in SAVED.glob("*.json")}
    newest = max(version for version in files if version <= jax.__version_info__)
    return json.loads(files[newest].read_text())[name]


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.slow
def test_a_saved_schedule_is_followed(name):
    program, source = PROGRAMS[name], saved_schedule(name)
    steps, args = read_schedule(source), program.arguments()
    assert repr(steps) == source
    tiled = jaxtile.tile(program.fun, memory=program.memory, schedule=steps)
    job = with_gradient if program.grad else lambda fun: fun
    assert_tiled(job(tiled), job(program.fun), args, program.memory)
    if program.grad:  # the planner, which may stand in for ForGrad, plans otherwise for a TPU
        assert jaxtile.explain(tiled, *args, grad=True, platform="tpu").schedule == steps


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.mlir")), ids=lambda path: path.stem)
def test_saved_text_opens_whole(path):
    program, text = PROGRAMS[path.name.partition(".")[0]], path.read_text()
    (function,) = jaxtile.ir.parse(text).functions
    assert f"{function}\n" == text
    original = summed_gradient(program) if program.grad else program.fun
    args = program.arguments()
    results = (jax.tree.leaves(jax.jit(f)(*args)) for f in (jaxtile.lower(function), original))
    assert_same(*results)


def test_every_kind_of_step_is_saved():
    saved = "".join(map(saved_schedule, PROGRAMS))
    kinds = (
        "FoldAdds ForGrad Forall Fuse FuseIntoLoop KeepApart Nest Split Tile TileReduction Unroll"
    )
    assert [kind for kind in kinds.split() if f"{kind}(" not in saved] == []
