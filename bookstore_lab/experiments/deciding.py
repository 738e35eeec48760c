"""Adding the decision to a result: what was chosen, what it saves, and the verdict."""

from dataclasses import replace
from functools import partial

import numpy as np

from bookstore_lab import progress
from bookstore_lab.decisions.backtest import Backtest
from bookstore_lab.decisions.baselines import size_of, within_capacity
from bookstore_lab.decisions.capacity import Queue, tie_warnings
from bookstore_lab.decisions.choosing import Chooser, Method
from bookstore_lab.decisions.policy import Policy
from bookstore_lab.decisions.routing import Routing, judge_routing
from bookstore_lab.decisions.rule_search import find_rule
from bookstore_lab.decisions.verdict import reach_verdict
from bookstore_lab.decisions.what_if import scenarios
from bookstore_lab.metrics.bootstrap import Resampler
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.thresholds import is_extreme, worth_showing
from bookstore_lab.results.binary import BinaryResult, Choice, Decision, GainPoint, Point

CURVE_POINTS = 120


def add_decision(result: BinaryResult, backtest: Backtest, final: Chooser) -> BinaryResult:
    """`final` chooses the model and the threshold to use from now on."""
    progress.report("Judging the decision")
    goal, test = backtest.goal, backtest.test
    policy = backtest.policies[0] if final is backtest.rounds[0].chooser else final.policy()
    if final.sweeps[policy.model].has_both_classes and not result.setup.labels_only:
        result = replace(result, choice=_choice(final, policy, backtest.draws))
    if not goal.asks_for_decision:
        return result

    threshold = policy.threshold_that_gives(backtest.flagged, test.scores[policy.model])
    used = sorted({one.threshold for one in backtest.policies if one.threshold is not None})
    decision = Decision(
        policy.model,
        None if result.setup.labels_only else threshold,
        backtest.counts(backtest.flagged),
        backtest.resampler.customers,
        (used[0], used[-1]) if len(used) > 1 else None,
    )
    savings, found = backtest.savings(), None
    if "found_rule" in savings:
        is_known = len(backtest.rounds) == 1
        found = (
            backtest.found_rules[0]
            if is_known
            else find_rule(final.rows, backtest.searchable, goal)
        )
    unused = backtest.queue.unused_by_ties() if goal.capacity else 0
    can_change_costs = final.follows_costs and result.flat_costs is not None
    return replace(
        result,
        decision=decision,
        savings=savings,
        verdict=reach_verdict(backtest, savings) if savings else None,
        found_rule=str(found) if found else None,
        routing=_routing(backtest, policy),
        gain_curves=_gain_curves(backtest),
        what_if=partial(scenarios, backtest, final) if can_change_costs else None,
        warnings=(*result.warnings, *tie_warnings(unused, goal.capacity)),
    )


def _choice(chooser: Chooser, policy: Policy, draws: int) -> Choice:
    rows, goal, costs = chooser.rows, chooser.goal, chooser.costs
    sweep, scores = chooser.sweeps[policy.model], rows.scores[policy.model]
    threshold = policy.threshold
    if goal.capacity:
        wishes = policy.wishes(scores, rows.columns)
        served = Queue(wishes.wanted, wishes.priority, goal.capacity, rows.times).served()
        threshold = policy.threshold_that_gives(served, scores)
    shown = np.union1d(
        worth_showing(sweep, goal.step),
        [*chooser.ends[policy.model], *([] if threshold is None else [threshold])],
    )

    points = [Point(at, sweep.counts_at(at)) for at in shown.tolist()]
    near_best = None
    if costs and costs.is_flat:
        points = [Point(at, replace(c, cost=costs.of_mistakes(c.fp, c.fn))) for at, c in points]
        if chooser.follows_costs and draws and not goal.capacity:
            errors = Resampler(rows.groups, draws).errors_at(rows.labels, scores, shown)
            near_best = _near_best(shown, costs.of_mistakes(*errors), threshold)
    rule = None
    if rows.rule is not None:
        flags = within_capacity(rows.rule, size_of(costs), goal.capacity, rows)
        rule = Counts.of(rows.labels, flags, costs.total(rows.labels, flags) if costs else None)
    calibrated = chooser.follows_costs and chooser.method is not Method.SWEEP
    reason = chooser.reason_for(policy.model)
    return Choice(policy.model, reason, threshold, calibrated, tuple(points), near_best, rule)


def _near_best(
    shown: np.ndarray, drawn_costs: np.ndarray, chosen: float | None
) -> tuple[float, float]:
    """The outermost thresholds that are not clearly more costly than the chosen one."""
    extra = drawn_costs - drawn_costs[shown.tolist().index(chosen)]
    alike = shown[np.quantile(extra, 0.025, axis=1) <= 0]
    return float(alike[0]), float(alike[-1])


def _routing(backtest: Backtest, policy: Policy) -> Routing | None:
    if not (promise := backtest.goal.min_precision):
        return None
    labels, scores = backtest.test.labels, backtest.test.scores[policy.model]
    threshold = None if is_extreme(policy.threshold or 0) else policy.threshold
    # With cross-fitting, each fold's flags came from a threshold that was chosen without it.
    return judge_routing(labels, scores, threshold, promise, backtest.resampler, backtest.flagged)


def _gain_curves(backtest: Backtest) -> dict[str, tuple[GainPoint, ...]]:
    """What the first so many rows gain, in each day or week if the capacity has a period."""
    test, costs, capacity = backtest.test, backtest.costs, backtest.goal.capacity
    sizes = size_of(costs)
    if sizes is None and not capacity:
        return {}
    gain = costs.gain(test.labels) if costs else test.labels.astype(float)
    curves = {}
    for name, priority in {"model": backtest.wishes[1], "biggest": sizes}.items():
        if priority is not None:
            queue = Queue(np.ones(len(test), bool), priority, capacity, test.times, test.positions)
            place = (queue.ranks() if capacity and capacity.period else queue.last).astype(int)
            rows, gains = np.bincount(place).cumsum(), np.bincount(place, gain).cumsum()
            kept = np.unique((np.linspace(0, 1, CURVE_POINTS) ** 2 * (len(rows) - 1)).astype(int))
            points = map(GainPoint, rows[kept].tolist(), gains[kept].tolist())
            curves[name] = tuple(dict.fromkeys(points))
    return curves
