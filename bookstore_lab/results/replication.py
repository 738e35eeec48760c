"""The result of `replicate`."""

from dataclasses import dataclass
from typing import NamedTuple

from bookstore_lab.results.base import Result


class Spread(NamedTuple):
    """One headline figure over many seeds."""

    name: str
    post: float
    default: float
    low: float
    median: float
    high: float
    post_percentile: float
    format: str  # of its numbers


class Claim(NamedTuple):
    claim: str
    share: float


@dataclass(frozen=True, repr=False)
class Replication(Result):
    seeds: int
    figures: tuple[Spread, ...]
    claims: tuple[Claim, ...]
    warnings: tuple[str, ...] = ()

    def seeds_where(self, claim: str) -> int:
        return round(dict(self.claims)[claim] * self.seeds)
