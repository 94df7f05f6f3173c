"""What a call really takes from the device's allocator is within its budget."""

import os

import jax
import pytest

import jaxtile
from benchmarks import machine
from benchmarks.workloads import WORKLOADS, MiB

pytestmark = pytest.mark.gpu

BUDGET = 128 * MiB  # untiled, each has a value of 256 MiB or more


def growth_beyond_results(name):
    work = WORKLOADS[name]()
    compiled = jax.jit(work.job(jaxtile.tile(work.fun, memory=BUDGET))).lower(*work.args).compile()
    jax.block_until_ready(work.args)
    before = machine.peak_bytes()
    results = jax.block_until_ready(compiled(*work.args))
    return machine.peak_bytes() - before - sum(x.nbytes for x in jax.tree.leaves(results))


@pytest.mark.parametrize("name", ["attention_grad", "lm_loss_grad", "knn", "conv_stack"])
def test_a_call_takes_no_more_than_its_budget(name, monkeypatch):
    # Trying kernels out would set a peak before the call, and hide the call's own.
    monkeypatch.setenv("XLA_FLAGS", f"{os.environ.get('XLA_FLAGS', '')} --xla_gpu_autotune_level=0")
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    assert machine.in_new_process(growth_beyond_results, name) <= BUDGET
