"""The page, driven in a real browser."""

import os
import shutil

import numpy as np
import pytest
from helpers import COSTS
from playwright.sync_api import sync_playwright

import bookstore_lab as lab

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(
            "Chromium is not on PATH"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's page from disk. Any error, dialog or request fails the test."""
    page, trouble = browser.new_page(), []
    page.set_default_timeout(10_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, trouble.append)
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request))

    def show(result, width=1280):
        lab.to_html(result, tmp_path / "page.html")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def assert_shows(page, counts):
    for name in ("tp", "fp", "fn", "tn"):
        assert page.inner_text(f"#{name}") == f"{getattr(counts, name):,}"
    for name in ("precision", "recall", "f1"):
        value = getattr(counts, name)
        assert page.inner_text(f"#{name}") == ("n/a" if value is None else f"{value:.3f}")
    assert page.inner_text("#cost").removesuffix(" TL") == f"{counts.cost:,.0f}"


def test_the_keyboard_and_the_mouse_find_pythons_counts(show, cancelled):
    page, sweep = show(cancelled), dict(cancelled.choice.sweep)
    chosen, verdict = cancelled.decision.threshold, page.inner_text("#verdict")
    assert_shows(page, sweep[chosen])
    saving = cancelled.choice.rule.cost - sweep[chosen].cost
    assert f"{abs(saving):,.0f} TL {'less' if saving > 0 else 'more'}" in page.inner_text(
        "#comparison"
    )
    charts = [page.inner_html(f"#{name}-chart") for name in ("cost", "roc", "pr")]

    page.press("#threshold", "ArrowRight")
    assert_shows(page, sweep[round(chosen + 0.01, 2)])
    assert all(page.inner_html(f"#{name}-chart") not in charts for name in ("cost", "roc", "pr"))
    page.press("#threshold", "End")
    assert_shows(page, sweep[1])

    tick = page.locator("#cost-chart text", has_text="0.2").first
    tick.scroll_into_view_if_needed()
    box = tick.bounding_box()
    page.mouse.move(box["x"] - 80, box["y"] - 60)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] - 60)
    assert_shows(page, sweep[0.2])
    assert page.inner_text("#verdict") == verdict


def test_new_costs_find_the_threshold_that_python_chooses(show):
    rng = np.random.default_rng(0)
    scores = rng.beta(1, 6, 20_000)
    labels = rng.random(len(scores)) < scores
    page = show(lab.evaluate(labels, scores, **COSTS))
    for false_alarm, miss in [(10, 40), (7, 5), (1, 100_000), (1000, 1)]:
        result = lab.evaluate(labels, scores, false_alarm_cost=false_alarm, miss_cost=miss, draws=0)
        page.fill("#false-alarm-cost", str(false_alarm))
        page.fill("#miss-cost", str(miss))
        page.click("#go-best")
        assert_shows(page, dict(result.choice.sweep)[result.decision.threshold])
        assert float(page.inner_text("#theory")) == pytest.approx(
            false_alarm / (false_alarm + miss), rel=0.05
        )
    page.fill("#miss-cost", "-1")
    assert page.is_disabled("#go-best")


def test_the_guesses_come_first_and_hide_their_answers(show, cancelled):
    page = show(cancelled)
    answer = page.locator(".guesses details p").first
    assert page.locator(".guesses").bounding_box()["y"] < page.locator("h1").bounding_box()["y"]
    assert not answer.is_visible()
    page.press(".guesses summary", "Enter")
    assert answer.inner_text().startswith("None.")


def test_a_cell_shows_its_reviews(show, classified):
    page = show(classified)
    page.click('[data-cell="1,0"]')
    texts = page.locator("#reviews bdi").all_inner_texts()
    assert texts == [example.text for example in classified.examples[1, 0]]
    assert len(texts) == classified.confusion.table[1, 0]


def test_both_pages_fit_a_phone(show, cancelled, classified):
    for result in (cancelled, classified):
        assert show(result, 360).evaluate("document.documentElement.scrollWidth") == 360


def test_markup_shows_as_text(show):
    labels = [MARKUP, "b", "c"]
    page = show(lab.evaluate(labels, predicted=["b", "b", "c"], text=[MARKUP] * 3))
    assert page.inner_text("#reviews bdi") == MARKUP
    assert MARKUP in page.inner_text("#cell-title")
    page = show(lab.evaluate([0, 1] * 9, {MARKUP: np.linspace(0, 1, 18)}, currency=MARKUP, **COSTS))
    assert page.locator("h3", has_text=MARKUP).count() >= 2
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    "options",
    [
        {"scores": np.arange(40) - 9.5},
        {"scores": np.full(40, 0.2), **COSTS},
        {"scores": np.linspace(0, 1, 40) ** 9, "capacity": 0.2, "draws": 0, **COSTS},
        {"predicted": [0, 0, 1, 1] * 10, **COSTS},
    ],
)
def test_odd_results_draw_without_an_error(show, options):
    page = show(lab.evaluate([0, 1] * 20, **options))
    assert page.locator("main svg").count()
    assert "NaN" not in page.inner_html("main")
