"""`jaxtile.explain`."""
