"""Estimates a function's temporaries."""
