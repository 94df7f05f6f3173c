"""`jaxtile.compare`."""
