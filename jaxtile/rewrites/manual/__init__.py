"""Rewrites that only a schedule written by hand asks for."""
