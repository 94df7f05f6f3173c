"""Draws a report in a terminal or a notebook."""
