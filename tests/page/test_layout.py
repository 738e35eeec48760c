"""Nothing is printed over anything else, or cut off, on a screen or on paper."""

import re
import subprocess
from functools import partial

import numpy as np
import pytest
from helpers import COSTS

import bookstore_lab as lab

slow = partial(pytest.param, marks=pytest.mark.slow)

# Pairs of labels in one chart that overlap, and labels that leave the window.
COLLISIONS = """() => [...document.querySelectorAll(".chart, .bars, form")].flatMap((chart) => {
  const labels = [...chart.querySelectorAll("text, .legend bdi, li > :not(.track), label > span")]
    .map((label) => [label.textContent, label.getBoundingClientRect()])
    .filter(([text, box]) => text && box.width);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return labels.flatMap(([text, box], n) => [
    ...labels.slice(0, n).filter(([, other]) => meet(box, other)).map(([other]) => [text, other]),
    ...(box.left < -2 || box.right > innerWidth ? [[text, "the edge"]] : []),
  ]);
})"""
DARKNESS = """() => ["backgroundColor", "color"].map((name) =>
  getComputedStyle(document.documentElement)[name].match(/\\d+/)[0] < 128)"""


@pytest.fixture(scope="module")
def crowded(scored):
    """The rule is nearly the model, so their labels want the same place."""
    return lab.evaluate(scored, label="y", score="risk", rule="risk>0.4", capacity=0.05)


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize(
    "name",
    [
        *["cancelled", "rare", "crowded"],
        *map(slow, ["limited", "margins", "call_list"]),
        *map(slow, ["classified", "many_classes", "twelve_classes"]),
    ],
)
def test_no_two_labels_overlap(tab, request, name, width):
    result = request.getfixturevalue(name)
    tab.open(result, width)
    tab.reveal()
    assert tab.run(COLLISIONS) == []
    assert tab.run("() => [innerWidth, document.documentElement.scrollWidth <= innerWidth]") == [
        width,
        True,
    ]
    # Leaving a label out would also avoid an overlap.
    labels = tab.run("() => [...document.querySelectorAll('.label')].map((e) => e.textContent)")
    expected = {
        "cancelled": ["the rule: ", "theory: ", "cheapest here: "],
        "rare": ["cheapest here: "],
        "crowded": ["capacity: 5%", "the model", "rule"],
        "limited": ["capacity: 1%", "the model", "rule"],
        "call_list": ["capacity: 3 a day", "the model", "rule", "biggest first", "found rule"],
        "many_classes": ["promised: 90%", "chosen"],
    }
    assert all(any(part in label for label in labels) for part in expected.get(name, []))


@pytest.mark.parametrize(
    "name", ["cancelled", *map(slow, ["call_list", "twelve_classes", "many_classes"])]
)
def test_paper_holds_every_row_of_every_table(tab, request, pdftotext, name):
    tab.open(request.getfixturevalue(name))
    tab.run("() => scrollTo(0, 900)")
    command = [pdftotext, "-raw", "-", "-"]
    printed = subprocess.run(command, input=tab.pdf(), capture_output=True, check=True).stdout
    text = printed.decode()
    assert not re.search("Go to cheapest|Show every table|Reveal", text)
    assert text.count("\f") <= 8
    assert tab.run("() => document.querySelectorAll('details[open]').length") == 0

    rows = tab.run(
        """() => [...document.querySelectorAll(".report tr, .grid tbody tr, .choices button")]
          .map((row) => [...row.children].map((cell) => cell.textContent))"""
    )
    assert len(rows) > 20
    squeezed = re.sub(r"\s", "", text)
    for row in rows:
        # A cell of words may wrap, so only the numbers are sure to stay in order.
        numbers = "".join(
            cell for cell in row[1:] if re.fullmatch(r"[-\d.,%]+|n/a|[-\d.,%]+ to [-\d.,%]+", cell)
        )
        assert numbers.replace(" ", "") in squeezed, row


def test_the_theme_follows_the_reader_but_paper_stays_white(show, limited):
    page = show(limited)
    assert page.evaluate(DARKNESS) == [False, True]
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(DARKNESS) == [True, False]
    page.emulate_media(media="print")
    assert page.evaluate(DARKNESS) == [False, True]


@pytest.mark.parametrize(
    "options",
    [
        {"scores": np.arange(40) - 9.5},
        {"predicted": [0, 0, 1, 1] * 10, **COSTS},
        slow({"predicted": [0, 0, 1, 1] * 10}),
        slow({"scores": np.full(40, 0.2), **COSTS}),
        slow({"scores": [0, 1] * 20, **COSTS}),
        slow({"scores": np.linspace(0, 1, 40) ** 9, "capacity": 0.2, "draws": 0, **COSTS}),
        slow({"scores": np.linspace(0, 1, 40), "capacity": 0.001}),
        slow({"scores": np.linspace(0, 1, 40), "threshold": 0.3, **COSTS}),
        slow({"scores": np.linspace(0, 1, 40), "threshold": 7}),
        slow({"scores": np.linspace(0, 1, 40), "min_precision": 0.99}),
        slow({"scores": np.linspace(0, 1, 40), "value": 1, "action_cost": 2}),
        slow({"scores": np.linspace(0, 1, 40), "value": np.arange(40), "action_cost": 99}),
    ],
)
def test_odd_results_draw_without_an_error(show, options):
    page = show(lab.evaluate([0, 1] * 20, **options))
    assert page.inner_text("#headline")
    assert not re.search("NaN|undefined[^.]|Infinity|None", page.inner_html("main"))
