"""Compiled for an H100, no program is silently over its budget or waits more for the host."""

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
from tests.fuzz.programs.check import FLOOR, programs
from tests.fuzz.programs.generate import random_case
from tests.fuzz.programs.loops.generate import random_loop_case
from tests.support import MiB, with_gradient
from tests.test_pitfalls import (
    PITFALLS,
    argmin_ties,
    bf16_accumulator,
    custom_derivative,
    per_token_cotangents,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_workload_fits_an_eighth_of_its_memory(name):
    row = compiled_row(name, scale=8, share=8)
    assert row.tiled.temporary_bytes <= row.budget < row.jit.temporary_bytes
    assert not row.tiled.warned and not row.tiled.work.host_waits


@pytest.mark.parametrize("build", PITFALLS)
def test_a_pitfall(build):
    fun, args = build()
    tiled = counted_on_h100(jaxtile.tile(fun, memory=MiB), *args)
    assert tiled.warned or tiled.temporary_bytes <= MiB
    assert not tiled.work.host_waits


@pytest.mark.parametrize(
    ("build", "budget"),
    [(build, MiB) for build in PITFALLS if build is not argmin_ties]
    + [(build, 8 * MiB) for build in (per_token_cotangents, bf16_accumulator, custom_derivative)],
)
def test_the_gradient_of_a_pitfall(build, budget):
    """A library's workspace alone is over the first budget, and takes half of the second."""
    fun, args = build()
    tiled = counted_on_h100(with_gradient(jaxtile.tile(fun, memory=budget)), *args)
    assert tiled.warned or tiled.temporary_bytes <= budget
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


@pytest.mark.parametrize(
    ("draw", "seed"),
    [*((random_case, n) for n in range(16)), *((random_loop_case, n) for n in range(4))],
)
def test_a_random_program(draw, seed):
    case = draw(random.Random(seed), nudged=False)
    print(repr(case))
    with jax.enable_x64(case.x64):
        original, decorated, inputs = programs(case)
        tiled = counted_on_h100(decorated, *inputs)
        assert tiled.warned or tiled.temporary_bytes <= case.memory + FLOOR
        # A loss asks once, outside its nests, whether its cotangent lets it reuse its gradient.
        is_loss = case.mode in ("grad", "loss") and [x.shape for x in inputs[1]] == [()]
        if tiled.work.host_waits > is_loss:  # its own `while` or `cond` may run for each chunk
            assert counted_on_h100(original, *inputs).work.host_waits


def test_the_table(tmp_path, capsys):
    main(["h100", "mlp", "--scale", "2", "--markdown", "--json", str(tmp_path / "figures.json")])
    row = json.loads((tmp_path / "figures.json").read_text())["results"]["mlp"]
    products = 2 * 2 * 32768 * 256 * 8192
    assert products < row["jit"]["work"]["flops"] < 1.1 * products
    assert products < row["tiled"]["work"]["flops"] < 1.1 * products
    assert "fits" in capsys.readouterr().out
