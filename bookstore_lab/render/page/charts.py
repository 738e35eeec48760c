"""The charts of two classes that no control changes."""

from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.metrics.calibration import Band
from bookstore_lab.metrics.counts import Counts, ratio
from bookstore_lab.metrics.scores import TITLES
from bookstore_lab.render.decision import NAMES
from bookstore_lab.render.page.drawing import Axis, Bar, Chart, Dot, Guide, Line, thinned, trace
from bookstore_lab.render.wording import nouns
from bookstore_lab.results import BinaryResult

SERIES = ("model", "second", "third", "fourth")  # the styles of lines that share a chart
FEATURES_DRAWN = 10
STEADY_RECALL = 0.03  # Below this, precision rests on a handful of rows and jumps about.


def gain(result: BinaryResult) -> Chart:
    """What acting on the first so many rows gains, beside what each alternative does."""
    assert result.decision
    nobody, noun, goal = result.baselines["nobody"], nouns(result), result.setup.goal

    def place(counts: Counts) -> tuple[float, float]:
        gained = counts.tp if nobody.cost is None else nobody.cost - (counts.cost or 0)
        return counts.flagged, gained

    # Alternatives that do the very same thing share a dot.
    rivals: dict[tuple[float, float], list[str]] = {}
    for name in ("rule", "biggest", "found_rule"):
        if name in result.baselines:
            rivals.setdefault(place(result.baselines[name]), []).append(NAMES[name])
    dots = [Dot(place(result.decision.counts), "chosen", "the model")]
    dots += [Dot(at, "rival", ", ".join(names)) for at, names in rivals.items()]

    places = result.baselines["everybody"].flagged  # all rows, or as many as the capacity allows
    widest = min(nobody.rows, max(3 * places, 10))
    names = {"model": "in the model's order", "biggest": NAMES["biggest"]}
    lines = [
        Line(trace([(0, 0), *result.gain_curves[name]]), style, names[name])
        for name, style in zip(result.gain_curves, SERIES, strict=False)
    ]
    heights = [y for line in lines for x, y in line.points if x <= widest]
    heights += [dot.at[1] for dot in dots]
    top = 1.12 * max(heights) or 1
    # Acting on every row can lose so much that the gains would be too flat to read.
    bottom = min(max(min(heights), -top), *(1.1 * dot.at[1] for dot in dots))
    unit = ", ".join(filter(None, ["gain", goal.costs.currency]))
    return Chart(
        f"The gain against the number of {noun.rows} acted on",
        Axis(f"{noun.rows} acted on", (0, widest), "brief"),
        Axis(unit if goal.costs else f"{noun.positives} caught", (bottom, top), "brief"),
        lines,
        dots,
        [Guide("x", places, f"capacity: {goal.capacity}")] if goal.capacity else [],
    )


def on_roc(counts: Counts) -> tuple[float | None, float | None]:
    return ratio(counts.fp, counts.fp + counts.tn), counts.recall


def on_precision_recall(counts: Counts) -> tuple[float | None, float | None]:
    return counts.recall, counts.precision


def roc(curves: dict[str, list[Counts]], rule: Counts | None = None) -> Chart:
    """Each curve's counts are by rising threshold."""
    lines = [Line([(0, 0), (1, 1)], "guide", "guessing")]
    lines += [
        Line(thinned(trace([(1, 1), *map(on_roc, curve), (0, 0)])), SERIES[n % len(SERIES)], name)
        for n, (name, curve) in enumerate(curves.items())
    ]
    dots = [Dot(at, "rival", "the rule") for at in trace([on_roc(rule)] if rule else [])]
    return Chart("The ROC curve", Axis("false positive rate"), Axis("recall"), lines, dots)


def precision_recall(curves: dict[str, list[Counts]], rule: Counts | None = None) -> Chart:
    every = [counts for curve in curves.values() for counts in curve]
    rate = every[0].positives / every[0].rows
    lines = [Line([(0, rate), (1, rate)], "guide", "guessing")]
    lines += [
        Line(thinned(trace(map(on_precision_recall, curve))), SERIES[n % len(SERIES)], name)
        for n, (name, curve) in enumerate(curves.items())
    ]
    at_rule = trace([on_precision_recall(rule)] if rule else [])
    steady = [c.precision or 0 for c in every if (c.recall or 0) >= STEADY_RECALL]
    top = min(1, 1.5 * max([rate, *steady, *(precision for _, precision in at_rule)]))
    dots = [Dot(at, "rival", "the rule") for at in at_rule]
    return Chart(
        "Precision against recall", Axis("recall"), Axis("precision", (0, top)), lines, dots
    )


def calibration(models: dict[str, list[Band]], positive: str) -> list[Chart]:
    """A chart for each model, all on the same scale."""
    every = [band for bands in models.values() for band in bands]
    top = min(1, 1.1 * max(max(band.predicted or 0, band.actual_high or 0) for band in every))
    is_crowded = sum((band.predicted or 0) < top / 8 for band in every) > len(every) / 2
    kind, scale = ("root", " (square-root scale)") if is_crowded else ("linear", "")
    x = Axis(f"predicted risk{scale}", (0, top), kind=kind)
    y = Axis(f"actually {positive}", (0, top), kind=kind)
    charts = []
    for name, bands in models.items():
        lines = [Line([(0, 0), (top, top)], "guide")]
        lines += [
            Line(trace([(b.predicted, b.actual_low), (b.predicted, b.actual_high)]), "model thin")
            for b in bands
        ]
        dots = [Dot(at, "band") for at in trace((b.predicted, b.actual) for b in bands)]
        charts.append(Chart(f"The calibration of {name}", x, y, lines, dots))
    return charts


def differences(result: BinaryResult) -> list[Bar]:
    """The model that decides, minus each of the others."""
    bars = []
    for first, second, metric, gap in result.differences:
        if second == result.leader:
            ends = [None if end is None else -end for end in (gap.high, gap.low)]
            first, second, gap = second, first, Range(-gap.value, *ends)
        if first != result.leader:
            continue
        judgement = "more than luck" if gap.sign else "could be luck"
        note = (
            ""
            if gap.low is None
            else f"95% interval {gap.low:z.3f} to {gap.high:z.3f}: {judgement}"
        )
        name = f"{TITLES[metric]}: {first} minus {second}"
        bars.append(Bar(name, f"{gap.value:z.3f}", gap.value, gap.low, gap.high, note))
    return bars


def importance(result: BinaryResult) -> list[Bar]:
    """The first few features. The full tables have the others."""
    falls = list(result.importance.items())[:FEATURES_DRAWN]
    return [Bar(name, f"{fall:.3f}", fall, style="model") for name, fall in falls if fall >= 0.0005]
