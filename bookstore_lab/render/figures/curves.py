"""ROC, precision-recall and calibration."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from bookstore_lab.errors import InputError
from bookstore_lab.render import binary, wording
from bookstore_lab.render.figures.style import LINES, MUTED, axes_or_new, label, short, styled
from bookstore_lab.results import BinaryResult, ModelReport


def ranking_finding(result: BinaryResult) -> tuple[str, str]:
    best = max(result.models, key=lambda name: result.models[name].roc_auc or 0)
    model = result.models[best]
    rate = model.at_half.positives / model.at_half.rows
    return (
        f"{short(best)} {'ranks best' if len(result.models) > 1 else 'ranks'} with a ROC-AUC of "
        f"{model.roc_auc:.3f}; its PR-AUC is {(model.pr_auc or 0) / rate:.1f} times chance",
        f"Each curve passes through every threshold ({binary.scope(result)}). Chance is the diagonal on "
        f"the left and, on the right, the {rate:.1%} of {wording.nouns(result).rows} that are "
        f"{wording.nouns(result).positive}.",
    )


def calibration_finding(result: BinaryResult) -> tuple[str, str]:
    tops = {
        short(name): [band for band in model.calibration if band.rows][-1]
        for name, model in result.models.items()
        if model.calibration
    }
    name = max(tops, key=lambda name: abs((tops[name].predicted or 0) - (tops[name].actual or 0)))
    noun = wording.nouns(result)
    return (
        f"Top band of {name}: {tops[name].predicted:.0%} predicted, {tops[name].actual:.0%} {noun.positive}",
        f"A believable probability lies on the diagonal. Bars are 95% Wilson intervals; numbers are "
        f"the {noun.rows} in each band ({binary.scope(result)}).",
    )


@styled
def plot_roc(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """Each model's ROC curve, with the chance line."""
    ax = _unit_axes(ax, "ROC", "false positive rate", "recall")
    ax.plot([0, 1], [0, 1], ":", color=MUTED, linewidth=1.4)
    label(ax, "chance 0.5", (0.12, 0.12), (6, -4), color=MUTED)
    for turn, (name, model, colour, dash) in enumerate(_lines(result)):
        x = [1 - (point.counts.specificity or 0) for point in model.curve] + [0]
        y = [point.counts.recall or 0 for point in model.curve] + [0]
        ax.plot(x, y, dash, color=colour)
        at = int(np.abs(np.array(x) - 0.3).argmin())
        _name_line(
            ax,
            f"{short(name)} {model.roc_auc:.3f}",
            (x[at], y[at]),
            (0.5, 0.33 - 0.08 * turn),
            colour,
        )
    ax.set_ylim(0, 1.01)
    return ax


@styled
def plot_precision_recall(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """Each model's precision-recall curve, with the chance line."""
    ax, peak = _unit_axes(ax, "Precision-recall", "recall", "precision"), 0.0
    for turn, (name, model, colour, dash) in enumerate(_lines(result)):
        x, y = np.array([(point.counts.recall, point.counts.precision) for point in model.curve]).T
        ax.plot([*x, 0], [*y, y[-1]], dash, color=colour, drawstyle="steps-post")
        peak, at = max(peak, y[x >= 0.03].max()), int(np.abs(x - 0.3 + 0.12 * (turn % 3)).argmin())
        rate = model.at_half.positives / model.at_half.rows
        height = (
            0.9 - 0.08 * (len(result.models) - 1 - turn)
            if (model.pr_auc or 0) < 0.6
            else 0.35 - 0.08 * turn
        )
        _name_line(
            ax,
            f"{short(name)} {model.pr_auc:.3f}",
            (x[at], y[at]),
            (0.5 if height > 0.5 else 0.3, height),
            colour,
        )
    ax.set_ylim(0, min(1.01, 1.6 * peak))
    ax.axhline(rate, color=MUTED, linewidth=1.4, linestyle=":")
    label(ax, f"chance {rate:.3f}", (0, rate), (6, -4), color=MUTED)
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
    for turn, band in enumerate(bands):
        above = turn % 2 == 0 or len(bands) < 7 or low[turn] < top / 20
        end = (x[turn], (high if above else low)[turn])
        label(ax, f"{band.rows:,}", end, (0, 3 if above else -3), size=10, color=colour)
    ax.set(xlim=(0, top), ylim=(0, top))
    return ax


def _lines(result: BinaryResult) -> list[tuple[str, ModelReport, str, str]]:
    if result.settings.predicted:
        raise InputError("Predicted labels have no curve.", "Give scores.")
    return [(*item, *line) for item, line in zip(result.models.items(), cycle(LINES))]


def _name_line(
    ax: Axes, text: str, on_line: tuple[float, float], place: tuple[float, float], colour: str
) -> None:
    pointer = {"arrowstyle": "-", "color": colour, "linewidth": 0.8, "relpos": (0, 0.5)}
    ax.annotate(
        text,
        on_line,
        place,
        textcoords="axes fraction",
        color=colour,
        weight="bold",
        arrowprops=pointer,
    )


def _unit_axes(ax: Axes | None, title: str, across: str, up: str) -> Axes:
    ax = axes_or_new(ax)
    ax.set(title=title, xlabel=across, ylabel=up, xlim=(0, 1))
    _in_percent(ax)
    return ax


def _in_percent(ax: Axes) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:.4g}%"))
