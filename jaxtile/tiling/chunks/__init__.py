"""Finds how to cut a stretch of a program, its loops included, into chunks along one axis."""
