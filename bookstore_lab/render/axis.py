"""The stretch of thresholds worth drawing, for the figure and the page alike."""

from typing import NamedTuple

from bookstore_lab.metrics.thresholds import is_extreme
from bookstore_lab.results import BinaryResult, Point

JUST_PAST_HALF = 0.52


class ThresholdAxis(NamedTuple):
    points: list[Point]
    logarithmic: bool  # for scores crowded near zero

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.points[0].threshold, self.points[-1].threshold
        return (low, high) if low < high else (low - 0.5, high + 0.5)


def threshold_axis(result: BinaryResult) -> ThresholdAxis:
    assert result.choice
    points = [p for p in result.choice.sweep if not is_extreme(p.threshold)]
    # Past the first threshold that flags nobody, nothing more happens.
    count = sum(point.counts.flagged > 0 for point in points) + 1
    if result.setup.post_models:  # The lab's first lesson is what happens at 0.5.
        count = max(count, sum(point.threshold <= JUST_PAST_HALF for point in points))
    points = points[:count]
    middle = max(at for at, counts in points if (counts.recall or 0) >= 0.5)
    last = max(at for at, counts in points if counts.flagged)
    crowded = points[0].threshold == 0 and 0 < middle < last / 15
    if crowded:
        points = [point for point in points if point.threshold >= middle / 100]
    return ThresholdAxis(points, crowded)
