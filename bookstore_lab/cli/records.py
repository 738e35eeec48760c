"""Click gives a command one argument for each option. This gathers them into typed records."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from bookstore_lab.cli.config import overruled
from bookstore_lab.cli.delivery import Delivery
from bookstore_lab.files.format import FileFormat
from bookstore_lab.options import Capacity, Columns, Costs, Goal, ScoreColumns, SplitPlan, Study
from bookstore_lab.options.study import DRAWS

INPUTS = ("orders", "reviews", "file", "model", "history", "config")


def with_records(command: Callable[..., None]) -> Callable[..., None]:
    """Arguments named `study`, `named` and `delivery` get records; others get their own option."""
    wanted = inspect.signature(command).parameters

    @wraps(command)
    def call(**typed: Any) -> None:
        dropped = overruled(click.get_current_context())
        given = {name: v for name, v in typed.items() if v is not None and name not in dropped}
        inputs: list[Path] = [given[name] for name in INPUTS if name in given]
        records = {
            "study": _study(given),
            "named": _fill(ScoreColumns, given),
            "delivery": _fill(Delivery, given | {"inputs": inputs}),
        }
        command(**{name: records.get(name, typed.get(name)) for name in wanted})

    return call


def _study(given: dict[str, Any]) -> Study:
    parts = {"costs": _fill(Costs, given), "capacity": Capacity.parse(given.get("capacity"))}
    return Study(
        _fill(Columns, given),
        _fill(SplitPlan, given),
        _fill(Goal, given | parts),
        _fill(FileFormat, given),
        given.get("draws", DRAWS),
        given.get("seed"),
        given.get("details", False),
    )


def _fill(record: Any, given: dict[str, Any]) -> Any:
    """Each field of a record is the option of the same name."""
    return record(
        **{field.name: given[field.name] for field in fields(record) if field.name in given}
    )
