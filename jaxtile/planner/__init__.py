"""Chooses a schedule. Only the schedule's own steps change the IR."""

from jaxtile.planner.search import Plan, plan, replay
from jaxtile.planner.targets import Target, target_for

__all__ = ["Plan", "Target", "plan", "replay", "target_for"]
