"""The 95% interval of a total over the rows, such as a saving."""

from typing import NamedTuple

import numpy as np

from bookstore_lab.metrics.bootstrap import Range, Resampler
from bookstore_lab.metrics.calibration import Z_95

# Periods differ clearly when their variance is this many times what the customers explain.
# It is the 95% point of chi-squared with 9 degrees of freedom, divided by 9.
PERIODS, CLEARLY_MORE = 10, 1.88


class Intervals(NamedTuple):
    values: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


class Totals:
    """Sums rows into a small table, with a column for each bundle of customers and each period.

    Tables can be added and scaled, so the interval for other costs needs no new pass over the rows.
    """

    def __init__(self, resampler: Resampler, periods: np.ndarray | None = None) -> None:
        """`periods` numbers the rows from 0 to 9 by time, if they are a sample of the future."""
        self.resampler = resampler
        self._periods = periods
        self._weights = resampler.weights.astype(float)

    def table(
        self, values: np.ndarray, kind: np.ndarray | None = None, kinds: int = 1
    ) -> np.ndarray:
        """The sum of `values` in each column, with one line for each `kind` of row."""
        columns = [(self.resampler.bundle, self.resampler.bundles)]
        columns += [] if self._periods is None else [(self._periods, PERIODS)]
        line = 0 if kind is None else kind.astype(np.int64)
        sums = [np.bincount(line * n + column, values, kinds * n) for column, n in columns]
        return np.hstack([one.reshape(kinds, -1) for one in sums])

    def range_of(self, values: np.ndarray) -> Range:
        if not self._weights.size:
            return Range(float(values.sum()))
        _, (low,), (high,) = self.intervals(self.table(values))
        return Range(float(values.sum()), float(low), float(high))

    def intervals(self, table: np.ndarray) -> Intervals:
        by_bundle, by_period = np.split(table, [self.resampler.bundles], axis=1)
        totals = by_bundle.sum(axis=1)
        low, high = np.quantile(by_bundle @ self._weights, [0.025, 0.975], axis=1)
        # When a few customers carry the total, the sample says little about its spread. As with
        # Student's t, the interval is widened to allow for that.
        # The side with the long tail is the less well known, so it is widened more.
        count, leans_up = effective_count(by_bundle), high - totals > totals - low
        more, less = student_t(np.maximum(2, count)) / Z_95, student_t(2 * count) / Z_95
        low = totals + (low - totals) * np.where(leans_up, less, more)
        high = totals + (high - totals) * np.where(leans_up, more, less)
        if self._periods is not None:
            reach = self._reach_between_periods(by_period, by_bundle)
            low, high = np.minimum(low, totals - reach), np.maximum(high, totals + reach)
        return Intervals(totals, low, high)

    def _reach_between_periods(self, by_period: np.ndarray, by_bundle: np.ndarray) -> np.ndarray:
        """Rows of one week can be alike too. If they clearly are, the periods set the interval."""
        assert self._periods is not None
        shares = np.bincount(self._periods, minlength=PERIODS) / len(self._periods)
        if (count := np.count_nonzero(shares)) < 5:
            return np.zeros(len(by_period))
        gaps = by_period - by_period.sum(axis=1, keepdims=True) * shares
        variance = np.square(gaps).sum(axis=1) * count / (count - 1)
        differ = variance > CLEARLY_MORE * by_bundle.var(axis=1) * by_bundle.shape[1]
        return differ * np.sqrt(variance) * student_t(np.array(count - 1))


def effective_count(table: np.ndarray) -> np.ndarray:
    """For each line, about how many of its entries make up its variance."""
    gaps = table - table.mean(axis=1, keepdims=True)
    squares = np.square(gaps / np.maximum(np.abs(gaps).max(axis=1, keepdims=True), 1e-300))
    return np.maximum(1, squares.sum(axis=1) ** 2 / np.maximum(np.square(squares).sum(axis=1), 1))


def student_t(degrees: np.ndarray) -> np.ndarray:
    """The 97.5% point of Student's t, by Fisher's series. It is within 2% from 2 degrees up."""
    return Z_95 + 2.3723 / degrees + 2.8225 / degrees**2 + 2.5558 / degrees**3 + 1.5895 / degrees**4
