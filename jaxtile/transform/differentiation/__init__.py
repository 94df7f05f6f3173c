"""The primitive's rules for `grad`, `jvp` and `checkpoint`."""
