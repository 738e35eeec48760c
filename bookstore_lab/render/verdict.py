"""The verdict in sentences. `decisions/verdict.py` has settled all that they say."""

import shlex

from bookstore_lab.decisions.baselines import TITLES
from bookstore_lab.metrics.bootstrap import TOO_FEW_CUSTOMERS
from bookstore_lab.render.routing import promise
from bookstore_lab.render.wording import amount, judged_rows, nouns
from bookstore_lab.results import BinaryResult, Section
from bookstore_lab.spelling import in_words, money


def section(result: BinaryResult) -> Section:
    return Section("verdict", "Verdict", "\n".join([headline(result), *paragraphs(result)]))


def paragraphs(result: BinaryResult) -> list[str]:
    """All that follows the headline."""
    found = [evidence(result), advice(result), assumptions(result)]
    return [paragraph for paragraph in found if paragraph]


def headline(result: BinaryResult) -> str:
    """The answer, in a line."""
    if (routing := result.routing) and routing.threshold is None:
        promised = promise(routing)
        return f"No threshold can promise a precision of {promised}, so the model flags nothing."
    if not (verdict := result.verdict):
        return _headline_without_money(result)
    saving = verdict.saving
    is_sure = None if saving.low is None else verdict.is_sure
    return claim(verdict.rival, saving.value, amount(result, abs(saving.value)), is_sure)


def claim(rival: str, sign: float, size: str, is_sure: bool | None) -> str:
    """The headline for a saving of this sign and size. With no interval, `is_sure` is None."""
    if sign == 0:
        return f"The model costs the same as {TITLES[rival]}."
    luck = {None: "", True: ", and that is more than luck", False: ", but that could be luck"}
    outcome = "beats" if sign > 0 else "loses to"
    return f"The model {outcome} {TITLES[rival]} by {size}{luck[is_sure]}."


def _headline_without_money(result: BinaryResult) -> str:
    model = result.models[result.leader]
    if result.decision is None and model.roc_auc is not None:
        return f"The ROC-AUC of {result.leader} is {model.roc_auc:.3f}, where guessing gets 0.5."
    counts = result.decision.counts if result.decision else model.at_half
    return (
        f"The model catches {counts.tp:,} of {counts.positives:,} {nouns(result).positives}, "
        f"with {counts.fp:,} false alarms."
    )


def evidence(result: BinaryResult) -> str:
    """The figures behind the headline, and the savings over the other alternatives."""
    if not (verdict := result.verdict):
        return _how_to_get_money(result)
    trivial = _trivial(result)
    others = [n for n in ("rule", "biggest", trivial) if n in result.savings and n != verdict.rival]
    sentences = [against_rival(result), *(f"The {_saving(result, name)}" for name in others)]
    return " ".join(filter(None, [*sentences, few_rows(result)]))


def against_rival(result: BinaryResult) -> str:
    verdict = result.verdict
    assert verdict
    noun, rival = nouns(result), verdict.rival
    sentences = [f"On the {judged_rows(result)}, the {_saving(result, rival)}"]
    if not result.setup.preset:
        sentences.append(
            f"That is {amount(result, verdict.per_1000_rows)} for each 1,000 {noun.rows}."
        )
    if verdict.rows_needed and not result.setup.preset:
        sentences.append(
            f"If the difference is as large as it looks, about {verdict.rows_needed:,} test "
            f"{noun.rows} would settle it."
        )
    return " ".join(sentences + _reversal(result))


def few_rows(result: BinaryResult) -> str:
    if not (result.verdict and result.verdict.rest_on_few_rows):
        return ""
    few = in_words([TITLES[name] for name in result.verdict.rest_on_few_rows])
    return (
        f"A few {nouns(result).rows} with large amounts decide the saving over {few}, so the true "
        "range may be wider."
    )


def _how_to_get_money(result: BinaryResult) -> str:
    if result.decision:
        return "Give --false-alarm-cost and --miss-cost to see what that is worth."
    if result.setup.goal.asks_for_decision:
        return "There are too few rows of each class to choose a threshold and judge it."
    others = "" if result.setup.labels_only else ", a --capacity or a --threshold"
    return f"For a decision, give --false-alarm-cost and --miss-cost{others}."


def _saving(result: BinaryResult, name: str) -> str:
    saving = result.savings[name]
    sentence = f"saving over {TITLES[name]} is {amount(result, saving.value)}"
    if saving.low is None or saving.high is None:
        return f"{sentence}, with no interval drawn."
    judgement = "which includes zero"
    if saving.sign and result.decision and result.decision.customers < TOO_FEW_CUSTOMERS:
        judgement = "from too few customers to be sure"
    elif saving.sign:
        judgement = f"clearly {'above' if saving.sign > 0 else 'below'} zero"
    return f"{sentence} (95% interval {money(saving.low)} to {money(saving.high)}, {judgement})."


def _reversal(result: BinaryResult) -> list[str]:
    """A reader of the lab's sweep would wonder why the winner there is the loser here."""
    choice = result.choice
    if not (result.setup.preset and choice and choice.rule and choice.threshold is not None):
        return []
    lead = (choice.rule.cost or 0) - (choice.counts.cost or 0)
    if lead * result.savings["rule"].value >= 0:
        return []
    winner = "model" if lead > 0 else "rule"
    return [f"On validation, the {winner} was {amount(result, abs(lead))} cheaper."]


def advice(result: BinaryResult) -> str:
    """What the found rule achieves, and what to use."""
    sentences = [found_rule_share(result), recommendation(result)]
    if result.found_rule and not result.setup.preset:
        option = f"--rule {shlex.quote(result.found_rule)}"
        sentences.insert(0, f"The best short rule that we found is {option}.")
    return " ".join(filter(None, sentences))


def found_rule_share(result: BinaryResult) -> str:
    if not (result.verdict and result.found_rule):
        return ""
    saving, share = f"The model's {_saving(result, 'found_rule')}", result.verdict.found_rule_share
    if share is None:
        return saving
    gets = "more than all" if share > 1.005 else f"{share:.0%}" if share > 0 else "none"
    return f"It gets {gets} of what the model gains over {TITLES[_trivial(result)]}. {saving}"


def _trivial(result: BinaryResult) -> str:
    return min(("nobody", "everybody"), key=lambda name: result.savings[name].value)


def recommendation(result: BinaryResult) -> str:
    if not (verdict := result.verdict) or result.setup.preset or verdict.saving.low is None:
        return ""
    if verdict.recommended == "model":
        return "We recommend the model: it clearly beats the best alternative that we tried."
    return (
        f"We recommend {TITLES[verdict.recommended]}: it is simpler, and the model is not "
        "shown to do better."
    )


def assumptions(result: BinaryResult) -> str:
    if not result.verdict:
        return ""
    return " ".join(filter(None, [costs_assumed(result), other_assumptions(result)]))


def costs_assumed(result: BinaryResult) -> str:
    costs = result.setup.goal.costs

    def price(given: float | str | None) -> str:
        return f"the amount in {given}" if isinstance(given, str) else amount(result, given or 0)

    if costs.as_value:
        rate = f"{100 * (costs.success_rate or 1):.4g}"
        return value_assumed(price(costs.value), price(costs.action_cost), rate)
    return mistakes_assumed(price(costs.false_alarm_cost), price(costs.miss_cost))


def mistakes_assumed(false_alarm: str, miss: str) -> str:
    return f"This assumes that a false alarm costs {false_alarm} and a miss costs {miss}."


def value_assumed(value: str, action: str, success: str) -> str:
    return (
        f"This assumes that a positive row loses {value}, acting on a row costs {action}, and "
        f"acting works {success}% of the time."
    )


def other_assumptions(result: BinaryResult) -> str:
    goal, sentences = result.setup.goal, []
    if goal.capacity:
        sentences.append(
            f"The model and every alternative flag at most {goal.capacity}, so flagging everybody "
            "means a random choice."
        )
    if result.setup.preset:
        return " ".join(sentences)
    if result.verdict and (rate := result.verdict.break_even_success_rate) is not None:
        sentences.append(
            f"The model's list breaks even at a success rate of {100 * rate:.3g}% (the share of "
            f"flagged {nouns(result).positives} that acting saves)"
            f"{', which is impossible' if rate > 1 else ''}."
        )
    return " ".join(
        [*sentences, f"We also assume that future {nouns(result).rows} are like these."]
    )
