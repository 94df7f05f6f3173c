"""Read-only questions about a function: uses, index values, self-comparisons and like ops."""
