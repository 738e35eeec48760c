"""Finding the best rule of up to three conditions, without the rows that will judge it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from bookstore_lab.data.rows import Rows
from bookstore_lab.data.rules import Condition, Rule
from bookstore_lab.decisions.baselines import size_of, within_capacity
from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.options import Goal

MOST_CONDITIONS = 3
BEAM = 6  # how many of the best rules so far are extended by one more condition
MOST_ROWS, MOST_CELLS = 40_000, 30_000_000  # rows, and rows times conditions
MOST_LEVELS = 20
CUTS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)
WORTH_A_CONDITION = 1.01  # A longer rule must gain this many times as much.


class _Candidate(NamedTuple):
    rule: Rule
    earlier: np.ndarray  # the rows that its other clauses flag
    latest: np.ndarray  # the rows that its last clause flags


def find_rule(rows: Rows, kinds: dict[str, str], goal: Goal) -> Rule | None:
    """A beam search: each step joins one more condition to a good rule, with "and" or "or"."""
    rows = rows.at_most(MOST_ROWS)
    conditions = [
        c for name, kind in kinds.items() for c in _conditions(name, kind, rows.columns[name])
    ]
    rows = rows.at_most(max(2_000, MOST_CELLS // max(1, len(conditions))))
    costs = RowCosts.of(goal.costs, rows.columns)
    if costs is None or not conditions:
        return None
    gain = costs.gain(rows.labels)
    holds = np.array([condition.holds(rows.columns) for condition in conditions])
    matrix = holds.astype(np.float32)
    room = within_capacity(np.ones(len(rows), bool), None, goal.capacity, rows).sum()

    def true_gain(candidate: _Candidate) -> float:
        flags = candidate.earlier | candidate.latest
        return float(gain @ within_capacity(flags, size_of(costs), goal.capacity, rows))

    nobody = np.zeros(len(rows), bool)
    beam, best, best_gain = [_Candidate(Rule(), nobody, nobody)], None, -np.inf
    for _ in range(MOST_CONDITIONS):
        # Each start is a rule with an open clause, which the next condition narrows.
        starts = [
            _Candidate(Rule((*c.rule.clauses, ())), c.earlier | c.latest, ~nobody) for c in beam
        ]
        starts += [candidate for candidate in beam if candidate.rule]
        scores = _rough_gains(starts, matrix, gain, room)
        found: dict[bytes, _Candidate] = {}
        for cell in np.argsort(-scores, axis=None, kind="stable")[: 6 * BEAM].tolist():
            start, number = starts[cell // len(conditions)], cell % len(conditions)
            *closed, clause = start.rule.clauses
            rule = Rule((*closed, (*clause, conditions[number])))
            candidate = _Candidate(rule, start.earlier, start.latest & holds[number])
            if _reads_back(rule):
                found.setdefault((candidate.earlier | candidate.latest).tobytes(), candidate)
        if not found:
            break
        beam = sorted(list(found.values())[: 2 * BEAM], key=true_gain, reverse=True)[:BEAM]
        gained = true_gain(beam[0])
        if best is None or gained > max(best_gain * WORTH_A_CONDITION, best_gain):
            best, best_gain = beam[0].rule, gained
    return best


def _rough_gains(
    starts: list[_Candidate], matrix: np.ndarray, gain: np.ndarray, room: float
) -> np.ndarray:
    """The gain of each start with each condition, in one matrix product, scaled to the capacity."""
    unit = gain / (np.abs(gain).max() or 1)
    open_rows = np.array([start.latest & ~start.earlier for start in starts], np.float32)
    earlier = np.array([start.earlier for start in starts])
    gained = (open_rows * unit.astype(np.float32)) @ matrix.T + (earlier @ unit)[:, None]
    flagged = open_rows @ matrix.T + earlier.sum(axis=1, keepdims=True)
    scaled = gained * np.minimum(1, room / np.maximum(flagged, 1))
    return np.where(flagged > 0, scaled, -np.inf)


def _conditions(name: str, kind: str, values: pd.Series) -> list[Condition]:
    if values.dtype == "category":
        counts = values.value_counts()
        levels = counts[counts >= 10].index[:MOST_LEVELS]
        found = [Condition(name, sign, level) for level in levels for sign in ("=", "!=")]
    elif values.dropna().isin([0, 1]).all():
        found = [Condition(name, "=", "true", 1.0), Condition(name, "=", "false", 0.0)]
    else:
        quantiles = np.nanquantile(values, CUTS, method="lower")
        digits = 2 if np.abs(quantiles).max() <= 10 * np.ptp(quantiles) else 5
        numbers = [float(f"{cut:.{digits}g}") + 0.0 for cut in quantiles]
        cuts = {f"{cut:.12g}": cut for cut in numbers}
        if kind == "time":
            cuts = {str(np.datetime64(int(day), "D")): float(int(day)) for day in quantiles}
        found = [Condition(name, s, text, cut) for text, cut in cuts.items() for s in (">", "<=")]
    return [condition for condition in found if _reads_back(Rule(((condition,),)))]


def _reads_back(rule: Rule) -> bool:
    """Whether it can be pasted. A name that holds ">" or " and " may be read another way."""
    written = [(c.column, c.value) for c in rule.conditions]
    return [(c.column, c.value) for c in Rule.parse([str(rule)]).conditions] == written
