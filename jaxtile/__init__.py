"""Run JAX functions tile by tile, so that their large intermediates never exist whole."""

from jaxtile.errors import BudgetError, BudgetWarning, ParseError, ScheduleError, VerifyError

__all__ = ["BudgetError", "BudgetWarning", "ParseError", "ScheduleError", "VerifyError"]
