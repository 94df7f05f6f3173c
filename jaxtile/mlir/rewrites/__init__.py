"""Rewrites that a schedule written by hand, or a transform script, asks for."""
