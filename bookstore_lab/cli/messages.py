"""Everything that goes to stderr: warnings, errors and progress."""

import logging
import shutil
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click

from bookstore_lab import progress
from bookstore_lab.errors import inert

QUIET_SECONDS = 2.0


def width() -> int:
    return max(60, min(100, shutil.get_terminal_size().columns))


def tell(message: str) -> None:
    """Wrapped on a screen; one line in a log, where it may be searched for."""
    text = inert(message)
    if sys.stderr.isatty():
        text = textwrap.fill(text, width(), break_long_words=False, break_on_hyphens=False)
    click.echo(text, err=True)


class _LatestStep(logging.Handler):
    step: tuple[str, int, int | None] = ("Starting", 0, None)

    def emit(self, record: logging.LogRecord) -> None:
        doing, details = inert(record.getMessage()), vars(record)
        if details["total"] or not self.step[2] or self.step[1] + 1 >= self.step[2]:
            self.step = (doing, details["done"], details["total"])  # a bar outranks its own steps


@contextmanager
def showing_progress() -> Iterator[None]:
    """Silent for quick work. After that, a bar on a screen and plain lines in a log."""
    latest, finished = _LatestStep(), threading.Event()
    show = _as_bar if sys.stderr.isatty() else _as_lines
    watcher = threading.Thread(
        target=lambda: finished.wait(QUIET_SECONDS) or show(latest, finished), daemon=True
    )
    progress.LOG.setLevel(logging.INFO)
    progress.LOG.addHandler(latest)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        progress.LOG.removeHandler(latest)


def _as_bar(latest: _LatestStep, finished: threading.Event) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns, TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("", total=None)
        while not finished.wait(0.1):
            doing, done, bar.tasks[0].total = latest.step
            bar.update(task, description=doing, completed=done)


def _as_lines(latest: _LatestStep, finished: threading.Event) -> None:
    last = ""
    while not finished.is_set():
        doing, done, total = latest.step
        line = f"{doing}: {10 * (10 * done // total)}%" if total else f"{doing}..."
        if line != last:
            click.echo(last := line, err=True)
        finished.wait(0.2)
