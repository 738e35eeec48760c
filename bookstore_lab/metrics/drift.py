"""Has a rate moved by more than sampling noise?"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bookstore_lab.metrics.bootstrap import standard_error

FALSE_WARNING_RATE = 0.01  # over all the periods of one report


@dataclass(frozen=True)
class Rate:
    share: float
    effective_rows: float  # fewer than the rows where a customer's rows are alike

    @classmethod
    def of(cls, happened: np.ndarray, customers: np.ndarray) -> "Rate":
        share, error = float(happened.mean()), standard_error(happened, customers)
        if error < 1e-12:  # no spread to measure: trust only the number of customers
            return cls(share, len(np.unique(customers)))
        return cls(share, min(len(happened), share * (1 - share) / error**2))

    def no_surer_than(self, rows: int, worth_of_a_row: float) -> "Rate":
        """A small sample can understate how alike its rows are, so a pooled figure caps it."""
        return Rate(self.share, min(self.effective_rows, rows * worth_of_a_row))

    def differs_from(self, other: "Rate", comparisons: int = 1) -> bool:
        """A likelihood-ratio test, which stays fair for a month with few rows."""
        both = (self, other)
        pooled = sum(r.share * r.effective_rows for r in both) / sum(r.effective_rows for r in both)
        evidence = sum(
            2 * rate.effective_rows * seen * math.log(seen / expected)
            for rate in both
            for seen, expected in [(rate.share, pooled), (1 - rate.share, 1 - pooled)]
            if seen > 0
        )
        return evidence > NormalDist().inv_cdf(FALSE_WARNING_RATE / comparisons / 2) ** 2


def monthly_rates(
    happened: np.ndarray, customers: np.ndarray, months: list[np.ndarray]
) -> list[Rate]:
    """The rate among each month's rows, allowing for how alike rows are over all the months."""
    rates = [Rate.of(happened[rows], customers[rows]) for rows in months]
    spreads = [
        len(rows) * rate.share * (1 - rate.share) for rows, rate in zip(months, rates, strict=True)
    ]
    inflation = [len(rows) / rate.effective_rows for rows, rate in zip(months, rates, strict=True)]
    pooled = float(np.average(inflation, weights=spreads)) if sum(spreads) else 1.0
    return [
        rate.no_surer_than(len(rows), 1 / pooled) for rows, rate in zip(months, rates, strict=True)
    ]
