"""Rewrites that regroup arithmetic. Each states the condition under which it is sound."""
