"""Confusion matrices, for two classes and for many."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from bookstore_lab.render import classes, wording
from bookstore_lab.render.figures.style import BLUE, INK, axes_or_new, label, short, styled
from bookstore_lab.results import BinaryResult, ClassesResult

SHADES = LinearSegmentedColormap.from_list("shades", ["#f3f7fb", BLUE], N=4096)


@styled
def plot_confusion(result: BinaryResult | ClassesResult, ax: Axes | None = None) -> Axes:
    """The test confusion matrix or, for many classes, the most confused pairs."""
    ax = axes_or_new(ax)
    if isinstance(result, BinaryResult):
        _two_classes(result, ax)
    elif classes.fits_matrix(result):
        _few_classes(result, ax)
    else:
        _confused_pairs(result, ax)
    return ax


def _two_classes(result: BinaryResult, ax: Axes) -> None:
    made, noun = result.decision, wording.nouns(result)
    c = made.counts if made else result.models[result.leader].at_half
    names = [["TP\ncaught", "FN\nmissed"], ["FP\nfalse alarms", "TN\nleft alone"]]
    _grid(ax, np.array([[c.tp, c.fn], [c.fp, c.tn]]), np.array([[1, 0.1], [0.1, 1]]), names)
    ax.set_xticks([0, 1], ["flagged", "not flagged"])
    ax.set_yticks([0, 1], [noun.positive, noun.negative], rotation=90, va="center")
    ax.set_title(f"The decision ({result.setup.judged_on})" if made else "At threshold 0.5")


def _few_classes(result: ClassesResult, ax: Axes) -> None:
    names = [short(name, 16) for name in result.classes]
    table = result.confusion.table
    # By share of the row, on a root scale so that small mistakes still show.
    _grid(ax, table, np.sqrt(table / np.maximum(table.sum(axis=1, keepdims=True), 1)))
    ax.set_xticks(range(len(names)), names, size=12 if len(names) < 5 else 9)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="predicted", ylabel="label")
    edge = len(names) - 0.5
    label(ax, "recall", (edge, -0.5), (12, 5), weight="bold", annotation_clip=False)
    label(ax, "precision", (-0.5, -0.5), (-4, 5), weight="bold", annotation_clip=False)
    for k, counts in enumerate(result.confusion.per_class):
        label(ax, wording.cell(counts.recall, ".3f"), (edge, k), (12, 0), annotation_clip=False)
        label(ax, wording.cell(counts.precision, ".3f"), (k, -0.5), (0, 5), annotation_clip=False)


def _confused_pairs(result: ClassesResult, ax: Axes) -> None:
    rows = classes.confused_pairs(result).rows
    ax.bar_label(ax.barh(range(len(rows)), [row[2] for row in rows], color=BLUE), padding=4)
    ax.set_yticks(
        range(len(rows)), [f"{short(row[0], 50)}\n→ {short(row[1], 50)}" for row in rows], size=10
    )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(title="Most confused: label → prediction", xlabel="test rows")
    ax.invert_yaxis()


def _grid(
    ax: Axes, table: np.ndarray, shade: np.ndarray, names: list[list[str]] | None = None
) -> None:
    edges = np.arange(len(table) + 1) - 0.5
    ax.pcolormesh(edges, edges, shade, cmap=SHADES, vmin=0, vmax=1, edgecolors="white", linewidth=3)
    for (row, column), count in np.ndenumerate(table):
        colour = "white" if shade[row, column] > 0.7 else INK
        lift = 0.1 if names else 0
        size = 17 if table.max() < 100_000 else 12
        ax.text(
            column,
            row - lift,
            f"{count:,}",
            size=size,
            weight="bold",
            color=colour,
            ha="center",
            va="center",
        )
        if names:
            ax.text(column, row + 0.03, names[row][column], color=colour, ha="center", va="top")
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
