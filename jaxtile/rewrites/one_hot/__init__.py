"""Sums with a one-hot factor, taken as gathers and scatter-adds."""
