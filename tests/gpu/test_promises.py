"""Compiled for an H100, no program is silently over its budget or waits but for a check."""

import json
import random

import jax
import pytest

import jaxtile
from benchmarks.__main__ import main
from benchmarks.arguments import whole_models
from benchmarks.contenders import BUDGET
from benchmarks.gpu_compiler import counted_on_h100
from benchmarks.h100 import compiled_row
from benchmarks.workloads import WORKLOADS
from tests.fuzz.programs.check import allowed_bytes, programs
from tests.fuzz.programs.generate import random_case
from tests.fuzz.programs.loops.generate import random_loop_case
from tests.support import MiB, with_gradient
from tests.test_pitfalls import PITFALLS, argmin_ties, initial_value_once

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_workload_fits_an_eighth_of_its_memory(name):
    row = compiled_row(name, scale=8, share=8)
    assert row.tiled.temporary_bytes <= row.budget < row.jit.temporary_bytes
    assert not row.tiled.warned and not row.tiled.work.host_waits
    assert row.tiled.work.checks <= 2  # one for each pass, and none for each tile


@pytest.mark.parametrize("build", PITFALLS)
def test_a_pitfall(build):
    fun, args = build()
    tiled = counted_on_h100(jaxtile.tile(fun, memory=MiB), *args)
    assert not tiled.warned and tiled.temporary_bytes <= MiB
    assert not tiled.work.host_waits


@pytest.mark.parametrize(
    ("build", "budget"),
    [(build, MiB) for build in PITFALLS if build is not argmin_ties]
    + [(initial_value_once, 8 * MiB)],
)
def test_the_gradient_of_a_pitfall(build, budget):
    fun, args = build()
    tiled = counted_on_h100(with_gradient(jaxtile.tile(fun, memory=budget)), *args)
    assert not tiled.warned and tiled.temporary_bytes <= budget
    assert not tiled.work.host_waits


@pytest.mark.parametrize(
    "name", ["llama_scanned", "mlp_scanned", "selective_scan", "distillation_bfloat16"]
)
def test_a_whole_model_fits(name):
    pytest.importorskip("optax")
    model = whole_models()[name]("full")
    tiled = counted_on_h100(model.contender(BUDGET).fun, *model.args)
    assert tiled.temporary_bytes <= model.memory
    assert not tiled.warned and not tiled.work.host_waits


def test_most_random_programs_fit_and_the_rest_warn():
    """Some budgets are drawn smaller than any tiling reaches."""
    draws = [(random_case, n) for n in range(16)] + [(random_loop_case, n) for n in range(4)]
    assert sum(fits(draw(random.Random(seed), nudged=False)) for draw, seed in draws) >= 12


def fits(case):
    print(repr(case))
    with jax.enable_x64(case.x64):
        original, decorated, inputs = programs(case)
        tiled = counted_on_h100(decorated, *inputs)
        if not tiled.warned:
            assert tiled.temporary_bytes <= allowed_bytes(case)
        # A loss asks once, outside its nests, whether its cotangent lets it reuse its gradient.
        is_loss = case.mode in ("grad", "loss") and [x.shape for x in inputs[1]] == [()]
        if tiled.work.host_waits > is_loss:  # its own `while` or `cond` may run for each chunk
            assert counted_on_h100(original, *inputs).work.host_waits
    return not tiled.warned


def test_the_table(tmp_path, capsys):
    main(["h100", "mlp", "--scale", "2", "--markdown", "--json", str(tmp_path / "figures.json")])
    row = json.loads((tmp_path / "figures.json").read_text())["results"]["mlp"]
    products = 2 * 2 * 32768 * 256 * 8192
    assert products < row["jit"]["work"]["flops"] < 1.1 * products
    assert products < row["tiled"]["work"]["flops"] < 1.1 * products
    assert "fits" in capsys.readouterr().out
