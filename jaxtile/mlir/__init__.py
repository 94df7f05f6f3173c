"""The MLIR toolkit: reading IR text, transform scripts, steps by hand and `jaxtile-opt`.

The decorator needs none of it. `jaxtile.ir` and `jaxtile.schedule` export its public names.
"""
