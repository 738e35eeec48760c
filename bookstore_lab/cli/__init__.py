"""The command line. Commands import the scientific libraries only once they run."""

import gc
import os
import signal
import sys

import click

from bookstore_lab.cli.commands import lab
from bookstore_lab.cli.messages import tell
from bookstore_lab.errors import InputError


def main(arguments: list[str] | None = None) -> None:
    # Importing the libraries makes many long-lived objects; checking them for cycles is wasted.
    gc.set_threshold(200_000)
    # After Ctrl-C, joblib's helper process tidies up what is left, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    signal.signal(signal.SIGINT, _interrupt_once)
    try:
        status = lab.main(arguments, "bookstore-lab", standalone_mode=False)
    except InputError as error:
        tell(f"Error: {error}")
        status = 2
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        tell("Stopped. No file was left half written.")
        os._exit(130)  # without waiting for threads that are still computing
    gc.freeze()
    sys.exit(status or 0)


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C would cut short the clean-up that the first began."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt
