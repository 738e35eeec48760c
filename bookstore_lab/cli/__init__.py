"""The command line. Commands import the scientific libraries only once they run."""

import errno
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
    # Figures only go to files. A notebook's backend, which `!` commands inherit, would not load.
    os.environ.pop("MPLBACKEND", None)
    stop = _Stop()
    try:
        status = lab.main(arguments, "bookstore-lab", standalone_mode=False)
        if sys.stdout:
            sys.stdout.flush()
    except InputError as error:
        tell(f"Error: {error}")
        status = 2
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        tell("Stopped. No file was left half written.")
        os._exit(128 + stop.signal)  # This does not wait for threads that are still computing.
    except OSError as error:
        # Files explain their own errors, so a full disk here is under the printed result.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        tell(f"Error: The result cannot be printed: {error.strerror}. Free some space.")
        os._exit(2)  # An ordinary exit would try to print it again.
    gc.freeze()
    sys.exit(status or 0)


class _Stop:
    """Treats a request to end as Ctrl-C, so that unfinished files are removed."""

    def __init__(self) -> None:
        self.signal: int = signal.SIGINT
        self.watched = [signal.SIGINT, signal.SIGTERM]
        # Windows has no SIGHUP, and under nohup it must stay ignored.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            self.watched.append(signal.SIGHUP)
        for number in self.watched:
            signal.signal(number, self._interrupt)

    def _interrupt(self, received: int, _: object) -> None:
        self.signal = received
        for number in self.watched:  # A second signal would cut the clean-up short.
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt
