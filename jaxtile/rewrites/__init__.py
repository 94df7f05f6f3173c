"""Transformations of the IR. They do what they are told, and never ask whether it pays."""
