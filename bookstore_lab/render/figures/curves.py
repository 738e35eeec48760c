"""ROC, precision-recall and calibration."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from bookstore_lab.errors import InputError
from bookstore_lab.metrics.calibration import Band
from bookstore_lab.render import wording
from bookstore_lab.render.figures.style import LINES, MUTED, axes_or_new, label, short, styled
from bookstore_lab.results import BinaryResult, ModelReport

Anchor = tuple[float, tuple[int, int]]  # where on a line its name goes, and how far from it
NOISY_RECALL = 0.03  # Below it so few rows are flagged that precision is mostly sampling noise.


def ranking_finding(result: BinaryResult) -> tuple[str, str]:
    best = max(result.models, key=lambda name: result.models[name].roc_auc or 0)
    model, noun = result.models[best], wording.nouns(result)
    rate = model.at_half.positives / model.at_half.rows
    return (
        f"The {'best ' if len(result.models) > 1 else ''}ranking, by {short(best)}, has a ROC-AUC "
        f"of {model.roc_auc:.3f} and a PR-AUC of {model.pr_auc:.3f}",
        f"Each point of a curve is one threshold ({result.setup.ranked_on}). The dotted lines are "
        f"random guessing, which has a precision of {rate:.1%}: the share of {noun.rows} that "
        f"are {noun.positive}.",
    )


def has_calibration(result: BinaryResult) -> bool:
    return any(model.calibration for model in result.models.values())


def calibration_finding(result: BinaryResult) -> tuple[str, str]:
    # A small band's gap is mostly sampling noise, so it is the finding only if all are small.
    *_, name, predicted, actual = max(
        (band.rows >= 30, abs(band.predicted - band.actual), name, band.predicted, band.actual)
        for name, model in result.models.items()
        for band in model.calibration or ()
        if band.predicted is not None and band.actual is not None
    )
    noun, share = wording.nouns(result), ".0%" if predicted > 0.05 else ".2%"
    return (
        f"The widest gap: where {short(name)} predicts {predicted:{share}}, "
        f"the actual rate is {actual:{share}}",
        f"A calibrated probability lies on the diagonal ({result.setup.ranked_on}). Bars are 95% "
        f"intervals; numbers count the {noun.rows}.",
    )


@styled
def plot_roc(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """Each model's ROC curve, beside that of random guessing."""
    ax = _unit_axes(ax, "ROC", "false positive rate", "recall")
    ax.plot([0, 1], [0, 1], ":", color=MUTED, linewidth=1.4)
    label(ax, "random guessing 0.5", (0.32, 0.32), (6, -4), color=MUTED)
    for name, model, colour, dash in _lines(result):
        x = [1 - (point.counts.specificity or 0) for point in model.curve] + [0]
        y = [point.counts.recall or 0 for point in model.curve] + [0]
        ax.plot(x, y, dash, color=colour, label=f"{short(name)} {model.roc_auc:.3f}")
    _name_lines(ax, above=(0.4, (-2, 8)), below=(0.25, (6, -6)), otherwise="lower right")
    ax.set_ylim(0, 1.01)
    return ax


@styled
def plot_precision_recall(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """Each model's precision-recall curve, beside that of random guessing."""
    ax, peak, highest = _unit_axes(ax, "Precision-recall", "recall", "precision"), 0.0, {}
    for name, model, colour, dash in _lines(result):
        x, y = np.array([(point.counts.recall, point.counts.precision) for point in model.curve]).T
        text = f"{short(name)} {model.pr_auc:.3f}"
        ax.plot([*x, 0], [*y, y[-1]], dash, color=colour, drawstyle="steps-post", label=text)
        peak, highest[name] = max(peak, y[x >= NOISY_RECALL].max()), y.max()
        rate = model.at_half.positives / model.at_half.rows
    ax.set_ylim(0, top := min(1.01, 1.4 * peak))
    if cut := [f"{short(name)} reaches {y:.0%}" for name, y in highest.items() if y > top]:
        heading = f"Off the scale, below {NOISY_RECALL:.0%} recall:"
        label(ax, "\n".join([heading, *cut]), (0, top), (12, -2), color=MUTED, size=10)
    _name_lines(ax, above=(0.3, (4, 8)), below=(0.42, (-2, -10)), otherwise="upper right")
    ax.axhline(rate, color=MUTED, linewidth=1.4, linestyle=":")
    offset = -6, -4 if rate > 0.08 * top else 4
    label(ax, f"random guessing {rate:.3f}", (0.7, rate), offset, color=MUTED)
    return ax


@styled
def plot_calibration(
    result: BinaryResult, ax: Axes | None = None, model: str | None = None
) -> Axes:
    """Predicted against actual for one model (the chosen one, unless named), with counts."""
    name = model or result.leader
    if not (bands := [band for band in result.models[name].calibration or () if band.rows]):
        raise InputError(f"{name!r} has no calibration.", "Give probabilities between 0 and 1.")
    ax = _unit_axes(ax, short(name), "predicted", f"actually {wording.nouns(result).positive}")
    colour = LINES[list(result.models).index(name) % len(LINES)][0]
    x, y, low, high = np.array(
        [(b.predicted, b.actual, b.actual_low, b.actual_high) for b in bands]
    ).T
    # One scale for every model, so that their panels can be compared.
    every = [b for m in result.models.values() for b in m.calibration or () if b.rows]
    top = min(1.03, 1.12 * max(max(b.predicted or 0, b.actual_high or 0) for b in every))
    ax.plot(*[np.linspace(0, top, 50)] * 2, ":", color=MUTED, linewidth=1.4)
    ax.errorbar(
        x,
        y,
        [y - low, high - y],
        fmt="o",
        color=colour,
        markersize=7,
        elinewidth=1.6,
        clip_on=False,
    )
    if np.median(x) < top / 8:  # bands crowded near zero need room
        for scale in (ax.set_xscale, ax.set_yscale):
            scale("function", functions=(lambda v: np.sqrt(np.abs(v)), np.square))
        ticks = [float(f"{top * share**2:.1g}") for share in (0, 0.2, 0.4, 0.6, 0.85)]
        ax.set(xticks=ticks, yticks=ticks, xlabel="predicted (square-root scale)")
        _in_percent(ax)
    ax.set(xlim=(0, top), ylim=(0, top))
    _count_bands(ax, bands, colour)
    return ax


def _count_bands(ax: Axes, bands: list[Band], colour: str) -> None:
    """Write each band's rows beside it, unless that would cover its neighbour's."""
    last = -1.0
    for band in bands:
        x, y = band.predicted or 0, band.actual or 0
        across = (ax.transScale + ax.transLimits).transform((x, 0))[0]
        if across - last < 0.055:
            continue
        last = across
        if y > 1.05 * x:  # The number goes on the side away from the diagonal.
            at, offset = (x, band.actual_high or 0), (-1 if across > 0.1 else 0, 3)
        else:
            at, offset = (x, y), (7, -1)
        label(ax, f"{band.rows:,}", at, offset, size=11, color=colour, bbox=None)


def _lines(result: BinaryResult) -> list[tuple[str, ModelReport, str, str]]:
    if result.setup.labels_only:
        raise InputError("Predicted labels have no curve.", "Give scores.")
    if not result.models[result.leader].curve:
        raise InputError("One class alone has no curve.", "Give rows of both classes.")
    return [(*item, *line) for item, line in zip(result.models.items(), cycle(LINES))]


def _name_lines(ax: Axes, above: Anchor, below: Anchor, otherwise: Any) -> None:
    """Name the upper line above it and the lower one below; with no room for that, a legend."""
    lines = ax.get_legend_handles_labels()[0]

    def height(line: Any, x: float) -> float:
        return float(np.interp(x, line.get_xdata()[::-1], line.get_ydata()[::-1]))

    lines.sort(key=lambda line: -height(line, above[0]))
    if len(lines) > 2 or height(lines[0], above[0]) > 0.85 * ax.get_ylim()[1]:
        ax.legend(loc=otherwise, frameon=False, labelcolor="linecolor")
        return
    named: list[Any] = lines
    for line, (x, offset) in zip(named, (above, below), strict=False):
        at = x, height(line, x)
        label(ax, line.get_label(), at, offset, color=line.get_color(), weight="bold")


def _unit_axes(ax: Axes | None, title: str, across: str, up: str) -> Axes:
    ax = axes_or_new(ax)
    ax.set(title=title, xlabel=across, ylabel=up, xlim=(0, 1))
    _in_percent(ax)
    return ax


def _in_percent(ax: Axes) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:.4g}%"))
