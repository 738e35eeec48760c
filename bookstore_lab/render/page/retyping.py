"""All that the page needs to give the verdict for costs that the reader types.

The page chooses nothing and resamples nothing. It looks up what Python found for that cost ratio.
"""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from bookstore_lab.decisions.baselines import TITLES
from bookstore_lab.decisions.what_if import COMPARED, Scenario
from bookstore_lab.metrics.bootstrap import TOO_FEW_CUSTOMERS
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.render import verdict
from bookstore_lab.render.page.drawing import rounded
from bookstore_lab.results import BinaryResult
from bookstore_lab.spelling import threshold


class Field(NamedTuple):
    name: str
    title: str
    unit: str
    text: str


@dataclass(frozen=True)
class Rival:
    title: str
    counts: Counts
    headlines: dict[str, str]  # for each way that the comparison can end; {size} is left to fill


@dataclass(frozen=True)
class Retyping:
    fields: list[Field]
    assumed: str  # a sentence with a {gap} for each field
    rivals: list[Rival]  # Of equally cheap ones, the first is the one to beat.
    models: list[str]
    scenarios: list[list[object]]
    enough_customers: bool


def retyping(result: BinaryResult) -> Retyping | None:
    if not (result.what_if and result.decision and result.flat_costs):
        return None
    if result.flat_costs.miss <= 0:  # Acting can never pay, so there is no ratio to start from.
        return None
    fields = _fields(result)
    sentence = verdict.value_assumed if len(fields) == 3 else verdict.mistakes_assumed
    models, names = list(result.models), [name for name in COMPARED if name in result.baselines]
    return Retyping(
        fields,
        sentence(*(f"{{{field.name}}}" for field in fields)),
        [Rival(TITLES[name], result.baselines[name], _headlines(name)) for name in names],
        models,
        _packed(result.what_if(), models, names),
        result.decision.customers >= TOO_FEW_CUSTOMERS,
    )


def _fields(result: BinaryResult) -> list[Field]:
    """The costs in the terms in which they were given."""
    assert result.flat_costs
    costs, flat = result.setup.goal.costs, result.flat_costs
    unit = costs.currency or ""
    if costs.as_value and not costs.columns:
        return [
            Field("value", "Value", unit, f"{costs.value:.15g}"),
            Field("action", "Action", unit, f"{costs.action_cost:.15g}"),
            Field("success", "Success", "%", f"{100 * (costs.success_rate or 1):.15g}"),
        ]
    return [
        Field("falseAlarm", "False alarm", unit, f"{flat.false_alarm:.15g}"),
        Field("miss", "Miss", unit, f"{flat.miss:.15g}"),
    ]


def _headlines(rival: str) -> dict[str, str]:
    return {
        f"{sign} {certainty}": verdict.claim(rival, sign, "{size}", is_sure)
        for sign in (-1, 0, 1)
        for certainty, is_sure in {"sure": True, "unsure": False, "unknown": None}.items()
    }


def _packed(scenarios: list[Scenario], models: list[str], rivals: list[str]) -> list[list[object]]:
    """Lists take much less room than records. `scripts/what_if.js` names their parts again."""
    packed: list[list[object]] = []
    ends = [
        [[rounded(end) for end in one.intervals[name]] for name in rivals if one.intervals]
        for one in scenarios
    ]
    for one, own, following in zip_longest(scenarios, ends, ends[1:]):
        # An interval often ends just where the next one starts, and that is written only once.
        if following:
            own = [a[:2] if a[2:] == b[:2] else a for a, b in zip(own, following, strict=True)]
        packed.append(
            [one.ratio, models.index(one.model), threshold(one.threshold), one.tp, one.fp, own]
        )
    return packed
