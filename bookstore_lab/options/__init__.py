"""What a user can choose, as small records. Each field is the option of the same name."""

from bookstore_lab.options.columns import HISTORY_FEATURES, Columns, ScoreColumns, SplitPlan
from bookstore_lab.options.goal import Capacity, Costs, Goal
from bookstore_lab.options.study import DEFAULT_SEED, Study

__all__ = [
    "DEFAULT_SEED",
    "HISTORY_FEATURES",
    "Capacity",
    "Columns",
    "Costs",
    "Goal",
    "ScoreColumns",
    "SplitPlan",
    "Study",
]
