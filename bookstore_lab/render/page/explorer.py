"""What the threshold slider moves along: the sweep, on the rows that chose the threshold."""

from dataclasses import dataclass

from bookstore_lab.metrics.counts import Counts
from bookstore_lab.render.axis import threshold_axis
from bookstore_lab.render.page import charts
from bookstore_lab.render.page.drawing import Axis, Chart, Guide, Line, trace
from bookstore_lab.results import BinaryResult, Choice, Point
from bookstore_lab.spelling import threshold


@dataclass(frozen=True)
class Explorer:
    stops: list[tuple[float, str, float, float]]  # a threshold, its spelling, and its TP and FP
    start: int
    positives: int
    negatives: int
    rule: Counts | None
    most_flagged: float  # what the capacity allows
    shows_theory: bool
    by_threshold: Chart  # With flat costs, the script draws the cost on this chart instead.
    roc: Chart
    precision_recall: Chart


def explorer(result: BinaryResult, hides_answer: bool) -> Explorer | None:
    """None where no threshold gives the decision, since a slider would show another one."""
    choice, goal = result.choice, result.setup.goal
    if not choice or (result.decision and choice.threshold is None):
        return None
    points, last = _stops(choice), choice.sweep[-1].counts
    most_flagged = round(goal.capacity.amount * last.rows, 6) if goal.capacity else last.rows
    curve = {choice.model: [counts for _, counts in points]}
    is_probability = result.models[choice.model].calibration is not None
    return Explorer(
        stops=[(at, threshold(at), counts.tp, counts.fp) for at, counts in points],
        start=_start(points, choice.threshold, hides_answer),
        positives=last.positives,
        negatives=last.rows - last.positives,
        rule=choice.rule,
        most_flagged=most_flagged,
        shows_theory=is_probability and not choice.by_calibration,
        by_threshold=_by_threshold(result, most_flagged),
        roc=charts.roc(curve, choice.rule),
        precision_recall=charts.precision_recall(curve, choice.rule),
    )


def _stops(choice: Choice) -> list[Point]:
    """Of the many thresholds that flag nobody, only those with a meaning are kept."""
    meaningful = (choice.sweep[-1].threshold, choice.threshold, 0.5)
    return [p for p in choice.sweep if p.counts.flagged or p.threshold in meaningful]


def _start(points: list[Point], chosen: float | None, hides_answer: bool) -> int:
    thresholds = [point.threshold for point in points]
    if chosen is not None and not hides_answer:
        return thresholds.index(chosen)
    recall = 0.1 if hides_answer else 0.5
    return max(
        (n for n, (at, c) in enumerate(points) if (c.recall or 0) >= recall and at != chosen),
        default=0,
    )


def _by_threshold(result: BinaryResult, most_flagged: float) -> Chart:
    axis, goal, guides = threshold_axis(result), result.setup.goal, []
    if goal.capacity:
        allowed = [at for at, counts in axis.points if counts.flagged <= most_flagged]
        guides += [Guide("x", at, f"capacity: {goal.capacity}") for at in allowed[:1]]
    if goal.min_precision and not result.flat_costs:
        guides.append(Guide("y", goal.min_precision, "promised precision"))
    lines = [
        Line(trace((at, counts.precision) for at, counts in axis.points), "model", "precision"),
        Line(trace((at, counts.recall) for at, counts in axis.points), "second", "recall"),
    ]
    x = Axis("threshold", axis.limits, "plain", "log" if axis.logarithmic else "linear")
    description = "Precision and recall at each threshold"
    return Chart(description, x, Axis(""), [] if result.flat_costs else lines, guides=guides)
