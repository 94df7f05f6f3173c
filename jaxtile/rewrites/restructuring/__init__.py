"""Rewrites of whole stretches of a program, which leave less for its nests to store."""
