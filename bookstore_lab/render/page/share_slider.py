"""The slider from the share of rows that the model answers to the precision of those answers."""

from dataclasses import dataclass

from bookstore_lab.decisions.routing import Routing
from bookstore_lab.render.page.drawing import Axis, Chart, Dot, Guide, Line, trace
from bookstore_lab.render.routing import promise
from bookstore_lab.spelling import threshold

STEADY_SHARE = 0.02  # Below this, precision rests on a handful of rows and jumps about.


@dataclass(frozen=True)
class ShareSlider:
    stops: list[tuple[str, float, float]]  # threshold, share and precision, for 0% to 100%
    start: int
    chart: Chart


def share_slider(routing: Routing) -> ShareSlider:
    curve = routing.curve
    nearest = [min(curve, key=lambda point: abs(point.share - n / 100)) for n in range(101)]
    # The slider only explores, so only the chosen threshold is spelled in full.
    stops = [(f"about {at:.4g}", share, precision) for at, share, precision in nearest]
    start, dots = 100, []
    for at, share, precision in curve:
        if at == routing.threshold:
            start, dots = round(100 * share), [Dot((share, precision), "ring", "chosen")]
            stops[start] = threshold(at), share, precision

    lowest = min(routing.min_precision, *(p.precision for p in curve if p.share >= STEADY_SHARE))
    chart = Chart(
        "The precision against the share that is answered",
        Axis("share answered"),
        Axis("precision", (max(0, lowest - 0.1 * (1 - lowest)), 1)),
        [Line(trace((point.share, point.precision) for point in curve), "model")],
        dots,
        [Guide("y", routing.min_precision, f"promised: {promise(routing)}", "rival")],
    )
    return ShareSlider(stops, start, chart)
