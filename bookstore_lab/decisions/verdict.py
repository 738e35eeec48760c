"""The answer: does the model beat the best alternative, by how much, and how sure is that?"""

import math
from dataclasses import dataclass

import numpy as np

from bookstore_lab.decisions.backtest import Backtest
from bookstore_lab.metrics.bootstrap import TOO_FEW_CUSTOMERS, Range
from bookstore_lab.metrics.calibration import Z_95
from bookstore_lab.metrics.totals import effective_count

Z_POWER = 0.8416  # With this many more standard errors, a test succeeds four times in five.
FEW_ROWS = 12  # A saving "rests on a few rows" when about this many make up its variance.


@dataclass(frozen=True)
class Verdict:
    rival: str  # the cheapest baseline that needs no search, so that a poor rule flatters nothing
    saving: Range  # over the rival
    is_sure: bool  # whether the saving, or the loss, is more than luck
    per_1000_rows: float
    rows_needed: int | None  # test rows that would settle it, where it could be luck
    rest_on_few_rows: tuple[str, ...]  # the savings that a few large amounts decide
    break_even_success_rate: float | None
    found_rule_share: float | None  # of the model's gain over flagging nobody or everybody
    recommended: str  # "model", or the name of a baseline


def reach_verdict(backtest: Backtest, savings: dict[str, Range]) -> Verdict:
    def is_sure(name: str) -> bool:
        return bool(savings[name].sign) and backtest.resampler.customers >= TOO_FEW_CUSTOMERS

    def cheapest(*names: str) -> str:
        return min((name for name in names if name in savings), key=lambda n: savings[n].value)

    # Taking the biggest first may turn out to take none, and is then better called by that name.
    biggest = ["biggest"] if np.any(backtest.baselines.get("biggest", False)) else []
    rival = cheapest("rule", *biggest, "nobody", "everybody")
    saving, rows = savings[rival], len(backtest.test)
    gain = savings[cheapest("nobody", "everybody")].value
    found = savings.get("found_rule")

    # Something simpler is recommended unless the model is shown to do better.
    simpler = [rival, "found_rule"] if found and found.value <= saving.value else [rival]
    undefeated = [name for name in simpler if not (is_sure(name) and savings[name].value > 0)]
    return Verdict(
        rival=rival,
        saving=saving,
        is_sure=is_sure(rival),
        per_1000_rows=1000 * saving.value / rows,
        rows_needed=None if is_sure(rival) else rows_needed(saving, rows),
        rest_on_few_rows=tuple(name for name in savings if _rests_on_few_rows(backtest, name)),
        break_even_success_rate=_break_even(backtest),
        found_rule_share=1 - found.value / gain if found and gain > 0 else None,
        recommended=cheapest(*undefeated) if undefeated else "model",
    )


def _rests_on_few_rows(backtest: Backtest, baseline: str) -> bool:
    if backtest.costs is None or backtest.costs.is_flat:
        return False
    # The large amounts of rows that happened to be negative count too: next time they may not be.
    stakes = (backtest.flagged != backtest.baselines[baseline]) * backtest.costs.gain(1)
    amounts = np.vstack([backtest.saved_by_row(baseline), stakes])
    return bool(amounts.any() and effective_count(amounts).min() < FEW_ROWS)


def rows_needed(saving: Range, rows: int) -> int | None:
    """If the saving for each row is as measured, this many rows show it four times in five."""
    if saving.low is None or saving.high is None or saving.sign or not saving.value:
        return None
    standard_error = (saving.high - saving.low) / (2 * Z_95)
    needed = rows * ((Z_95 + Z_POWER) * standard_error / saving.value) ** 2
    return int(float(f"{needed:.2g}")) if math.isfinite(needed) else None


def _break_even(backtest: Backtest) -> float | None:
    """How often acting on a flagged positive must save it, for the actions to pay off."""
    costs, flagged = backtest.costs, backtest.flagged
    assert costs
    spent = np.sum(flagged * costs.false_alarm)
    value = (costs.miss + costs.false_alarm) / (backtest.goal.costs.success_rate or 1)
    at_stake = np.sum((flagged & backtest.test.labels) * value)
    return float(spent / at_stake) if at_stake > 0 else None
