"""Rewrites that tidy a function and leave every number as it is."""
