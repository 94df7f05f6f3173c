"""MLIR accepts programs before and after rewriting, and gets JAX's numbers from the rewritten."""

from collections import Counter

import pytest

import jaxtile
from benchmarks.workloads import WORKLOADS
from tests.ir.nests import NESTS, tiled
from tests.ir.traced import RUNNABLE, TRACED, X, Y, assert_same_as_jax, explained
from tests.mlir.judge import mlir_opt, mlir_run

pytestmark = [pytest.mark.mlir, pytest.mark.slow]


def assert_round_trips(function):
    text = str(function)
    (ours,) = jaxtile.ir.parse(text).functions
    (theirs,) = jaxtile.ir.parse(mlir_opt(text, "--verify-roundtrip")).functions
    assert str(ours) == text
    assert Counter(op.name for op in theirs.walk()) == Counter(op.name for op in ours.walk())


@pytest.mark.parametrize("name", WORKLOADS)
def test_mlir_verifies_a_workload_before_and_after_rewriting(name):
    workload = WORKLOADS[name]()
    job = workload.job(workload.fun)
    explanation = jaxtile.explain(jaxtile.tile(job, memory=workload.memory), *workload.args)
    assert "scf.for" in str(explanation.after)
    assert_round_trips(jaxtile.make_ir(job)(*workload.args))
    assert_round_trips(explanation.after)


@pytest.mark.parametrize("name", NESTS)
def test_mlir_carries_a_nest_as_one_op(name):
    function = tiled(*NESTS[name])[0]
    text = mlir_opt(function.text(nests=True), "--verify-roundtrip")
    (theirs,) = jaxtile.ir.parse(text).functions
    assert "scf.for" not in text and str(theirs).count("scf.for") == str(function).count("scf.for")


@pytest.mark.parametrize("program", TRACED)
def test_mlir_verifies_a_rewritten_program(program):
    assert_round_trips(explained(program).after)


@pytest.mark.parametrize("program", RUNNABLE)
def test_mlir_gets_jax_s_numbers_from_a_rewritten_program(program):
    assert_same_as_jax(mlir_run(explained(program).after, (X, Y)), program)
