"""Running one experiment, and sending its result wherever the options ask."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bookstore_lab import progress
from bookstore_lab.cli.messages import showing_progress, tell, width
from bookstore_lab.cli.options import drop_overruled
from bookstore_lab.files.outputs import check_targets, write_all

if TYPE_CHECKING:
    from bookstore_lab.render.tables import Writer
    from bookstore_lab.results import Result

INPUTS = ("orders", "reviews", "file", "model", "history", "config")
OUTPUTS = ("out", "html", "save", "suspects", "output")


class Delivery:
    """Takes the paths and `--json` out of the options. What is left are settings."""

    def __init__(self, options: dict[str, Any]) -> None:
        drop_overruled(options)
        self.as_json = options.pop("json", False)
        self.inputs: dict[str, Path] = _taken(options, INPUTS)
        self.outputs: dict[str, Path] = _taken(options, OUTPUTS)

    def run(self, name: str, experiment: Callable[[], "Result"]) -> None:
        with showing_progress():
            self._check_before_working()
            result = experiment()
            progress.report("Writing")
            write_all(self._files(name, result), self.inputs.values())
        for warning in getattr(result, "warnings", ()):
            tell(f"Warning: {warning}")
        self._print(result)
        if self.outputs:
            tell(f"Wrote {', '.join(map(str, self.outputs.values()))}")

    def _check_before_working(self) -> None:
        from bookstore_lab.render.tables import table_writer

        targets = [
            path / "table.csv" if kind == "out" else path for kind, path in self.outputs.items()
        ]
        check_targets(targets, self.inputs.values())
        for kind in self.outputs.keys() & {"suspects", "output"}:
            table_writer(self.outputs[kind])

    def _files(self, name: str, result: Any) -> list[tuple[Path, "Writer"]]:
        from bookstore_lab.models.saved import write_model
        from bookstore_lab.render.tables import csv_files, joined, table_writer

        files: list[tuple[Path, Writer]] = []
        for kind, path in self.outputs.items():
            if kind == "out":
                from bookstore_lab.render.figures import figure_files

                writers = figure_files(result) | csv_files(result, name)
                files += [(path / file, write) for file, write in writers.items()]
            elif kind == "html":
                from bookstore_lab.render.page import write_page

                files.append((path, partial(write_page, result)))
            elif kind == "save":
                files.append((path, partial(write_model, result.model)))
            else:
                rows = result.suspects.rows if kind == "suspects" else result.rows
                files.append((path, partial(table_writer(path), joined(rows))))
        return files

    def _print(self, result: "Result") -> None:
        if self.as_json:
            from bookstore_lab.render.as_json import to_dict

            click.echo(json.dumps(to_dict(result), indent=2, allow_nan=False))
            return
        from bookstore_lab.render.terminal import as_text

        on_screen, encoding = sys.stdout.isatty(), sys.stdout.encoding or "utf-8"
        text = as_text(result, width() if on_screen else 80, styled=on_screen)
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def _taken(options: dict[str, Any], names: tuple[str, ...]) -> dict[str, Path]:
    return {name: path for name in names if (path := options.pop(name, None)) is not None}
