"""What the page of two classes says, and what it keeps to itself. These need no browser."""

import html
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COSTS

import bookstore_lab as lab
from bookstore_lab.render.page.reader import Reader


@pytest.fixture
def read(tmp_path):
    """The words of a result's page, and the data that its scripts draw."""

    def read(result):
        lab.to_html(result, tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text(encoding="utf-8")
        assert len(page.encode()) < 160_000
        main = re.search("<main>(.*)</main>", page, re.DOTALL)[1]
        words = " ".join(html.unescape(re.sub("<[^>]*>", "", main)).split())
        return words, json.loads(re.search('id="data">(.*?)</script>', page)[1])

    return read


def test_a_manager_sees_what_was_asked_but_no_path_option_or_row(run, tmp_path, scored):
    (tmp_path / "private").mkdir()
    ids = ["", *(f"client{n}" for n in range(1, len(scored)))]
    scored.assign(who=ids).to_csv("private/export.csv", index=False)
    ran = run(
        "evaluate private/export.csv --label y --score risk --customer who --rule hint>9 "
        "--false-alarm-cost 3 --miss-cost 40 --currency EUR --html page.html"
    )
    assert all(word in ran.out + ran.err for word in ("private", "--rule"))
    page = Path("page.html").read_text(encoding="utf-8")
    assert not re.search("private|client1", page)
    words = html.unescape(re.sub("<[^>]*>", "", re.search("<main>(.*)</main>", page, re.S)[1]))
    assert not re.search("--[a-z]|Bookstore lab", words)
    for said in ("Whether y is true", "hint>9", "a miss costs 40 EUR", "names no customer in 1 of"):
        assert said in words


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("At random. If rows repeat, give --customer. Done.", "At random. Done."),
        ("It is empty; give --outcome-delay to set it. Next.", "It is empty. Next."),
        ("--rule 'a>1' holds for no row.", "The rule 'a>1' holds for no row."),
        ("/home/me/in/a.csv has 0.5; in/a.csv too.", "a.csv has 0.5; a.csv too."),
        ("From -4 to 9, in well--known rows.", "From -4 to 9, in well--known rows."),
    ],
)
def test_a_message_loses_only_its_folders_and_its_advice(message, said):
    assert Reader(Path("/home/me/in/a.csv"), []).say(message).unescape() == said


def test_a_call_list_shows_its_gain_beside_the_alternatives(read, call_list):
    words, data = read(call_list)
    nobody, made = call_list.baselines["nobody"].cost, call_list.decision.counts
    dots = {dot["label"]: dot["at"] for dot in data["charts"]["gain"]["dots"]}
    assert dots["the model"] == pytest.approx([made.flagged, call_list.savings["nobody"].value])
    assert dots["rule"][1] == pytest.approx(nobody - call_list.baselines["rule"].cost)
    assert [line["name"] for line in data["charts"]["gain"]["lines"]][1] == "biggest first"
    assert data["bars"]["importance"][0]["name"] == "payment"
    assert data["explorer"] is None  # No threshold gives this decision.
    for said in (call_list.found_rule, "payment, size and value", "3 a day", "works 20% of the"):
        assert said in words
    assert not re.search("--[a-z]|preset", words)


def test_each_figure_under_a_capacity_has_its_owner(read, limited):
    notes = [bar["note"] for bar in read(limited)[1]["bars"]["savings"]]
    for note, owner, counts in [
        (notes[0], "The model", limited.decision.counts),
        (notes[1], "The rule", limited.baselines["rule"]),
    ]:
        assert note.startswith(f"{owner} flags 1.0%, and catches {counts.tp:.0f} with")


def test_two_margins_get_both_curves_their_difference_and_no_half(read, margins):
    words, data = read(margins)
    assert {"weak", "strong"} < {line["name"] for line in data["charts"]["all-roc"]["lines"]}
    gap, areas = data["bars"]["differences"][0], {n: m.roc_auc for n, m in margins.models.items()}
    assert gap["name"] == "ROC-AUC: strong minus weak"
    assert gap["low"] < gap["value"] == pytest.approx(areas["strong"] - areas["weak"])
    assert not re.search(r"(at|threshold) 0\.5\b", words)


def test_the_labs_page_stays_small(read, cancelled):
    assert len(read(cancelled)[1]["retyping"]["scenarios"]) > 100


def test_a_notebook_gets_the_tables_without_loading_the_pages(scored):
    fragment = lab.evaluate(scored, label="y", score="risk", **COSTS)._repr_html_()
    assert "<table" in fragment
    assert "<script" not in fragment
    check = "import sys, bookstore_lab.render.page; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", check], capture_output=True, check=True).stdout
    assert not re.search(rb"two_classes|matplotlib|sklearn", loaded)
