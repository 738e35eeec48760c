"""Whole figures, laid out from the single charts. Importing this imports matplotlib."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import IO, Any, NamedTuple

from matplotlib.figure import Figure

from bookstore_lab.render import classes
from bookstore_lab.render.figures import (
    curves,
    gain,
    matrices,
    replication,
    routing,
    scores,
    thresholds,
)
from bookstore_lab.render.figures.style import canvas, styled
from bookstore_lab.results import BinaryResult, ClassesResult, Replication, Result

# Panels are placed by hand, as (left, bottom, width, height): automatic layout draws twice.
PAIR = [(0.085, 0.125, 0.385, 0.63), (0.585, 0.125, 0.385, 0.63)]
SINGLE = (0.11, 0.125, 0.85, 0.63)


def threshold_chart(result: BinaryResult) -> Figure:
    figure = canvas(13, 5.6, *thresholds.finding(result))
    panels = [thresholds.plot_precision_recall_by_threshold]
    panels += [thresholds.plot_cost] if result.flat_costs else []
    room = 0.71 if result.decision else 0.98
    for position, plot in enumerate(panels):
        width = room / len(panels)
        plot(
            result, figure.add_axes((0.058 + position * (width + 0.015), 0.12, width - 0.068, 0.61))
        )
    if result.decision:
        matrices.plot_confusion(result, figure.add_axes((0.785, 0.12, 0.2, 0.61)))
    return figure


def scores_chart(result: BinaryResult) -> Figure:
    figure = canvas(11, 6, *scores.finding(result))
    if result.setup.post_models:
        scores.plot_sigmoid(result, figure.add_axes((0.07, 0.125, 0.3, 0.63)))
    box = (0.47, 0.125, 0.5, 0.63) if result.setup.post_models else SINGLE
    scores.plot_scores(result, figure.add_axes(box))
    return figure


def ranking_chart(result: BinaryResult) -> Figure:
    figure = canvas(11, 6, *curves.ranking_finding(result))
    curves.plot_roc(result, figure.add_axes(PAIR[0]))
    curves.plot_precision_recall(result, figure.add_axes(PAIR[1]))
    return figure


def calibration_chart(result: BinaryResult) -> Figure:
    names = [name for name, model in result.models.items() if model.calibration]
    figure = canvas(max(11, 5.5 * len(names)), 6, *curves.calibration_finding(result))
    for position, name in enumerate(names):
        share = 1 / len(names)
        left, bottom, width, height = PAIR[0]
        box = ((position + 2 * left) * share, bottom, 1.9 * width * share, height)
        curves.plot_calibration(result, figure.add_axes(box), name)
    return figure


def gain_chart(result: BinaryResult) -> Figure:
    figure = canvas(11, 6, *gain.finding(result))
    gain.plot_gain(result, figure.add_axes((0.11, 0.125, 0.64, 0.63)))
    return figure


def topics_chart(result: ClassesResult) -> Figure:
    note = " Synthetic reviews." if result.seed is not None else ""
    figure = canvas(11, 6.5, classes.weakest(result), classes.headline(result) + note)
    box = (0.17, 0.1, 0.72, 0.68) if classes.fits_matrix(result) else (0.45, 0.1, 0.5, 0.68)
    matrices.plot_confusion(result, figure.add_axes(box))
    return figure


def routing_chart(result: BinaryResult | ClassesResult) -> Figure:
    figure = canvas(10, 6, *routing.finding(result))
    routing.plot_routing(result, figure.add_axes((0.1, 0.11, 0.86, 0.68)))
    return figure


def replication_chart(result: Replication) -> Figure:
    figure = canvas(13, 7, *replication.finding(result))
    for position, name in enumerate(replication.HEADLINES):
        box = (0.03, 0.675 - 0.155 * position, 0.55, 0.055)
        replication.plot_spread(result, name, figure.add_axes(box))
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="lower left",
        bbox_to_anchor=(0.018, 0.785),
        ncols=4,
        frameon=False,
    )
    replication.plot_claims(result, figure.add_axes((0.66, 0.03, 0.32, 0.76)))
    return figure


class Chart(NamedTuple):
    file: str
    kind: type[Result]
    draw: Callable[[Any], Figure]
    applies: Callable[[Any], object] = lambda result: True


CHARTS = (
    Chart("07-confusion-threshold.png", BinaryResult, threshold_chart, lambda r: r.choice),
    Chart("07-scores.png", BinaryResult, scores_chart, scores.can_be_drawn),
    Chart("07-roc-pr.png", BinaryResult, ranking_chart, lambda r: r.models[r.leader].curve),
    Chart("07-calibration.png", BinaryResult, calibration_chart, curves.has_calibration),
    Chart("07-gain.png", BinaryResult, gain_chart, lambda r: r.gain_curves),
    Chart("07-precision.png", BinaryResult, routing_chart, lambda r: r.routing),
    Chart("07-topics-confusion.png", ClassesResult, topics_chart),
    Chart("07-topics-routing.png", ClassesResult, routing_chart, lambda r: r.routing),
    Chart("07-replicate.png", Replication, replication_chart),
)


def figure_names(result: Result) -> list[str]:
    """Every figure that a result of this kind may have."""
    return [chart.file for chart in CHARTS if isinstance(result, chart.kind)]


def figure_files(result: Result) -> dict[str, Callable[[IO[bytes]], None]]:
    """The figures that this result has: each file's name, and a function that writes it."""
    return {
        chart.file: partial(_save, chart.draw, result)
        for chart in CHARTS
        if isinstance(result, chart.kind) and chart.applies(result)
    }


@styled
def _save(draw: Callable[[Any], Figure], result: Result, file: IO[bytes]) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(result).savefig(file, format="png", metadata={"Software": None})
