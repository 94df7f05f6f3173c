"""Says why a plan does not fit its budget, and what to do about it."""

from jaxtile.planner.overrun.causes import Saved
from jaxtile.planner.overrun.message import explain_overrun, explain_unchecked
from jaxtile.planner.overrun.obstacles import obstacle

__all__ = ["Saved", "explain_overrun", "explain_unchecked", "obstacle"]
