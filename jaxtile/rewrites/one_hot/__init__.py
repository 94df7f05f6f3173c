"""Takes sums with a one-hot factor as gathers and scatter-adds."""
