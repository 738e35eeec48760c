"""The more rows a model answers, the fewer of its answers are right."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from bookstore_lab.decisions.routing import Routing
from bookstore_lab.errors import InputError
from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.render.figures.style import BLUE, MUTED, ORANGE, axes_or_new, styled
from bookstore_lab.render.routing import promise
from bookstore_lab.results import BinaryResult, ClassesResult
from bookstore_lab.spelling import threshold

NOISY_SHARE = 0.1  # The curve's start rests on few rows, so it does not set the scale.


def finding(result: BinaryResult | ClassesResult) -> tuple[str, str]:
    routing, verb = _routing(result), _verb(result)
    detail = "Each point of the curve is one threshold."
    if routing.threshold is None:
        return f"No threshold can promise a precision of {promise(routing)}", detail
    if routing.precision is None:
        return f"No row is {verb} at the promised precision of {promise(routing)}", detail
    return (
        f"{routing.share.value:.1%} of the rows are {verb}, "
        f"with a precision of {routing.precision.value:.1%}",
        f"{detail} The cross shows the 95% intervals.",
    )


@styled
def plot_routing(result: BinaryResult | ClassesResult, ax: Axes | None = None) -> Axes:
    """Precision against the share of rows answered, for a result with `min_precision`."""
    routing, ax = _routing(result), axes_or_new(ax)
    _, shares, precisions = np.array(routing.curve).T
    ax.plot(shares, precisions, color=BLUE)
    promised = f"promised: {promise(routing)}"
    ax.axhline(routing.min_precision, color=MUTED, linestyle="--", linewidth=1.2, label=promised)

    lowest = [routing.min_precision, *precisions[shares >= NOISY_SHARE]]
    if routing.precision and routing.threshold is not None:
        at = routing.share.value, routing.precision.value
        arms = _arms(routing.precision), _arms(routing.share)
        chosen = f"threshold {threshold(routing.threshold)}"
        ax.errorbar(*at, *arms, "o", color=ORANGE, zorder=3, label=chosen)
        lowest.append(routing.precision.low or at[1])
    ax.legend(loc="best", frameon=False)
    top = max(routing.min_precision, precisions.max())
    margin = 0.12 * (top - min(lowest)) or 0.01
    ax.set(xlim=(0, 1), ylim=(max(0, min(lowest) - margin), min(top + margin, 1 + margin / 4)))
    ax.set(xlabel=f"share of the rows {_verb(result)}", ylabel="precision")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax


def _routing(result: BinaryResult | ClassesResult) -> Routing:
    if result.routing is None:
        raise InputError("This result promises no precision.", "Run it with min_precision=.")
    return result.routing


def _verb(result: BinaryResult | ClassesResult) -> str:
    return "answered" if isinstance(result, ClassesResult) else "flagged"


def _arms(figure: Range) -> list[list[float]] | None:
    if figure.low is None or figure.high is None:
        return None
    return [[max(0, figure.value - figure.low)], [max(0, figure.high - figure.value)]]
