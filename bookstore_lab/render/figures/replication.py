"""The post's figures among those of fresh seeds."""

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bookstore_lab.render.figures.style import BLUE, FAINT, INK, ORANGE, axes_or_new, label, styled
from bookstore_lab.results import Replication

# The figures on which the post's conclusions rest. The table has the others.
HEADLINES = {
    "logistic ROC-AUC": "ROC-AUC of logistic regression",
    "trees ROC-AUC": "ROC-AUC of the trees",
    "saving over nobody, TL": "Saving over flagging nobody, TL",
    "saving over the rule, TL": "Saving over the rule, TL",
    "topics micro accuracy": "Accuracy of the topic model",
}


def finding(result: Replication) -> tuple[str, str]:
    nobody = result.seeds_where("the model beats flagging nobody")
    rule = result.seeds_where("the model beats the rule")
    return (
        f"The model beats flagging nobody in {nobody} of {result.seeds} seeds, "
        f"and beats the rule in {rule}",
        "Each fresh seed is a new random sample of the same shop. TL is Turkish lira.",
    )


@styled
def plot_spread(result: Replication, name: str, ax: Axes | None = None) -> Axes:
    """One figure's 95% range over the seeds, with the post's value and our default seed's."""
    ax, spread = axes_or_new(ax), next(f for f in result.figures if f.name == name)
    ax.axvspan(spread.low, spread.high, color=FAINT, label="95% of fresh seeds")
    ax.plot(spread.median, 0, "|", color=INK, markersize=22, markeredgewidth=2, label="median")
    ax.plot(spread.default, 0, "o", color=BLUE, ms=13, mfc="white", mew=2, label="our picked seed")
    ax.plot(spread.post, 0, "D", color=ORANGE, markersize=7, label="the post")
    # Figures of one kind share a scale, so that they can be compared.
    kind = next(word for word in ("ROC-AUC", "TL", name) if name.endswith(word))
    alike = [f for f in result.figures if f.name in HEADLINES and f.name.endswith(kind)]
    ax.update_datalim([(x, 0) for f in alike for x in (f.low, f.high, f.default, f.post)])
    if kind == "TL":
        ax.axvline(0, color=INK, linewidth=1, linestyle=":")
    ax.autoscale_view()
    ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    ax.set_title(HEADLINES.get(name, name), size=12, pad=5)
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)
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
