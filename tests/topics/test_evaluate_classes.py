import numpy as np
import pandas as pd
import pytest

import bookstore_lab as lab
from bookstore_lab.experiments.examples import MOST_EXAMPLES


def judged(labels, guesses, **more):
    rows = pd.DataFrame({"y": labels, "guess": guesses, **more})
    return lab.evaluate(rows, label="y", predicted="guess", **{name: name for name in more})


@pytest.mark.parametrize("form", ["LR ({})", "p_{}", "{}_probability", "P[y={}]", "{}"])
def test_columns_are_matched_to_their_classes(form):
    scores = {
        "meh": [0.8, 0.1, 0.1, 0.6],
        "bad": [0.1, 0.8, 0.1, 0.2],
        "good": [0.1, 0.1, 0.8, 0.2],
    }
    rows = pd.DataFrame({form.format(name): values for name, values in scores.items()})
    result = lab.evaluate(
        rows.assign(y=["meh", "Bad", "good", "good"]), label="y", class_scores=list(rows)
    )
    assert (result.classes, result.micro_accuracy.value) == (["meh", "Bad", "good"], 3 / 4)


def test_a_dot_tells_classes_apart_and_letter_case_does_not():
    result = judged(["Kır", "Kir", "Sır", "Sir", "Kum"], ["Kır", "Kır", "Sir", "Sir", "kum"])
    assert (len(result.classes), result.micro_accuracy.value) == (5, 3 / 5)
    assert "'kum' as 'Kum'" in result.warnings[0]


def test_numeric_classes_sort_by_value():
    assert judged([10, 2, 1, 2], [10, 2, 3, 2]).classes == ["1", "2", "3", "10"]


def test_rows_marked_train_are_never_judged():
    labels, split = list("abc") * 20, ["train"] * 30 + ["test"] * 30
    result = judged(labels, labels[:30] + ["a"] * 30, split=split)
    assert (result.confusion.rows, result.micro_accuracy.value) == (30, 1 / 3)
    with pytest.raises(lab.InputError, match="no test row"):
        judged(labels, labels, split="train")


def test_equal_texts_are_resampled_together():
    labels, guesses = list("abc") * 40, list("abca") * 30
    once = judged(labels, guesses, text=[f"text {n}" for n in range(120)])
    copied = judged(labels * 9, guesses * 9, text=[f"text {n}" for n in range(120)] * 9)
    widths = [r.micro_accuracy.high - r.micro_accuracy.low for r in (once, copied)]
    assert widths[1] == pytest.approx(widths[0], rel=0.2)


def test_no_cause_is_given_that_was_not_checked():
    sizes, right = [1000, 900, 300, 20, 20], [900, 810, 60, 20, 20]
    labels = np.repeat(list("abcde"), sizes)
    is_right = np.concatenate([np.arange(n) < k for n, k in zip(sizes, right, strict=True)])
    text = repr(judged(labels, np.where(is_right, labels, "e")))
    assert "macro is lower" in text and "small" not in text


def test_the_examples_go_to_what_a_page_lists():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 77, 20_000)
    guesses = np.where(rng.random(20_000) < 0.5, labels, rng.integers(0, 77, 20_000))
    guesses[labels == 5] = 6
    result = judged(labels, guesses, text=[f"text {n}" for n in range(20_000)])
    shown = np.zeros((77, 77), int)
    for cell, examples in result.examples.items():
        shown[cell] = len(examples)
    mistakes = shown.sum(axis=1) - shown.diagonal()
    assert shown.sum() == MOST_EXAMPLES and mistakes.min() >= 10
    assert (shown.diagonal() > 0).tolist() == [k != 5 for k in range(77)]
    assert mistakes[result.confusion.weakest_first[:10]].min() >= 40
    for pair in result.confusion.most_confused(10):
        assert shown[pair] == min(40, result.confusion.table[pair])


def test_each_generated_mistake_carries_its_cause(classified):
    wrong = [e for (a, b), examples in classified.examples.items() if a != b for e in examples]
    causes = [example.cause for example in wrong]
    assert tuple(map(causes.count, classified.causes._fields)) == classified.causes
    assert all((e.cause == "wrong_label") == (e.label != e.true_class) for e in wrong)


def test_an_option_for_two_classes_is_refused():
    rows = pd.DataFrame({"y": list("abc"), "guess": list("abb"), "x": 1})
    with pytest.raises(lab.InputError, match="--features does not apply"):
        lab.evaluate(rows, label="y", predicted="guess", features=["x"])
