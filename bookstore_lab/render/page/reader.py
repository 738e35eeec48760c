"""Sentences for someone who was sent the page, and has neither the file nor the command line."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from markupsafe import Markup

OPTION = re.compile(r"(?<!\S)--[a-z]")


class Reader:
    def __init__(self, source: Path | None, names: Iterable[str]) -> None:
        """`names` are the user's own words that a sentence may hold, such as the classes."""
        self._source = source
        self._right_to_left = sorted(filter(_is_right_to_left, names), key=len, reverse=True)

    def say(self, text: str) -> Markup:
        return self.isolated(without_options(self._without_folders(text)))

    def warnings(self, warnings: Iterable[str]) -> list[Markup]:
        return [said for warning in warnings if (said := self.say(warning))]

    def isolated(self, text: str) -> Markup:
        """Each right-to-left name is set apart, or it would reorder the words around it."""
        names = "|".join(map(re.escape, self._right_to_left))
        parts = re.split(f"({names})", text) if names else [text]
        marked = Markup().join(
            Markup("<bdi>{}</bdi>").format(part) if n % 2 else part for n, part in enumerate(parts)
        )
        return marked.replace("_", Markup("_<wbr>"))  # A line may break there.

    def _without_folders(self, text: str) -> str:
        """A message spells the path as it was typed, which is some tail of the full path."""
        if self._source:
            parts = self._source.parts
            for start in range(len(parts) - 1):
                text = text.replace(str(Path(*parts[start:])), self._source.name)
        return text


def without_options(text: str) -> str:
    """Leaves out each sentence, or part after a semicolon, that names a command-line option."""
    kept = []
    for sentence in re.split(r"(?<=\.) (?=[A-Z-])", re.sub(r"^--rule ", "The rule ", text)):
        first, *rest = sentence.split("; ")
        if not OPTION.search(sentence):
            kept.append(sentence)
        elif not OPTION.search(first):
            clauses = [first, *(clause for clause in rest if not OPTION.search(clause))]
            kept.append("; ".join(clauses).removesuffix(".") + ".")
    return " ".join(kept)


def _is_right_to_left(name: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
