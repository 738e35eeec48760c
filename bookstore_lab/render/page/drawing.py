"""What a chart shows, as plain records. `scripts/chart.js` and `scripts/bars.js` draw them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

Place = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    title: str
    limits: tuple[float, float] = (0, 1)
    format: str = "percent"  # or "brief", as in 12K, or "plain"
    kind: str = "linear"  # or "log", or "root"


@dataclass(frozen=True)
class Line:
    points: list[Place]
    style: str
    name: str = ""  # for the legend


@dataclass(frozen=True)
class Dot:
    at: Place
    style: str
    label: str = ""


@dataclass(frozen=True)
class Guide:
    """A line right across the chart, at a value on one axis."""

    axis: str  # "x" or "y"
    at: float
    label: str
    style: str = "guide"


@dataclass(frozen=True)
class Chart:
    description: str
    x: Axis
    y: Axis
    lines: list[Line]
    dots: list[Dot] = field(default_factory=list)
    guides: list[Guide] = field(default_factory=list)


@dataclass(frozen=True)
class Bar:
    """A named figure. With `low` and `high`, it is drawn as a dot on its interval."""

    name: str
    figure: str
    value: float
    low: float | None = None
    high: float | None = None
    note: str = ""
    style: str = ""
    interval: str = ""  # in words, beside the figure


def rounded(value: float) -> float:
    """Five digits are more than a screen can show, and they keep the page small."""
    return float(f"{value:.5g}")


def trace(points: Iterable[tuple[float | None, float | None]]) -> list[Place]:
    """The points of a line, without those that are undefined or repeated."""
    places = ((rounded(x), rounded(y)) for x, y in points if x is not None and y is not None)
    return list(dict.fromkeys(places))


def thinned(points: list[Place]) -> list[Place]:
    """A curve of shares, without the points that are too near the last one to be seen."""
    kept = points[:1]
    for x, y in points[1:-1]:
        if abs(x - kept[-1][0]) > 0.008 or abs(y - kept[-1][1]) > 0.03 * y + 1e-4:
            kept.append((x, y))
    return kept + points[1:][-1:]
