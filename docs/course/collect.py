"""Write notebooks/lessons.ipynb: the code of all the lessons, without its output."""

import json
import re
from pathlib import Path

COURSE = Path(__file__).parent
NOTEBOOK = COURSE.parents[1] / "notebooks" / "lessons.ipynb"
INTRODUCTION = (
    "# The code of the lessons\n\nRun the cells from the top, because later lessons use lesson 1. "
    "Guess each output first. [The lessons](../docs/course/README.md) explain the code, and say "
    "how to install the project."
)


def notebook():
    cells = [{"cell_type": "markdown", "source": INTRODUCTION}]
    for lesson in sorted(COURSE.glob("[1-9]-*.md")):
        text = lesson.read_text(encoding="utf-8")
        cells.append({"cell_type": "markdown", "source": "#" + text.splitlines()[0]})
        for code in re.findall(r"```python\n(.*?)\n```", text, re.S):
            cells.append(
                {"cell_type": "code", "source": code, "outputs": [], "execution_count": None}
            )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": kernel},
        "cells": [cell | {"metadata": {}} for cell in cells],
    }


if __name__ == "__main__":
    NOTEBOOK.write_text(json.dumps(notebook(), indent=1) + "\n", encoding="utf-8")
