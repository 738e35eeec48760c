"""Sections as plain text that reads well at 80 columns, on a screen or in a pipe."""

import io
import textwrap

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bookstore_lab.errors import inert
from bookstore_lab.render.report import sections
from bookstore_lab.render.wording import cell, seed_note
from bookstore_lab.results import Result, Section

LONGEST_CELL = 400
RULED = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def as_text(result: Result, width: int = 80, styled: bool = False) -> str:
    buffer = io.StringIO()
    console = Console(
        file=buffer, width=width, force_terminal=styled, force_jupyter=False, highlight=False
    )
    if note := seed_note(getattr(result, "seed", None)):
        console.print(Text(note, "dim"), end="\n\n")
    for section in sections(result):
        console.print(Text(inert(section.title), "bold"))
        if section.rows:
            console.print(_table(section, width))
        for paragraph in section.sentence.split("\n"):
            console.print(Text(inert(paragraph)), end="\n\n")
    return "\n".join(line.rstrip() for line in buffer.getvalue().rstrip().split("\n"))


def _table(section: Section, width: int) -> Table:
    rows = [
        [_short(cell(value, style)) for value, (_, style) in zip(row, section.columns, strict=True)]
        for row in section.rows
    ]
    needed = sum(
        max(map(len, column)) + 2 for column in zip(dict(section.columns), *rows, strict=False)
    )
    gap = int(needed - 2 <= width or not section.columns[-1][1])
    table = Table(
        box=RULED, show_edge=False, pad_edge=False, padding=(0, gap, 0, 0), header_style=""
    )
    for position, (header, style) in enumerate(section.columns):
        # When space is short, words fold and numbers stay whole.
        whole = bool(style) and len(header) <= width // len(section.columns)
        shortest = max(len(row[position]) for row in rows) if style else None
        table.add_column(
            Text(inert(header)),
            justify="right" if style else "left",
            no_wrap=whole,
            min_width=shortest,
            overflow="fold",
        )
    if section.marked is not None:
        table.add_column()
    for position, row in enumerate(rows):
        marked = position == section.marked
        table.add_row(*map(Text, row), *(["<"] if marked else []), style="bold" if marked else None)
    return table


def _short(text: str) -> str:
    return inert(text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 3] + "...")


def with_warnings(result: Result) -> str:
    """For a notebook, which has no second stream."""
    warnings = [textwrap.fill(f"Warning: {inert(w)}", 80) for w in getattr(result, "warnings", ())]
    return "\n\n".join([as_text(result), *warnings])
