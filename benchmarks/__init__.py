"""jaxtile against `jax.jit` and the other ways to save memory. See `python -m benchmarks -h`."""
