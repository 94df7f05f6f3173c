"""The arithmetic of tiles and chunks: what each reads, computes and may skip. It changes no IR."""
