"""Read-only questions about a function: uses, tile geometry, liveness."""
