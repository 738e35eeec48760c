"""Every option, defined once. Commands take them by name, and so does the TOML file."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from bookstore_lab.errors import InputError, nearest
from bookstore_lab.settings import DEFAULT_SEED, option

PATH = click.Path(path_type=Path, readable=False)


def _split_at_commas(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> tuple[str, ...]:
    return tuple(name.strip() for names in given for name in names.split(",") if name.strip())


def _read_config(
    context: click.Context, _option: click.Parameter, path: Path | None
) -> Path | None:
    """The file's settings become the command's defaults, so the command line wins."""
    if path is None:
        return None
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(
            f"{path} cannot be read: {reason}.", "Give a TOML file in UTF-8."
        ) from None
    defaults: dict[str, Any] = {}
    for key, value in settings.items():
        name = key.strip().lower().replace("-", "_")
        if name not in OPTIONS or name == "config":
            known = nearest(name, OPTIONS)
            raise InputError(f"{path}: there is no setting {key!r}.", f"The nearest are {known}.")
        values = value if isinstance(value, list) else [value]
        repeatable = OPTIONS[name].get("multiple")
        if (
            name in defaults
            or any(isinstance(v, dict | list) for v in values)
            or not (repeatable or len(values) == 1)
        ):
            raise InputError(
                f"{path}: {key!r} has more values than it takes.",
                "Give it once, as on the command line.",
            )
        # As text, so that each value is checked exactly as if it had been typed.
        defaults[name] = list(map(str, values)) if repeatable else str(values[0])
    context.default_map = defaults
    return path


def drop_overruled(given: dict[str, Any]) -> None:
    """A typed option also wins over one in the file that does the same job another way."""
    source = click.get_current_context().get_parameter_source
    for rivals in ("threshold capacity", "score class_scores predicted", "split split_by"):
        names = given.keys() & rivals.split()
        if typed := {name for name in names if source(name) is ParameterSource.COMMANDLINE}:
            given |= dict.fromkeys(names - typed)


def _takes(metavar: str, help: str, type: Any = str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, "type": type, **more}


def _names(metavar: str, help: str) -> dict[str, Any]:
    return _takes(metavar, help, multiple=True, callback=_split_at_commas)


OPTIONS: dict[str, dict[str, Any]] = {
    "orders": _takes("FILE", "Your own orders, in place of generated ones.", PATH),
    "reviews": _takes("FILE", "Your own reviews, in place of generated ones.", PATH),
    "history": _takes("FILE", "Earlier orders, for the history features.", PATH),
    "config": _takes(
        "FILE", "TOML holding any of these options.", PATH, callback=_read_config, is_eager=True
    ),
    "seed": _takes("N", f"The generator's seed (default {DEFAULT_SEED}, which was picked).", int),
    # Columns
    "label": _takes("COL", "The outcome."),
    "positive": _takes("VALUE", "Its positive value, unless that is 1, true or yes."),
    "customer": _takes("COL", "Who: for the split, the history and the resampling."),
    "time": _takes("COL", "When the row was made."),
    "outcome_time": _takes("COL", "When a positive outcome became known."),
    "outcome_delay": _takes("DAYS", "Or: how long that takes.", float),
    "features": _names("A,B,C", "The only columns that the model sees."),
    "add_feature": _names(
        "A", "One more; for orders also PreviousOrders, IsFirstOrder or PreviousCancellations."
    ),
    "categorical": _names("A,B", "Columns of codes that only look like numbers."),
    "allow_leak": _names("COL", "Keep a feature that the leak check refuses."),
    "text": _takes("COL", "The review's text."),
    "score": _takes("COL", "A score for two classes; repeat it to compare models.", multiple=True),
    "class_scores": _names("A,B,C", "One probability column for each class, named after it."),
    "predicted": _takes("COL", "Predicted labels alone."),
    # The decision
    "rule": _takes(
        "COND",
        "A baseline to beat: COL=VALUE, COL>X or COL<X. Repeat it for OR.",
        multiple=True,
    ),
    "false_alarm_cost": _takes("X", "What flagging a negative row costs.", float),
    "miss_cost": _takes("X", "What missing a positive row costs.", float),
    "currency": _takes("TEXT", "The unit of both costs."),
    "threshold": _takes("T", "Judge this threshold instead of choosing one.", float),
    "capacity": _takes("SHARE", "Flag at most this share, such as 0.01.", float),
    "step": _takes("X", "Sweep in steps instead of exactly.", float),
    "split": _takes("COL", "A given split: train, validation or test."),
    "split_by": _takes("customer|time", "How to make the split (default customer)."),
    "cv": _takes("K", "Also compare the models over K folds of customers.", int),
    "draws": _takes("N", "Bootstrap draws (default 1,000; 0 for none).", int),
    # Files that are ambiguous
    "encoding": _takes("NAME", "For text that is not UTF-8, such as cp1254."),
    "date_format": _takes("FORMAT", "Such as '%d.%m.%Y %H:%M'; or unix, unix-ms, excel."),
    "decimal": _takes("MARK", "The decimal mark, a point or a comma."),
    "sheet": _takes("NAME", "The sheet of a workbook."),
    # Outputs
    "json": {"is_flag": True, "help": "Print one JSON document instead of tables."},
    "out": _takes("DIR", "Write the figures, and the tables as CSV.", PATH),
    "html": _takes("FILE", "Write the interactive page.", PATH),
    "save": _takes("FILE", "Write the fitted model, for `predict`.", PATH),
    "suspects": _takes("FILE", "Write the reviews most likely to be mislabelled.", PATH),
    "output": _takes("FILE", "Where to write: .csv, .parquet or .xlsx.", PATH, required=True),
    # Many seeds
    "seeds": _takes("N", "How many fresh seeds.", click.IntRange(2, 100_000)),
    "jobs": _takes("N", "How many processes (default: one a core).", click.IntRange(1, 256)),
}

SPELLING = "encoding date_format decimal sheet"
DECISION = "rule false_alarm_cost miss_cost currency threshold capacity step"


def options(*groups: str) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for name in reversed(" ".join(groups).split()):
            command = click.option(option(name), **OPTIONS[name])(command)
        return command

    return decorate
