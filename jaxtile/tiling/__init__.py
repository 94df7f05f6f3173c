"""Works out what each tile or chunk reads, computes and may skip. Nothing here changes the IR."""
