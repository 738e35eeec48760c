"""Running one experiment, and sending its result wherever the options ask."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bookstore_lab import progress
from bookstore_lab.cli.messages import showing_progress, tell, width
from bookstore_lab.files.outputs import check_targets, write_all

if TYPE_CHECKING:
    from bookstore_lab.files.writing import Writer
    from bookstore_lab.results import Result


@dataclass(frozen=True)
class Delivery:
    """Each field but `inputs` is the option of the same name."""

    inputs: Sequence[Path] = ()  # No output may replace one of these.
    json: bool = False
    out: Path | None = None
    html: Path | None = None
    save: Path | None = None
    suspects: Path | None = None
    output: Path | None = None

    def run(self, name: str, experiment: Callable[[], "Result"]) -> None:
        with showing_progress():
            self._check_before_working()
            result = experiment()
            progress.report("Writing")
            files = self._files(name, result)
            write_all(files, self.inputs, self._stale(name, result, dict(files)))
        for warning in getattr(result, "warnings", ()):
            tell(f"Warning: {warning}")
        self._print(result)
        if written := [self.out] * bool(self.out) + self._single_files:
            tell(f"Wrote {', '.join(map(str, written))}")

    @property
    def _single_files(self) -> list[Path]:
        return [path for path in (self.html, self.save, self.suspects, self.output) if path]

    def _check_before_working(self) -> None:
        from bookstore_lab.files.writing import table_writer

        in_folder = [self.out / "table.csv"] if self.out else []
        check_targets(in_folder + self._single_files, self.inputs)
        for path in filter(None, (self.suspects, self.output)):
            table_writer(path)

    def _files(self, name: str, result: Any) -> list[tuple[Path, "Writer"]]:
        from bookstore_lab.files.writing import rows_writer
        from bookstore_lab.models.model_file import write_model

        files: list[tuple[Path, Writer]] = []
        if self.out:
            from bookstore_lab.render.figures import figure_files
            from bookstore_lab.render.tables import csv_files

            writers = figure_files(result) | csv_files(result, name)
            files += [(self.out / file, write) for file, write in writers.items()]
        if self.html:
            from bookstore_lab.render.page import write_page

            files.append((self.html, partial(write_page, result)))
        if self.save:
            files.append((self.save, partial(write_model, result.model)))
        if self.suspects:
            files.append((self.suspects, rows_writer(result.suspects.rows, self.suspects)))
        if self.output:
            files.append((self.output, rows_writer(result.rows, self.output)))
        return files

    def _stale(self, name: str, result: "Result", fresh: dict[Path, "Writer"]) -> list[Path]:
        """What an earlier run of this command may have left in the folder, and this one has not."""
        if not self.out:
            return []
        from bookstore_lab.render.figures import figure_names
        from bookstore_lab.render.tables import TABLE_NAMES

        names = [f"{name}-{table}.csv" for table in TABLE_NAMES]
        # Commands share the names of figures, so those go only if this command has been here.
        if any((self.out / file).is_file() for file in names):
            names += figure_names(result)
        return [path for file in names if (path := self.out / file) not in fresh and path.is_file()]

    def _print(self, result: "Result") -> None:
        if self.json:
            from bookstore_lab.render.as_json import to_dict

            click.echo(json.dumps(to_dict(result), indent=2, allow_nan=False))
            return
        from bookstore_lab.render.terminal import as_text

        on_screen, encoding = sys.stdout.isatty(), sys.stdout.encoding or "utf-8"
        text = as_text(result, width() if on_screen else 80, styled=on_screen)
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding))
