"""What a user can say about a file that could be read in more than one way."""

from dataclasses import dataclass

from bookstore_lab.errors import InputError

BOTH_MARKS = "both"  # The usual decimal mark of a file whose columns disagreed.


@dataclass(frozen=True)
class FileFormat:
    encoding: str | None = None
    date_format: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    # A saved model remembers these from its training file. They settle only what is ambiguous.
    usual_decimal: str | None = None
    usual_date_format: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal cannot be {self.decimal!r}.", "Give '.' or ','.")
