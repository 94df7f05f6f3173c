"""Tiled programs give the original's values on the device that JAX finds."""

import jax
import pytest

import jaxtile
from tests.hardware.support import assert_right_on_the_device
from tests.support import MiB, normal, with_gradient
from tests.test_pitfalls import PITFALLS, argmin_ties, initial_value_once

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_compare_passes_at_the_default_precision(dtype):
    def attention(q, k, v):
        return jax.nn.softmax(q @ k.T / q.shape[-1] ** 0.5) @ v

    args = normal(*[(4096, 64)] * 3, dtype=dtype)
    found = jaxtile.compare(jaxtile.tile(attention, memory="48MiB"), *args, grad=True)
    found.assert_ok()
    assert found.tiled.temporary_bytes <= 48 * MiB < found.original.temporary_bytes


@pytest.mark.parametrize("build", PITFALLS)
def test_a_pitfall_and_its_gradient(build):
    fun, args = build()
    job = (lambda fun: fun) if build is argmin_ties else with_gradient
    tiled, fits = job(jaxtile.tile(fun, memory=MiB)), build is not initial_value_once
    assert_right_on_the_device(tiled, job(fun), args, MiB, fits)
