"""The post's figures among those of fresh seeds."""

import numpy as np
from matplotlib.axes import Axes

from bookstore_lab.render.figures.style import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    ORANGE,
    axes_or_new,
    label,
    styled,
)
from bookstore_lab.render.wording import cell
from bookstore_lab.results import Replication


def finding(result: Replication) -> tuple[str, str]:
    nobody = result.seeds_where("the model beats flagging nobody")
    rule = result.seeds_where("the model beats the rule")
    return (
        f"The model beats flagging nobody in {nobody} of {result.seeds} seeds, "
        f"and the rule in {rule}",
        "The lab, rerun on seeds that nobody picked. Each row has its own scale.",
    )


@styled
def plot_spreads(result: Replication, ax: Axes | None = None) -> Axes:
    """Each headline figure's 95% range, with the post's value and our default seed's."""
    ax, rows = axes_or_new(ax), np.arange(len(result.figures))
    values = np.array([(f.low, f.high, f.median, f.default, f.post) for f in result.figures])
    widths = values[:, 1:2] - values[:, :1]
    scaled = (values - values[:, :1]) / np.where(widths, widths, 1)
    _, _, median, default, theirs = scaled.T
    left, right = np.nanmin(scaled) - 0.06, max(1, np.nanmax(scaled)) + 0.06
    ax.barh(rows, 1, height=0.55, color=FAINT, label="95% of seeds")
    ax.plot(median, rows, "|", color=INK, markersize=14, markeredgewidth=2, label="median")
    ax.plot(
        default,
        rows,
        "o",
        color=BLUE,
        markerfacecolor="white",
        markersize=10,
        markeredgewidth=2,
        label="our picked seed",
    )
    ax.plot(theirs, rows, "D", color=ORANGE, markersize=6.5, label="the post")
    beside = [(-1.1, "post", "95% of seeds")]
    for row, figure in enumerate(result.figures):
        style = figure.format
        beside.append((row, cell(figure.post, style), cell((figure.low, figure.high), style)))
    for height, value, ends in beside:
        label(ax, value, (right, height), (8, 0), size=11, color=ORANGE, annotation_clip=False)
        label(ax, ends, (right, height), (54, 0), size=11, color=MUTED, annotation_clip=False)
    ax.set_yticks(rows, [figure.name for figure in result.figures], size=11, color=INK)
    ax.set(xlim=(left, right), ylim=(len(rows) - 0.5, -0.6), xticks=[])
    ax.legend(
        loc="lower right",
        bbox_to_anchor=(0.98, 0.995),
        ncols=4,
        frameon=False,
        fontsize=11,
        handletextpad=0.4,
    )
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


@styled
def plot_claims(result: Replication, ax: Axes | None = None) -> Axes:
    """The share of seeds in which each of the post's claims holds."""
    ax, rows = axes_or_new(ax), range(len(result.claims))
    ax.barh(rows, 1, height=0.25, color=FAINT)
    ax.barh(rows, [claim.share for claim in result.claims], height=0.25, color=BLUE)
    for row, (claim, share) in enumerate(result.claims):
        label(ax, claim, (0, row - 0.13), (1, 4), size=11)
        label(ax, f"{share:.1%}", (1, row - 0.13), (-1, 4), weight="bold")
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.6, -0.6), title="Share of seeds in which…")
    ax.set_axis_off()
    return ax
