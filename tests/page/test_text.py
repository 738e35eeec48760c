"""Users' text shows as it was typed: in any script, and never as markup."""

import numpy as np
import pytest
from helpers import COSTS

import bookstore_lab as lab

MARKUP = "</script><img src=x onerror=alert(1)>"
ARABIC, CHINESE = "السعر (غالي)!", "内容质量 📚"

# For each place where a name is in view: whether its last letter is drawn left of its first, and
# whether it is turned.
PLACES = """(name) => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, at = node.data.indexOf(name), range = new Range();
    if (at < 0 || !node.parentElement.checkVisibility()) continue;
    const [first, last] = [at, at + name.length - 1].map((n) => {
      range.setStart(node, n);
      range.setEnd(node, n + 1);
      return range.getBoundingClientRect();
    });
    const turned = getComputedStyle(node.parentElement).writingMode !== "horizontal-tb";
    if (turned || Math.abs(first.top - last.top) < 8) found.push([last.left < first.left, turned]);
  }
  return found;
}"""


@pytest.fixture(scope="module")
def scripts():
    labels = [ARABIC] * 6 + [CHINESE] * 2 + ["Kargo İade"] * 2
    predicted = [CHINESE] * 3 + labels[3:]
    return lab.evaluate(labels, predicted=predicted, text=[f"{ARABIC}\n{n}" for n in range(10)])


@pytest.mark.parametrize("width", [390, pytest.param(1280, marks=pytest.mark.slow)])
def test_arabic_runs_from_the_right_and_chinese_stands_upright(tab, scripts, width):
    tab.open(scripts, width)
    tab.reveal()
    tab.run("() => document.querySelector('.grid .wrong').click()")
    arabic, chinese = tab.run(PLACES, ARABIC), tab.run(PLACES, CHINESE[:4])
    assert len(arabic) >= 10
    assert len(chinese) >= 4
    assert set(map(tuple, arabic)) == {(True, False)}
    assert set(map(tuple, chinese)) == {(False, False)}
    for selector in ("#texts li > bdi", ".report .text"):
        assert sorted(tab.texts(selector)) == [f"{ARABIC}\n{n}" for n in range(3)]


def test_markup_shows_as_text(show):
    name = f"a_{MARKUP}"
    page = show(lab.evaluate([name, "b", "c"], predicted=["b", "b", "c"], text=[MARKUP] * 3))
    assert page.text_content("#texts li > bdi") == MARKUP
    assert name in page.text_content("#reading-title")
    assert name in page.inner_text(".grid")
    assert page.locator("img").count() == 0
    page = show(lab.evaluate([0, 1] * 9, {name: np.linspace(0, 1, 18)}, currency=MARKUP, **COSTS))
    page.fill("#verdict [data-cost=miss]", "9")
    assert page.inner_text("[data-show=model]") == name
    assert MARKUP in page.inner_text("#verdict .assumed")
    assert page.locator("img").count() == 0
