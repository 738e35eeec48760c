"""Every number in the README and docs/ that comes from the lab. `make docs` puts them in place."""

import textwrap
from functools import cache

import bookstore_lab as lab
from bookstore_lab import post
from bookstore_lab.teaching.pitfalls import run_pitfall
from bookstore_lab.render.report import sections
from bookstore_lab.render.wording import cell, decision_name
from bookstore_lab.settings import DEFAULT_SEED
from data_gen import generate_orders

cancel, topics, replicate = cache(lab.cancel), cache(lab.topics), cache(lab.replicate)


def say(text):
    print(textwrap.fill(text, 100, break_on_hyphens=False))


def table(headers, rows):
    print()
    for row in [headers, ["---"] * len(headers), *rows]:
        print("|", " | ".join(str(value).replace("\\", "\\\\") for value in row), "|")
    print()


def show(section, sentence=True):
    if section.rows:
        styles = [style for _, style in section.columns]
        table(
            [header for header, _ in section.columns],
            [map(cell, row, styles) for row in section.rows],
        )
    if sentence:
        say(section.sentence)


def part(result, name, sentence=True):
    show(next(section for section in sections(result) if section.name == name), sentence)


def pitfall(name):
    show(run_pitfall(name))


def headline_figures():
    names = ["logistic accuracy at 0.5", "logistic ROC-AUC", "trees ROC-AUC", "chosen threshold"]
    names += ["saving over nobody, TL", "saving over the rule, TL"]
    names += ["topics micro accuracy", "topics macro accuracy"]
    rows = []
    for f in replicate().figures:
        if f.name in names:
            shown = f.post, f.default, f.median, (f.low, f.high)
            theirs, ours, median, ends = (cell(v, post.FIGURES[f.name].format) for v in shown)
            rows.append([f.name, theirs, ours, f"{median} ({ends})"])
    fresh = f"{replicate().seeds} fresh seeds: median (95% range)"
    table(["", "The post", f"Our picked seed, {DEFAULT_SEED}", fresh], rows)


def replication_finding():
    seeds, held = replicate().seeds, replicate().seeds_where
    area = next(f for f in replicate().figures if f.name == "logistic ROC-AUC")
    say(
        f"Of {seeds} fresh seeds, the model beats flagging nobody in "
        f"{held('the model beats flagging nobody')}, but the two-line rule in only "
        f"{held('the model beats the rule')}. The post's ROC-AUC tops "
        f"{round(area.post_percentile * seeds / 100)} of them."
    )


def accuracy_guess():
    counts = cancel().models["logistic"].at_half
    say(
        f"**Guess.** A model is {counts.accuracy:.1%} accurate on {counts.rows:,} orders, of which "
        f"{counts.positives} were cancelled. How many of those does it catch?"
    )


def best_possible():
    rows, truth = generate_orders(DEFAULT_SEED, 1_000_000)
    found = lab.evaluate(rows.IsCancelled, truth.CancelChance, draws=0).models["score"]
    say(
        "The generator knows each order's true chance. Over a million orders, even that scores a "
        f"ROC-AUC of only {found.roc_auc:.2f}. On one test set, a model can pass it by luck."
    )


def exercise_one():
    result = cancel(false_alarm_cost=10)
    part(result, "decision", sentence=False)
    say(next(section for section in sections(result) if section.name == "sweep").sentence)
    saving = result.savings["nobody"]
    print()
    say(
        f"On test, the saving of {decision_name(result)} over flagging nobody is "
        f"{saving.value:,.0f} TL (95% interval {saving.low:,.0f} to {saving.high:,.0f})."
    )


def exercise_two():
    results = {"without": cancel(), "with": cancel(add_feature="PreviousCancellations")}
    rows = []
    for name, result in results.items():
        area = result.models["logistic"].intervals["roc_auc"]
        trees = result.models["trees"].roc_auc
        rows.append([name, *(cell(v, ".3f") for v in (area.value, (area.low, area.high), trees))])
    table(["PreviousCancellations", "Logistic ROC-AUC", "95% interval", "Trees ROC-AUC"], rows)


def exercise_three():
    rows = []
    for name, result in {
        "text alone": topics(),
        "with Rating": topics(add_feature="Rating"),
    }.items():
        recalls = [f"{counts.recall:.3f}" for counts in result.confusion.per_class]
        mistakes = [sum(result.causes), result.causes.wrong_label]
        rows.append([name, *recalls, f"{result.log_loss:.4f}", *mistakes])
    recalls = [f"{topic} recall" for topic in topics().classes]
    table(["Model", *recalls, "Log-loss", "Mistakes", "Of them, wrong labels"], rows)
