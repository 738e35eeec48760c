"""What the page of several classes says and draws."""

import re
from dataclasses import asdict, replace
from functools import cached_property

import numpy as np

from bookstore_lab.render import classes
from bookstore_lab.render.page.reader import Reader
from bookstore_lab.render.page.share_slider import share_slider
from bookstore_lab.render.routing import routing_sentence
from bookstore_lab.results import ClassesResult, Section
from bookstore_lab.results.classes import Example

MOST_IN_GRID = 12  # classes; past that, the page lists the classes and the confused pairs
LONGEST_TEXT = 600
RIGHT_TEXTS_IN_LIST = 5  # of each class; with many classes, the mistakes need the room
# How many letters of the classes' names fit side by side above the grid.
LETTERS_IN_HALF_WIDTH, LETTERS_IN_FULL_WIDTH = 48, 100
CAUSES = {
    "wrong_label": "The label is wrong. The review is really about {}.",
    "mixed_topics": "The review has two topics, and a label can name only one.",
    "model": "The model is wrong. The review is really about {}.",
}


class SeveralClassesPage:
    template = "templates/several_classes.html"

    def __init__(self, result: ClassesResult) -> None:
        self.result, self.reader = result, Reader(result.source, result.classes)
        self.is_lab = result.causes is not None
        self.has_texts = bool(result.examples)
        self.question = "What is each review about?" if self.is_lab else self._own_question()
        self.noun = "reviews" if self.is_lab else "texts" if self.has_texts else "rows"
        kind = "test " if len(result.splits) > 1 else ""
        self.judged = f"{result.confusion.rows:,} {kind}{self.noun}"
        self.metrics = classes.metrics(result)
        self.weakest = classes.weakest(result)
        self.routing = routing_sentence(result.routing) if result.routing else ""
        self.counts = result.confusion.table.tolist()
        self.per_class = result.confusion.per_class
        self.pairs = result.confusion.most_confused(classes.ROWS_LISTED)
        self.in_grid = len(result.classes) <= MOST_IN_GRID

        longest_word = max(len(word) for name in result.classes for word in re.split("[ _]", name))
        three_lines = max(map(len, result.classes)) // 3
        letters = len(result.classes) * max(longest_word, three_lines, 6)
        self.names_fit = letters <= LETTERS_IN_FULL_WIDTH
        self.reads_beside = self.has_texts and (
            not self.in_grid or letters <= LETTERS_IN_HALF_WIDTH
        )

    def _own_question(self) -> str:
        noun = "texts" if self.has_texts else "rows"
        return f"How well are the {noun} sorted into {len(self.result.classes):,} classes?"

    @property
    def weakest_first(self) -> list[int]:
        """Every class. One that is only ever predicted has no recall, and comes last."""
        order = [*self.result.confusion.weakest_first, *range(len(self.result.classes))]
        return list(dict.fromkeys(order))

    @cached_property
    def weights(self) -> list[list[float]]:
        """How strongly to tint each cell. Mistakes are compared only with other mistakes."""
        table = self.result.confusion.table
        right = np.diag(table.diagonal())
        wrong = table - right
        return (right / max(right.max(), 1) + wrong / max(wrong.max(), 1)).round(2).tolist()

    @property
    def tables(self) -> list[Section]:
        """The grid or the lists above already hold the confusion table."""
        shown = ("verdict", "notes", "confusion", "confused-pairs", "weakest-classes")
        return [
            replace(section, title=re.sub(r"^\d+\. ", "", section.title))
            for section in classes.sections(self.result)
            if section.name not in shown
        ]

    def _cells(self, truth: int) -> list[dict[str, object]]:
        """What a class was taken for: the commonest mistakes first, the right answers last."""
        row, examples = self.counts[truth], self.result.examples
        wrong = sorted((k for k, n in enumerate(row) if n and k != truth), key=lambda k: -row[k])
        listed = [k for n, k in enumerate(wrong) if n < MOST_IN_GRID or (truth, k) in examples]
        texts = {k: examples.get((truth, k), []) for k in [*listed, truth] if row[k]}
        if truth in texts and not self.in_grid:
            texts[truth] = texts[truth][:RIGHT_TEXTS_IN_LIST]
        return [{"as": k, "count": row[k], "texts": list(map(_packed, texts[k]))} for k in texts]

    @property
    def data(self) -> dict[str, object]:
        """What the scripts read."""
        return {
            "charts": {},
            "rows": self.result.confusion.rows,
            "noun": self.noun,
            "hasTexts": self.has_texts,
            "classes": [
                {"name": name, "rows": self.per_class[k].positives, "cells": self._cells(k)}
                for k, name in enumerate(self.result.classes)
            ],
            "first": self.pairs[0] if self.in_grid and self.pairs else self.weakest_first[:1],
            "routing": self.result.routing and asdict(share_slider(self.result.routing)),
        }


def _packed(example: Example) -> tuple[str, str, str]:
    """The text, the score, and the answer to "the model or the label?" where it is known."""
    text = example.text or ""
    return (
        text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…",
        "" if example.score is None else f"{example.score:.2f}",
        CAUSES[example.cause].format(example.true_class) if example.cause else "",
    )
