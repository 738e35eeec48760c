"""What all results share."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bookstore_lab.data.splits import PARTS


class Result:
    """A result shows itself as tables. The views are imported on use, as they import this file."""

    def __repr__(self) -> str:
        from bookstore_lab.render.terminal import with_warnings

        return with_warnings(self)

    def _repr_html_(self) -> str:
        from bookstore_lab.render.page import as_fragment

        return as_fragment(self)


class SplitSize(NamedTuple):
    rows: int
    positives: int | None = None


def split_sizes(parts: np.ndarray, labels: np.ndarray | None = None) -> dict[str, SplitSize]:
    sizes = {}
    for part, name in enumerate(PARTS):
        if rows := int(np.count_nonzero(parts == part)):
            sizes[name] = SplitSize(
                rows, None if labels is None else int(labels[parts == part].sum())
            )
    return sizes


@dataclass(frozen=True, repr=False)
class Section(Result):
    """A titled table and what it shows: the unit of every report."""

    name: str
    title: str
    sentence: str  # A line break starts a new paragraph.
    columns: list[tuple[str, str]] = field(default_factory=list)  # header, and format of numbers
    rows: list[list[Any]] = field(default_factory=list)
    marked: int | None = None  # the row to point at
    warnings: tuple[str, ...] = ()
