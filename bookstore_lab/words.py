"""When two spellings are the same name, and what the words of a text are, in any script."""

import unicodedata
from collections import defaultdict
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


def group_names(names: Sequence[str], folded: Sequence[str]) -> list[int]:
    """For each name, the position of the name that stands for all spellings of it.

    Names are one if they are equal when `folded`, unless one has ı where the other has i.
    """
    groups = list(range(len(names)))
    if len(set(folded)) == len(names):
        return groups
    for positions in _positions(folded).values():
        if len(positions) == 1:
            continue
        leaders: list[int] = []
        # Spellings that show their dots lead, and those with a capital I then join them.
        for position in sorted(positions, key=lambda p: (names[p].count("I"), names[p])):
            groups[position] = _same_name(names[position], names, leaders)
            if groups[position] < 0:
                groups[position] = position
                leaders.append(position)
    return groups


def match_names(names: Sequence[str], known: Sequence[str]) -> list[int]:
    """The position in `known` of each name, however it is spelled; -1 where it is not there."""
    exact = {name: position for position, name in enumerate(known)}
    if all(name in exact for name in names):
        return [exact[name] for name in names]
    alike = _positions([fold(name) for name in known])
    return [
        exact[name] if name in exact else _same_name(name, known, alike.get(fold(name), []))
        for name in names
    ]


def _positions(keys: Sequence[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return positions


def _same_name(name: str, known: Sequence[str], candidates: list[int]) -> int:
    """The candidate whose letters i agree with the name's, or -1. A capital I may be i or ı."""
    if not candidates:
        return -1
    own = _letters_i(name)
    others = {position: _letters_i(known[position]) for position in candidates}
    fitting = [
        position
        for position, other in others.items()
        if all(a == b or "I" in (a, b) for a, b in zip(own, other, strict=False))
    ]
    # Only Turkish has both Kır and Kir, and there KIR is the first.
    turkish = [p for p in fitting if others[p].replace("I", "ı") == own.replace("I", "ı")]
    return (turkish or fitting or [-1])[0]


def _letters_i(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", name).replace("İ", "i") if c in "iıI")
