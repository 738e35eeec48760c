"""One style: colour-blind safe, and still readable in grey, since lines differ in dash too."""

import textwrap
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bookstore_lab.spelling import money

INK, MUTED, FAINT = "#1c2430", "#566070", "#e3e6eb"
BLUE, ORANGE = "#00588f", "#c85a00"
LINES = [(BLUE, "-"), (ORANGE, "--"), ("#007a5a", "-."), ("#a8508a", ":")]
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1.5, "alpha": 0.85}

STYLE: dict[Any, Any] = {
    "figure.dpi": 120,
    "savefig.dpi": 120,
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a column name or currency is just a $
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 12,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 2.4,
}

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")


def styled(draw: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """Apply the style while drawing, and leave a notebook's own settings alone."""

    @wraps(draw)
    def in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawn:
        with matplotlib.rc_context(STYLE):
            return draw(*args, **kwargs)

    return in_style


def axes_or_new(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def canvas(width: float, height: float, finding: str, detail: str) -> Figure:
    figure = Figure(figsize=(width, height))
    left, size = 0.25 / width, min(17, 112 * width / max(1, len(finding)))
    figure.text(left, 1 - 0.22 / height, finding, size=size, weight="bold", va="top")
    detail = textwrap.fill(detail, int(width * 10.8), max_lines=2)
    figure.text(left, 1 - 0.6 / height, detail, color=MUTED, va="top")
    return figure


def label(
    ax: Axes, text: str, at: tuple[float, float], offset: tuple[int, int], **style: Any
) -> None:
    """Text beside a point, `offset` points away and growing away from it."""
    across, up = ((value > 0) - (value < 0) for value in offset)
    aligned = {"ha": ("center", "left", "right")[across], "va": ("center", "bottom", "top")[up]}
    ax.annotate(
        text, at, offset, textcoords="offset points", **{"bbox": BACKING, **aligned, **style}
    )


def inward(ax: Axes, x: float, up: int) -> tuple[int, int]:
    """An offset for `label` that points to the side with more room."""
    across = (ax.transScale + ax.transLimits).transform((x, 0))[0]
    return (8 if across < 0.6 else -8), up


def brief(amount: float) -> str:
    for size, suffix in [(1e9, "bn"), (1e6, "m"), (1e3, "k")]:
        if abs(amount) >= max(size, 100_000):
            return f"{amount / size:.4g}{suffix}"
    return money(amount)


def short(name: str, most: int = 28) -> str:
    name = " ".join(name.split())
    return name if len(name) <= most else name[: most - 1] + "…"
