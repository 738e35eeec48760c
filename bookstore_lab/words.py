"""When two spellings are the same name, and what the words of a text are, in any script."""

import unicodedata
from collections.abc import Sequence

import regex

# These scripts put no spaces between words, so each character stands as one.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Marks belong to the word: without them, Hindi words fall apart at every vowel.
_WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]*"
    rf"|[{_UNSPACED}]\p{{M}}*",
    regex.VERSION1,
)


def fold(text: str) -> str:
    """One spelling for texts that differ only in letter case, spacing, a final full stop or .0"""
    lower = unicodedata.normalize("NFKC", text).casefold()
    # Turkish pairs İ with i and I with ı, other languages I with i: make all four one letter.
    key = " ".join(lower.replace("i\u0307", "i").replace("ı", "i").split()).rstrip(". ")
    # pandas writes 1 as 1.0 in any column that once had a gap.
    return key[:-2] if key.endswith(".0") and key[:-2].lstrip("-").isdigit() else key


def words(text: str) -> list[str]:
    """Saved topic models depend on this: a change here needs a new model format version."""
    found = []
    for chunk in fold(text).split():
        if chunk.isascii() and chunk.isalnum():  # most chunks, and much quicker than the pattern
            found.append(chunk)
        else:
            found += _WORD.findall(chunk)
    return found


def match_names(names: Sequence[str], known: Sequence[str]) -> list[int]:
    """The position in `known` of each name, however it is spelled; -1 where it is not there."""
    position = {fold(name): position for position, name in enumerate(known)}
    return [position.get(fold(name), -1) for name in names]
