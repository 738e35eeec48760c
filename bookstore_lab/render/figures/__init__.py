"""Whole figures, laid out from the single charts. Importing this imports matplotlib."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from matplotlib.figure import Figure

from bookstore_lab.render import classes
from bookstore_lab.render.figures import curves, matrices, replication, routing, thresholds
from bookstore_lab.render.figures.style import canvas, styled
from bookstore_lab.results import BinaryResult, ClassesResult, Replication, Result

# Panels are placed by hand, as (left, bottom, width, height): automatic layout draws twice.
PAIR = [(0.085, 0.125, 0.385, 0.63), (0.585, 0.125, 0.385, 0.63)]
ROUTING: dict[type, str] = {BinaryResult: "07-precision", ClassesResult: "07-topics-routing"}


def figure_files(result: Result) -> dict[str, Callable[[IO[bytes]], None]]:
    drawings: dict[str, Callable[[Any], Figure]] = {}
    if isinstance(result, BinaryResult):
        if result.choice:
            drawings["07-confusion-threshold"] = threshold_chart
        if result.models[result.leader].curve:
            drawings["07-roc-pr"] = ranking_chart
        if any(model.calibration for model in result.models.values()):
            drawings["07-calibration"] = calibration_chart
    elif isinstance(result, ClassesResult):
        drawings["07-topics-confusion"] = topics_chart
    elif isinstance(result, Replication):
        drawings["07-replicate"] = replication_chart
    if isinstance(result, BinaryResult | ClassesResult) and result.routing:
        drawings[ROUTING[type(result)]] = routing_chart
    return {f"{name}.png": partial(_save, draw, result) for name, draw in drawings.items()}


def figure_names(result: Result) -> list[str]:
    """Every figure that a result of this kind may have."""
    names = {BinaryResult: ["confusion-threshold", "roc-pr", "calibration"]}.get(type(result), [])  # type: ignore[arg-type]
    optional = [f"{ROUTING[type(result)]}.png"] if type(result) in ROUTING else []
    return [f"07-{name}.png" for name in names] + optional


@styled
def _save(draw: Callable[[Any], Figure], result: Result, file: IO[bytes]) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(result).savefig(file, format="png", metadata={"Software": None})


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
    figure = canvas(13, 8.5, *replication.finding(result))
    replication.plot_spreads(result, figure.add_axes((0.185, 0.03, 0.32, 0.8)))
    replication.plot_claims(result, figure.add_axes((0.71, 0.03, 0.27, 0.8)))
    return figure
