"""How long work says what it is doing. The command line listens; a notebook stays quiet."""

import logging

LOG = logging.getLogger("bookstore_lab.progress")


def report(doing: str, done: int = 0, total: int | None = None) -> None:
    LOG.info("%s", doing, extra={"done": done, "total": total})
