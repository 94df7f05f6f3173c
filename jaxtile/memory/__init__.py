"""The estimate of a function's temporaries."""
