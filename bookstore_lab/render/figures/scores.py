"""Where the scores come from, and how far apart they keep the two classes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bookstore_lab.errors import InputError
from bookstore_lab.metrics.log_odds import sigmoid
from bookstore_lab.metrics.thresholds import is_extreme
from bookstore_lab.render import wording
from bookstore_lab.render.figures.style import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    ORANGE,
    axes_or_new,
    inward,
    label,
    short,
    styled,
)
from bookstore_lab.results import BinaryResult

HEADROOM = 1.35  # The tallest bar leaves room for the words above it.


def can_be_drawn(result: BinaryResult) -> bool:
    bands = result.models[result.leader].histogram
    return bool(bands) and bands[0].low < bands[-1].high


def finding(result: BinaryResult) -> tuple[str, str]:
    noun, name = wording.nouns(result), short(result.leader)
    highest = result.models[result.leader].histogram[-1].high
    detail = (
        f"Each bar is a share of its own class, so the {noun.positive} and the {noun.negative} "
        f"{noun.rows} can be compared. Where both have bars, no threshold can separate them."
    )
    return f"How {name} rates each class: its highest score is {highest:.3g}", detail


@styled
def plot_scores(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """The chosen model's scores: positives above the line, negatives below, and the threshold."""
    if not can_be_drawn(result):
        raise InputError("This result has no scores that differ.", "Give scores.")
    ax, noun = axes_or_new(ax), wording.nouns(result)
    bands = result.models[result.leader].histogram
    edges = [*(band.low for band in bands), bands[-1].high]
    positives = np.array([round(band.rows * (band.actual or 0)) for band in bands])
    negatives = np.array([band.rows for band in bands]) - positives
    tallest = 0.0
    for counts, name, colour, up in [
        (positives, noun.positive, ORANGE, 1),
        (negatives, noun.negative, BLUE, -1),
    ]:
        shares = counts / max(1, counts.sum())
        tallest = max(tallest, shares.max())
        ax.stairs(up * shares, edges, fill=True, color=colour)
        text, at = f"{counts.sum():,} {name}", (1, 0.5 + 0.2 * up)
        label(ax, text, at, (-4, 0), xycoords="axes fraction", color=colour, weight="bold")
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.set(xlim=(edges[0], edges[-1]), ylim=(-HEADROOM * tallest, HEADROOM * tallest))
    ax.set(title=f"Scores by class ({result.setup.ranked_on})", xlabel="score")
    ax.set_ylabel("share of the class")
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda v, _: f"{abs(v):.0%}" if abs(v) <= 1 else ""))
    threshold = result.decision.threshold if result.decision else None
    if threshold is not None and not is_extreme(threshold) and edges[0] < threshold < edges[-1]:
        _mark_threshold(ax, threshold)
    return ax


def _mark_threshold(ax: Axes, threshold: float) -> None:
    """The threshold cuts the picture into the four cells of the confusion matrix."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    ax.axvspan(threshold, right, color=FAINT, zorder=0)
    ax.axvline(threshold, color=INK, linewidth=1.4)
    cells = [("FN", top, (-5, -4)), ("TP", top, (5, -4))]
    cells += [("TN", bottom, (-5, 4)), ("FP", bottom, (5, 4))]
    for name, height, offset in cells:
        if offset[0] > 0 or threshold - left > 0.05 * (right - left):
            label(ax, name, (threshold, height), offset, weight="bold", bbox=None)
    text = f"shaded: flagged, from {wording.threshold(threshold)}"
    label(ax, text, (threshold, 0.82 * top), inward(ax, threshold, -1), size=11, bbox=None)


@styled
def plot_sigmoid(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """The sigmoid, with the part of it that the chosen model's probabilities cover."""
    model = result.models[result.leader]
    if not model.calibration:
        raise InputError("This result has no probabilities.", "Give scores between 0 and 1.")
    ax, sums = axes_or_new(ax), np.linspace(-6, 6, 481)
    probabilities = sigmoid(sums)
    used = [band for band in model.histogram if band.rows]
    covered = (used[0].low <= probabilities) & (probabilities <= used[-1].high)
    ax.plot(sums, probabilities, color=MUTED, linewidth=1.4)
    ax.plot(sums[covered], probabilities[covered], color=INK, linewidth=4.5)
    ax.axhline(0.5, color=MUTED, linewidth=1, linestyle=":")
    label(ax, "the usual\nthreshold, 0.5", (-6, 0.5), (4, 4), color=MUTED, size=11)
    if covered.any():
        middle = np.flatnonzero(covered)[3 * covered.sum() // 4]
        at = sums[middle], probabilities[middle]
        label(ax, "thick: where\nthe scores are", at, (14, 0), weight="bold", size=11)
    ax.set(title="The sigmoid", xlabel="weighted sum (log-odds)", ylabel="probability")
    ax.set(xlim=(-6, 6), ylim=(0, 1.01))
    return ax
