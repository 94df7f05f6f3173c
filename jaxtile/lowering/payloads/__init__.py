"""Applies each kind of payload to whole tiles."""
