"""What happens as the threshold moves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from bookstore_lab.errors import InputError
from bookstore_lab.metrics.thresholds import is_extreme
from bookstore_lab.render import wording
from bookstore_lab.render.axis import threshold_axis
from bookstore_lab.render.figures.style import (
    BLUE,
    FAINT,
    INK,
    LINES,
    MUTED,
    axes_or_new,
    brief,
    inward,
    label,
    short,
    styled,
)
from bookstore_lab.render.sweep import sweep_sentence
from bookstore_lab.results import BinaryResult, Choice, Point

FEWEST_FLAGGED = 10  # The precision of fewer rows is mostly sampling noise.


def finding(result: BinaryResult) -> tuple[str, str]:
    assert result.choice
    detail = sweep_sentence(result, result.choice)
    if result.seed is not None:
        detail += f" Synthetic orders, seed {result.seed}."
    if not result.decision or (at := result.decision.threshold) is None:
        return f"How {short(result.leader)} trades precision for recall", detail
    caught, noun = result.decision.counts, wording.nouns(result)
    title = f"{'Flagging' if is_extreme(at) else 'At'} {wording.threshold(at)}, "
    title += f"{short(result.leader)} catches "
    title += f"{caught.tp:,} of {caught.positives:,} {noun.positives}"
    if _shows_half(result):  # Both counts are of test rows.
        title += f"; at 0.5 it catches {result.models[result.leader].at_half.tp:,}"
    return title, detail


def _shows_half(result: BinaryResult) -> bool:
    """The lab sets its threshold beside the usual one."""
    low, high = threshold_axis(result).limits
    chosen = result.choice and result.choice.threshold
    return result.setup.preset and chosen != 0.5 and low < 0.5 <= high


@styled
def plot_precision_recall_by_threshold(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """Precision and recall of the chosen model at each threshold, on validation."""
    ax, points = _threshold_axes(result, ax, "Precision and recall")
    chosen = _chosen(result, points)
    enough = [point for point in points if point.counts.flagged >= FEWEST_FLAGGED] or points
    for name, shown, (colour, dash) in [
        ("recall", points, LINES[0]),
        ("precision", enough, LINES[1]),
    ]:
        x = [point.threshold for point in shown]
        y = np.array([getattr(point.counts, name) for point in shown], dtype=float)
        ax.plot(x, y, dash, color=colour)
        if name == "recall":
            height = max(0.3, 0.7 * ((chosen and chosen.counts.recall) or 1))  # past the line
            at = float(np.interp(height, y[::-1], x[::-1])), height
        else:
            at = x[int(np.nan_to_num(y).argmax())], min(0.75, np.nan_to_num(y).max())
        label(ax, name, at, inward(ax, at[0], 3), color=colour, weight="bold")
    ax.set_ylim(0, 1.03)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    if chosen:
        ax.axvline(chosen.threshold, color=INK, linewidth=1, zorder=1)
        label(ax, "chosen", (chosen.threshold, 1.03), inward(ax, chosen.threshold, -2), size=10)
    if _shows_half(result):
        ax.axvline(0.5, color=MUTED, linewidth=1, linestyle=":")
        label(ax, "the usual 0.5", (0.5, 0.92), inward(ax, 0.5, -2), size=10, color=MUTED)
    return ax


@styled
def plot_cost(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """The validation cost at each threshold, with the chosen and the theoretical one."""
    if not (costs := result.flat_costs):
        raise InputError("This result has no costs.", "Give false_alarm_cost and miss_cost.")
    currency = result.setup.goal.costs.currency
    ax, points = _threshold_axes(result, ax, f"Cost, {currency}" if currency else "Cost")
    assert result.choice
    bills = np.array([point.counts.cost for point in points], dtype=float)
    ax.plot([point.threshold for point in points], bills, color=BLUE)

    # Zoom in on the valley: far from it, the cost is off the chart.
    nobody, everybody = (result.choice.sweep[end].counts.cost or 0.0 for end in (-1, 0))
    chosen = _chosen(result, points)
    trivial = min(nobody, everybody)
    lowest, highest = min(bills.min(), trivial), max(trivial, (chosen and chosen.counts.cost) or 0)
    span = max(highest - lowest, 0.1 * highest) or 1
    ax.set_ylim(lowest - 0.4 * span, highest + 1.1 * span)
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: "" if value < 0 else brief(value)))

    levels = {f"flag {'nobody' if nobody <= everybody else 'everybody'}": trivial}
    levels |= {"the rule": result.choice.rule.cost or 0.0} if result.choice.rule else {}
    for name, level in levels.items():
        ax.axhline(level, color=MUTED, linewidth=1, linestyle=":")
        offset = -2, 6 if level == max(levels.values()) else -4
        label(ax, name, (ax.get_xlim()[1], level), offset, color=MUTED)
    has_theory = result.models[result.leader].calibration
    _mark_thresholds(ax, result.choice, costs.theoretical_threshold if has_theory else None)
    if chosen:
        at = (chosen.threshold, chosen.counts.cost or 0.0)
        ax.plot(*at, "o", color=INK, markersize=9, clip_on=False)
        text = f"chosen {wording.threshold(chosen.threshold)}: {wording.money(at[1])}"
        label(ax, text, at, inward(ax, chosen.threshold, -18), weight="bold")
    return ax


def _mark_thresholds(ax: Axes, choice: Choice, theory: float | None) -> None:
    (left, right), top = ax.get_xlim(), ax.get_ylim()[1]
    if choice.near_best:
        ax.axvspan(*np.clip(choice.near_best, left, right), color=FAINT, zorder=0)
        text = "shaded: within sampling\nnoise of the cheapest"
        label(ax, text, (right, top), (-2, -24), color=MUTED, size=10)
    if theory is not None and left <= theory <= right:
        ax.axvline(theory, color=MUTED, linewidth=1.2, linestyle="--")
        label(ax, f"theory {theory:#.2g}", (theory, top), inward(ax, theory, -4), color=MUTED)


def _threshold_axes(result: BinaryResult, ax: Axes | None, title: str) -> tuple[Axes, list[Point]]:
    if not result.choice:
        raise InputError(
            "This result has no sweep.", "Give scores, with enough rows of each class."
        )
    ax, axis = axes_or_new(ax), threshold_axis(result)
    if axis.logarithmic:
        ax.set_xscale("log")
        ax.xaxis.set_minor_formatter(NullFormatter())
    else:
        ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.set(xlim=axis.limits, xlabel="threshold", title=f"{title} ({result.setup.chosen_on})")
    return ax, axis.points


def _chosen(result: BinaryResult, points: list[Point]) -> Point | None:
    return next(
        (p for p in points if result.choice and p.threshold == result.choice.threshold), None
    )
