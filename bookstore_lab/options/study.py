"""All the choices for one run. Only experiments take this; they hand each part to its code."""

from dataclasses import dataclass, field

from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.options.checks import as_whole_number, keep
from bookstore_lab.options.columns import Columns, SplitPlan
from bookstore_lab.options.goal import Goal

# Picked to tell the post's story: the first seed that `bookstore-lab pick-seed` accepts.
DEFAULT_SEED = 2360
DRAWS = 1000


@dataclass(frozen=True)
class Study:
    columns: Columns = field(default_factory=Columns)
    plan: SplitPlan = field(default_factory=SplitPlan)
    goal: Goal = field(default_factory=Goal)
    file_format: FileFormat = field(default_factory=FileFormat)
    draws: int = DRAWS
    seed: int | None = None
    details: bool = False
    preset: bool = False  # whether the post's method applies; see presets.py
    notes: tuple[str, ...] = ()  # what the run must say about the preset

    def __post_init__(self) -> None:
        if self.seed is not None:
            keep(self, "seed", as_whole_number("seed", self.seed, 0, 2**63 - 1))
        keep(self, "draws", as_whole_number("draws", self.draws, 0, 20_000))
        if 0 < self.draws < 100:
            raise InputError(
                f"--draws {self.draws} is too few for a 95% interval.",
                "Give at least 100, or 0 for no intervals.",
            )

    def seed_for(self, source: object) -> int | None:
        """The generator's seed, or None where the rows come from the user's own `source`."""
        if source is None:
            return DEFAULT_SEED if self.seed is None else self.seed
        if self.seed is not None:
            raise InputError("--seed applies only to generated rows.", "Leave it out.")
        return None

    def require_complete(self) -> None:
        """Refuse an option that needs another one. Called once any preset has been applied."""
        self.goal.costs.require_complete()
        columns, capacity = self.columns, self.goal.capacity
        needs_time = {
            "--split-by time": self.plan.split_by == "time",
            f"--capacity {capacity}": bool(capacity and capacity.period),
            "--outcome-time": bool(columns.outcome_time),
            "--outcome-delay": columns.outcome_delay is not None,
        }
        for name, is_given in needs_time.items():
            if is_given and not columns.time:
                raise InputError(f"{name} needs each row's time.", "Name that column with --time.")
        if (columns.no_customer or columns.allow_customer) and not columns.customer:
            raise InputError(
                "--no-customer and --allow-customer name customer ids.",
                "Name the column of ids with --customer.",
            )
