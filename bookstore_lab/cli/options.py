"""Every option, defined once and under a heading. Commands and the TOML file take them by name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.options.checks import option

PATH = click.Path(path_type=Path, readable=False)


def _split_at_commas(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> tuple[str, ...]:
    return tuple(name.strip() for names in given for name in names.split(",") if name.strip())


def _takes(metavar: str, help: str, type: Any = str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, "type": type, **more}


def _names(metavar: str, help: str) -> dict[str, Any]:
    return _takes(metavar, help, multiple=True, callback=_split_at_commas)


def _flag(help: str) -> dict[str, Any]:
    return {"is_flag": True, "help": help}


HEADINGS: dict[str, dict[str, dict[str, Any]]] = {
    "The lab": {
        "seed": _takes(
            "N", f"The generator's seed (default {DEFAULT_SEED}, which was picked).", int
        ),
        "add_feature": _names("A", "One more feature: a column, or PreviousCancellations."),
        "cv": _takes("K", "Also compare the models over K folds of customers.", int),
        "seeds": _takes("N", "How many fresh seeds.", click.IntRange(2, 100_000)),
        "jobs": _takes("N", "How many processes (default: one a core).", click.IntRange(1, 256)),
    },
    "The decision": {
        "false_alarm_cost": _takes("X|COL", "What flagging a negative row costs."),
        "miss_cost": _takes("X|COL", "What missing a positive row costs."),
        "threshold": _takes("T", "Judge this threshold instead of choosing one.", float),
        "capacity": _takes("N", "Flag at most 0.01 or 1%, or 30/day, or 200/week."),
        "min_precision": _takes("P", "Answer only where this share will be right."),
        "rule": _takes(
            "COND", "A baseline, such as 'a=1 and b>2'. Repeat it for 'or'.", multiple=True
        ),
    },
    "Output": {
        "output": _takes("FILE", "Where to write: .csv, .parquet or .xlsx.", PATH, required=True),
        "reasons": _flag("Say why each flagged row was flagged."),
        "out": _takes("DIR", "Write the figures, and the tables as CSV.", PATH),
        "html": _takes("FILE", "Write the interactive page.", PATH),
        "json": _flag("Print one JSON document instead of tables."),
        "details": _flag("With your own data, also print the teaching tables."),
        "save": _takes("FILE", "Write the fitted model, for `predict`.", PATH),
        "suspects": _takes("FILE", "Write the reviews most likely to be mislabelled.", PATH),
    },
    "Your own data": {
        "orders": _takes("FILE", "Your own orders, in place of generated ones.", PATH),
        "reviews": _takes("FILE", "Your own reviews, in place of generated ones.", PATH),
        "history": _takes("FILE", "Earlier orders, for the history features.", PATH),
        "config": _takes("FILE", "TOML holding any of these options.", PATH),
        "label": _takes("COL", "The outcome."),
        "positive": _takes("VALUE", "Its positive value, unless that is 1, true or yes."),
        "score": _takes("COL", "A score for two classes; repeat it to compare.", multiple=True),
        "class_scores": _names("A,B,C", "A probability column for each class, named after it."),
        "predicted": _takes("COL", "Predicted labels."),
        "features": _names("A,B,C", "The only columns that a model or a found rule sees."),
        "text": _takes("COL", "The review's text."),
        "embeddings": _takes(
            "NAME|FOLDER", "A pretrained sentence encoder, whose features are added."
        ),
        "customer": _takes("COL", "Who: for the split, the history and the intervals."),
        "time": _takes("COL", "When the row was made. The test is then the future."),
        "outcome_time": _takes("COL", "When a positive outcome became known."),
        "outcome_delay": _takes("DAYS", "Or: how long that takes.", float),
    },
    "Your own costs, as a value and an action": {
        "value": _takes("X|COL", "What a positive row loses."),
        "action_cost": _takes("X|COL", "What acting on a row costs."),
        "success_rate": _takes("S", "How often acting saves the value (default 1)."),
        "currency": _takes("TEXT", "The unit of all the costs."),
    },
    "Method": {
        "split": _takes("COL", "Your own split: train, validation or test."),
        "split_by": _takes("customer|time", "How to make the split."),
        "step": _takes("X", "Sweep the thresholds in steps of this size.", float),
        "draws": _takes("N", "Bootstrap draws (default 1,000; 0 for none).", int),
    },
    "When a message asks for one": {
        "encoding": _takes("NAME", "For text that is not UTF-8, such as cp1254."),
        "date_format": _takes("FORMAT", "Such as '%d.%m.%Y %H:%M'; or unix, unix-ms, excel."),
        "decimal": _takes("MARK", "The decimal mark, a point or a comma."),
        "sheet": _takes("NAME", "The sheet of a workbook."),
        "categorical": _names("A,B", "Columns of codes that only look like numbers."),
        "lower_is_riskier": _flag("A lower score means a higher risk."),
        "no_customer": _names("ID", "An id, such as guest, that means no customer."),
        "allow_customer": _names("ID", "An id with many rows that really is one customer."),
        "history_features": _takes("count|read", "Count them, or read the file's own columns."),
        "allow_leak": _names("COL", "Keep a column that the leak check refuses."),
        "allow_gap": _flag("Accept a history with a gap in it."),
    },
}
OPTIONS = {name: spec for options in HEADINGS.values() for name, spec in options.items()}

SPELLING = "encoding date_format decimal sheet"
CUSTOMERS = "customer no_customer allow_customer time"
FEATURES = "features categorical allow_leak"
DECISION = (
    "rule false_alarm_cost miss_cost value action_cost success_rate currency threshold capacity "
    "min_precision step"
)


def options(*names: str) -> Callable[[Any], Any]:
    """Give a command these options. Each argument holds one or more names, with spaces between."""
    from bookstore_lab.cli.config import read_config

    def decorate(command: Any) -> Any:
        for name in reversed([name for name in OPTIONS if name in " ".join(names).split()]):
            first: Any = {"callback": read_config, "is_eager": True} if name == "config" else {}
            command = click.option(option(name), **OPTIONS[name] | first)(command)
        return command

    return decorate
