"""Running the lab on many seeds, on every core."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from joblib import Parallel, delayed, parallel_config

from bookstore_lab import progress
from bookstore_lab.experiments.cancel import run_cancel
from bookstore_lab.experiments.topics import run_topics
from bookstore_lab.options.presets import LAB_ORDERS, LAB_REVIEWS
from bookstore_lab.results import BinaryResult, ClassesResult

Found = TypeVar("Found")

FIRST_FRESH_SEED = 1_000_000  # far beyond any seed that the search for the default has tried


def fresh_seeds(count: int) -> range:
    return range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + count)


def lab_orders(seed: int) -> BinaryResult:
    return run_cancel(None, replace(LAB_ORDERS, seed=seed, draws=0))


def lab_reviews(seed: int) -> ClassesResult:
    return run_topics(None, replace(LAB_REVIEWS, seed=seed, draws=0))


def over_seeds(
    work: Callable[[int], Found], seeds: Sequence[int], doing: str, jobs: int | None = None
) -> list[Found]:
    found: list[Found] = []
    progress.report(doing, 0, len(seeds))
    with parallel_config("loky", n_jobs=jobs or -1, inner_max_num_threads=1):
        for one in Parallel(return_as="generator")(delayed(work)(seed) for seed in seeds):
            found.append(one)
            progress.report(doing, len(found), len(seeds))
    return found
