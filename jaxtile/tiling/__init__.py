"""The arithmetic of tiles: what each reads, computes and may skip. It changes no IR."""
