"""Every lesson's code runs and shows what its text says, and every link leads somewhere."""

import json
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COURSE = ROOT / "docs" / "course"
PAGES = [*COURSE.glob("*.md"), ROOT / "docs" / "the-post.md", *ROOT.glob("notebooks/*.ipynb")]
run_lesson = runpy.run_path(str(ROOT / "docs" / "generated.py"))["run_lesson"]


def numbers_printed(lesson):
    """For each block of the lesson that prints, the numbers in its output."""
    (page,) = COURSE.glob(f"{lesson}-*.md")
    printed = [text.replace(",", "") for text in run_lesson(page.read_text(encoding="utf-8"))]
    return [[float(n) for n in re.findall(r"-?\b\d+\.?\d*", text)] for text in printed if text]


def near(*values):
    return pytest.approx(list(values), abs=0.001)


def test_lesson_1_catches_nothing_and_names_the_weights(cancelled):
    counts, weights = numbers_printed(1)
    at_half = cancelled.models["logistic"].at_half
    assert counts == near(at_half.accuracy, 0, 0, at_half.fn, at_half.tn)
    assert weights[-1] == round(cancelled.weights["IsFirstOrder"], 2)


@pytest.mark.slow
def test_lesson_2_shows_the_trees_overfit(cancelled):
    ((roc, pr, on_train, trees_roc, _, trees_on_train),) = numbers_printed(2)
    logistic, trees = cancelled.models.values()
    assert [roc, pr, trees_roc] == near(logistic.roc_auc, logistic.pr_auc, trees.roc_auc)
    assert trees_on_train > on_train + 0.15 and trees_roc < roc


@pytest.mark.slow
def test_lesson_3_agrees_with_the_sweep_and_class_weight_keeps_the_ranking(cancelled):
    sweep, (saving, _, low, high), tuned, weighting = numbers_printed(3)
    assert sweep == [cancelled.choice.threshold, cancelled.choice.counts.cost]
    assert saving == cancelled.savings["rule"].value and low < 0 < high
    assert tuned[2:] == pytest.approx(tuned[:2], rel=0.02, abs=0.02)
    plain_area, plain_mean, area, mean, *_, agreement = weighting
    assert abs(area - plain_area) < 0.005 and round(mean / plain_mean) == 10 and agreement > 90


@pytest.mark.slow
def test_lesson_4_repairs_the_top_band_and_keeps_the_ranking():
    bands, (loss, area, new_loss, new_area, logistic_loss, _) = numbers_printed(4)
    before, after, actual, _ = bands[-4:]
    assert before > 2 * actual and after == pytest.approx(actual, abs=0.02)
    assert logistic_loss < new_loss < loss and new_area == area


@pytest.mark.slow
def test_lesson_5_trades_answers_for_precision(classified):
    accuracies, routing = numbers_printed(5)
    confusion = classified.confusion
    assert accuracies == near(confusion.micro_accuracy, confusion.macro_accuracy)
    shares, precisions = routing[1::3], routing[2::3]
    assert shares == sorted(shares, reverse=True) and precisions[0] + 2 < precisions[-1] < 99


@pytest.mark.slow
def test_lesson_6_gains_most_by_expected_gain():
    calls, (_, _, over_nobody, _, _, _, low, high) = numbers_printed(6)
    reached, (by_risk, by_value, by_gain) = calls[::2], calls[1::2]
    assert max(reached) == reached[0] and by_risk < by_value < by_gain
    assert over_nobody > 0 and low < 0 < high


@pytest.mark.slow
@pytest.mark.parametrize("page", ["5-topics.md", "exercises.md", "pitfalls.md"])
def test_the_commands_of_a_page_run(page, run):
    text = (COURSE / page).read_text(encoding="utf-8")
    commands = re.findall(r"^python -m bookstore_lab (.*)", text, re.MULTILINE)
    assert {run(command).status for command in commands} == {0}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text("utf-8")):
        file = page.parent / target
        assert file.is_file()
        if anchor and file.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_notebook_of_the_lessons_holds_their_code():
    collect = runpy.run_path(str(COURSE / "collect.py"))
    assert json.loads(collect["NOTEBOOK"].read_text(encoding="utf-8")) == collect["notebook"]()


@pytest.mark.slow
def test_the_lessons_print_the_same_when_they_share_one_notebook(capsys):
    names = {}
    for cell in runpy.run_path(str(COURSE / "collect.py"))["notebook"]()["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], names)
    lessons = "".join(page.read_text(encoding="utf-8") for page in COURSE.glob("[1-9]-*.md"))
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) > 30
    assert [line for line in printed if line.rstrip() not in lessons] == []
