"""The one error that bad input raises, and helpers for wording it."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

# Control characters could move the cursor or recolour the screen; the rest reverse the text.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class InputError(ValueError):
    """Something that the user can fix: what is wrong, and what to do about it."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy)
        self.problem, self.remedy = problem, remedy

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}"


def listing(items: Sequence[object], most: int = 5, total: int | None = None) -> str:
    """'a, b, c and 7 more': a message stays short however much is wrong."""
    shown = [str(item) for item in items[:most]]
    hidden = (len(items) if total is None else total) - len(shown)
    return ", ".join(shown) + (f" and {hidden:,} more" if hidden else "")


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def nearest(wrong: str, names: Iterable[str]) -> str:
    """The real names most like a wrong one."""
    by_spelling = {name.casefold(): name for name in names if name}
    close = get_close_matches(wrong.casefold(), by_spelling, n=3, cutoff=0)
    return listing([quoted(by_spelling[name]) for name in close])


def inert(text: str) -> str:
    """A user's text, safe to print in a terminal."""
    return _CONTROLS.sub(lambda m: " " if m[0].isspace() else ascii(m[0])[1:-1], text)


def nothing_to_save() -> InputError:
    return InputError(
        "Only a model that was fitted here, and that makes a decision, can be saved.",
        "Give `cancel` its costs, a --capacity, a --min-precision or a --threshold.",
    )
