"""What a user reads: `explain`, `compare` and `tune`. rich and matplotlib load only when used."""

from jaxtile.report.comparing.comparison import Comparison, compare
from jaxtile.report.explaining.explanation import Explanation, explain
from jaxtile.report.tuning import Tuning, try_schedules, tune

__all__ = ["Comparison", "Explanation", "Tuning", "compare", "explain", "try_schedules", "tune"]
