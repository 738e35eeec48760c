"""The TOML file of `--config`."""

import tomllib
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from bookstore_lab.cli.options import OPTIONS
from bookstore_lab.errors import InputError, nearest

# Within each job, every entry is another way to do it.
ALTERNATIVES = [
    ["threshold", "capacity", "min_precision"],
    ["score", "class_scores", "predicted"],
    ["split", "split_by"],
    ["false_alarm_cost miss_cost", "value action_cost success_rate"],
]


def read_config(context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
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
    if context.command.name == "predict":  # The model remembers the capacity that it was judged at.
        defaults.pop("capacity", None)
    context.default_map = defaults
    return path


def overruled(context: click.Context) -> set[str]:
    """A typed option also wins over one in the file that does the same job another way."""
    source = context.get_parameter_source
    names = set()
    for job in ALTERNATIVES:
        ways = [way.split() for way in job]
        untyped = [way for way in ways if ParameterSource.COMMANDLINE not in map(source, way)]
        if len(untyped) < len(ways):
            names |= {name for way in untyped for name in way}
    return names
