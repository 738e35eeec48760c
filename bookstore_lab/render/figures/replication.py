"""The post's figures among those of fresh seeds."""

import numpy as np
from matplotlib.axes import Axes

from bookstore_lab import post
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
from bookstore_lab.results import Replication


def finding(result: Replication) -> tuple[str, str]:
    shares = dict(result.claims)
    return (
        f"The model beats flagging nobody in {shares['the model beats flagging nobody']:.0%} of "
        f"seeds, and the rule in {shares['the model beats the rule']:.0%}",
        f"The lab rerun on {result.seeds} fresh seeds. Each row has its own scale, "
        "with the ends of the 95% range written beside its bar.",
    )


@styled
def plot_spreads(result: Replication, ax: Axes | None = None) -> Axes:
    """Each headline figure's 95% range, with the post's value and our default seed's."""
    ax, rows = axes_or_new(ax), np.arange(len(result.figures))
    values = np.array([(f.low, f.high, f.median, f.default, f.post) for f in result.figures])
    widths = values[:, 1:2] - values[:, :1]
    _, _, median, default, theirs = (
        ((values - values[:, :1]) / np.where(widths, widths, 1)).clip(-0.2, 1.2).T
    )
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
    for row, figure in enumerate(result.figures):
        style = post.FIGURES[figure.name].format
        label(ax, format(figure.low, style), (-0.22, row), (-1, 0), size=10, color=MUTED)
        label(ax, format(figure.high, style), (1.22, row), (1, 0), size=10, color=MUTED)
    ax.set_yticks(rows, [figure.name for figure in result.figures], size=11, color=INK)
    ax.set(xlim=(-0.45, 1.45), ylim=(len(rows) - 0.5, -0.6), xticks=[])
    ax.legend(
        loc="lower right",
        bbox_to_anchor=(1.02, 1),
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
        label(ax, f"{share:.0%}", (1, row - 0.13), (-1, 4), weight="bold")
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.6, -0.6), title="Share of seeds in which…")
    ax.set_axis_off()
    return ax
