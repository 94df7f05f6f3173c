"""Rewrites that replace ops with a loop nest."""
