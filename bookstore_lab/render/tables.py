"""The report's tables as CSV files."""

from functools import partial
from typing import Any

import pyarrow as pa

from bookstore_lab.files.writing import Writer, write_csv
from bookstore_lab.render import classes
from bookstore_lab.render.report import sections
from bookstore_lab.render.sweep import sweep
from bookstore_lab.results import BinaryResult, ClassesResult, Result, Section

# Every table that a run may write, so that a later run can remove those that it does not.
TABLE_NAMES = (
    *("split", "models", "confusion", "slices", "sweep", "decision", "calibration", "weights"),
    *("importance", "intervals", "cross-validation", "routing", "savings", "baseline", "metrics"),
    *("confused-pairs", "weakest-classes", "mistakes", "suspects", "figures", "claims"),
)


def csv_files(result: Result, prefix: str) -> dict[str, Writer]:
    """Every table of the report, unrounded, with the sweep and the confusion table whole."""
    by_name: dict[str, Section | None] = {s.name: s for s in sections(result, details=True)}
    if isinstance(result, BinaryResult):
        by_name["sweep"] = sweep(result, whole=True)
    if isinstance(result, ClassesResult):
        by_name["confusion"] = classes.matrix(result)
    return {
        f"{prefix}-{name}.csv": partial(write_csv, _as_table(section))
        for name, section in by_name.items()
        if section and section.rows
    }


def _as_table(section: Section) -> pa.Table:
    names: list[str] = []
    columns = []
    for (header, _), values in zip(section.columns, zip(*section.rows, strict=True), strict=True):
        parts: dict[str, Any] = {header: values}
        if any(isinstance(value, tuple) for value in values):
            ends = zip(*(value or (None, None) for value in values), strict=True)
            parts = dict(zip([f"{header} low", f"{header} high"], ends, strict=True))
        names += parts
        columns += [
            pa.array([_plain(value) for value in part], pa.string()) for part in parts.values()
        ]
    return pa.table(columns, names)


def _plain(value: object) -> str | None:
    if isinstance(value, float):  # to 12 digits, unless that would turn "above 1" into 1
        return f"{value:.12g}" if not 1 < value < 1.000001 else repr(value)
    return None if value is None else str(value)
