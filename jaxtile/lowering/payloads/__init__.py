"""Each kind of payload, applied to whole tiles."""
