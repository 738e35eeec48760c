"""What acting on more and more rows gains, where costs differ by row or places are limited."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bookstore_lab.errors import InputError
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.render import wording
from bookstore_lab.render.decision import NAMES
from bookstore_lab.render.figures.style import LINES, MUTED, axes_or_new, brief, short, styled
from bookstore_lab.results import BinaryResult

MARKERS = {"model": "o", "biggest": "s", "rule": "D", "found_rule": "^"}


def finding(result: BinaryResult) -> tuple[str, str]:
    assert result.decision
    counts, noun = result.decision.counts, wording.nouns(result)
    outcome = f"catches {counts.tp:,} {noun.positives}"
    if counts.cost is not None:
        gained = _gain(result, counts)
        outcome = f"{'gains' if gained >= 0 else 'loses'} {wording.amount(result, abs(gained))}"
    detail = f"A line takes the {noun.rows} one by one, best first. A point is what one method did."
    if capacity := result.setup.goal.capacity:
        each = f" The lines take equally many each {capacity.period}." if capacity.period else ""
        detail += f"{each} The points keep to the capacity of {capacity}."
    return f"Acting on {counts.flagged:,} of {wording.judged_rows(result)} {outcome}", detail


@styled
def plot_gain(result: BinaryResult, ax: Axes | None = None) -> Axes:
    """The gain over doing nothing against the rows acted on, with the rules as points."""
    if not (result.gain_curves and result.decision):
        raise InputError("This result has no gain curve.", "Give costs by row, or a capacity.")
    ax, noun = axes_or_new(ax), wording.nouns(result)
    methods = result.baselines | {"model": result.decision.counts}
    names = NAMES | {"model": f"model: {short(result.leader, 14)}"}
    for (key, marker), (colour, dash) in zip(MARKERS.items(), LINES, strict=True):
        size = 16 if key == "model" else 10  # Another point may lie on top of the model's.
        style: dict[str, Any] = {"marker": marker, "color": colour, "ms": size, "mec": "white"}
        if key in result.gain_curves:
            ax.plot(*np.array([(0, 0), *result.gain_curves[key]]).T, dash, color=colour)
        if counts := methods.get(key):
            line = dash if key in result.gain_curves else "none"
            at = counts.flagged, _gain(result, counts)
            ax.plot(*at, linestyle=line, label=names[key], zorder=3, clip_on=False, **style)
    ax.axhline(0, color=MUTED, linewidth=1, linestyle=":")
    _zoom(ax, max(methods[key].flagged for key in MARKERS if key in methods))

    currency, has_costs = result.setup.goal.costs.currency, result.decision.counts.cost is not None
    title = "Gain over doing nothing" + (f", {currency}" if currency else "")
    title = title if has_costs else f"{noun.positives.title()} caught"
    ax.set(title=f"{title} ({result.setup.judged_on})", xlabel=f"{noun.rows} acted on")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=axis is ax.xaxis))
        axis.set_major_formatter(FuncFormatter(lambda value, _: brief(value)))
    ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    return ax


def _gain(result: BinaryResult, counts: Counts) -> float:
    nobody = result.baselines["nobody"].cost
    return counts.tp if counts.cost is None or nobody is None else nobody - counts.cost


def _zoom(ax: Axes, most_flagged: float) -> None:
    """Show three times as many rows as any method takes. Further on, nobody would act."""
    right = min(ax.dataLim.x1, 3 * most_flagged or np.inf)
    heights = [0.0]
    for line in ax.lines:
        x, y = np.asarray(line.get_xydata()).T
        heights += [*y[x <= right], np.interp(right, x, y)]
    margin = 0.06 * (max(heights) - min(heights)) or 1
    ax.set(xlim=(0, right), ylim=(min(heights) - margin, max(heights) + margin))
