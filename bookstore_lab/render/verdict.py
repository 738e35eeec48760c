"""The verdict in sentences. `decisions/verdict.py` has settled all that they say."""

from bookstore_lab.decisions.baselines import TITLES
from bookstore_lab.metrics.bootstrap import TOO_FEW_CUSTOMERS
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
    if not (verdict := result.verdict):
        return _headline_without_money(result)
    saving, name = verdict.saving, TITLES[verdict.rival]
    if saving.value == 0:
        return f"The model costs the same as {name}."
    outcome = "beats" if saving.value > 0 else "loses to"
    claim = f"The model {outcome} {name} by {amount(result, abs(saving.value))}"
    if saving.low is None:
        return f"{claim}."
    return (
        f"{claim}, {'and that is more than luck' if verdict.is_sure else 'but that could be luck'}."
    )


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
    """The figures behind the headline."""
    if not (verdict := result.verdict):
        return _how_to_get_money(result)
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
    sentences += _reversal(result)
    trivial = min(("nobody", "everybody"), key=lambda name: result.savings[name].value)
    others = [n for n in ("rule", "biggest", trivial) if n in result.savings and n != rival]
    sentences += [f"The {_saving(result, name)}" for name in others]
    if few := [TITLES[name] for name in verdict.rest_on_few_rows]:
        sentences.append(
            f"A few {noun.rows} with large amounts decide the saving over {in_words(few)}, so "
            "the true range may be wider."
        )
    return " ".join(sentences)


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
    return [
        f"On validation, the {'model' if lead > 0 else 'rule'} led by {amount(result, abs(lead))}."
    ]


def advice(result: BinaryResult) -> str:
    """What the found rule achieves, and what to use."""
    if not (verdict := result.verdict) or result.setup.preset:
        return ""
    sentences = []
    if result.found_rule:
        quote = '"' if "'" in result.found_rule else "'"
        sentences.append(
            f"The best short rule that we found is --rule {quote}{result.found_rule}{quote}."
        )
        if (share := verdict.found_rule_share) is not None:
            sentences.append(
                f"It gets {f'{share:.0%}' if share > 0 else 'none'} of the model's gain."
            )
    if verdict.recommended == "model":
        sentences.append("We recommend the model: it clearly beats every alternative here.")
    elif verdict.saving.low is not None:
        sentences.append(
            f"We recommend {TITLES[verdict.recommended]}: it is simpler, and the model is not "
            "shown to do better."
        )
    return " ".join(sentences)


def assumptions(result: BinaryResult) -> str:
    if not (verdict := result.verdict):
        return ""
    goal, noun = result.setup.goal, nouns(result)
    costs = goal.costs

    def price(given: float | str | None) -> str:
        return f"the amount in {given}" if isinstance(given, str) else amount(result, given or 0)

    if costs.as_value:
        assumed = (
            f"a positive row loses {price(costs.value)}, acting on a row costs "
            f"{price(costs.action_cost)}, and acting works "
            f"{100 * (costs.success_rate or 1):.4g}% of the time"
        )
    else:
        assumed = (
            f"a false alarm costs {price(costs.false_alarm_cost)} and a miss costs "
            f"{price(costs.miss_cost)}"
        )
    sentences = [f"This assumes that {assumed}."]
    if goal.capacity:
        sentences.append(f"The model and every alternative flag at most {goal.capacity}.")
    if result.setup.preset:
        return " ".join(sentences)
    if (rate := verdict.break_even_success_rate) is not None:
        sentences.append(
            f"Acting on the model's list breaks even at a success rate of {100 * rate:.3g}%"
            + ("." if costs.as_value else ", where these costs mean 100%.")
        )
    return " ".join([*sentences, f"It also assumes that future {noun.rows} are like these."])
