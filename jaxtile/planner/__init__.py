"""Chooses a schedule: which values are never stored whole, and the nests that compute them."""

from jaxtile.planner.plans import Plan, Planner, plan, replay

__all__ = ["Plan", "Planner", "plan", "replay"]
