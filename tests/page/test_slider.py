"""The threshold slider, by keyboard, mouse and finger."""

import pytest

from bookstore_lab.spelling import money


def shown(page, name):
    return page.locator(f"#explore [data-show={name}]").first.text_content()


def assert_shows(page, counts):
    for name in ("tp", "fp", "fn", "tn"):
        assert shown(page, name) == f"{getattr(counts, name):,}"
    for name in ("precision", "recall", "f1"):
        value = getattr(counts, name)
        assert shown(page, name) == ("n/a" if value is None else f"{value:.3f}")
    assert shown(page, "cost") == money(counts.cost, "TL")


def test_the_keyboard_and_the_mouse_find_pythons_counts(show, cancelled):
    page, sweep = show(cancelled), dict(cancelled.choice.sweep)
    chosen, verdict = cancelled.decision.threshold, page.text_content("#verdict")
    page.click("#go-cheapest")
    assert_shows(page, sweep[chosen])
    lead = cancelled.choice.rule.cost - sweep[chosen].cost
    assert shown(page, "comparison").startswith(
        f"{abs(lead):.0f} TL {'less' if lead > 0 else 'more'}"
    )

    page.press("#threshold", "ArrowRight")
    assert_shows(page, sweep[round(chosen + 0.01, 2)])
    page.press("#threshold", "End")
    assert_shows(page, cancelled.choice.sweep[-1].counts)
    for typed, at in [("0,12", 0.12), ("0.1409", 0.14)]:
        page.fill("#typed-threshold", typed)
        page.press("#typed-threshold", "Enter")
        assert_shows(page, sweep[at])
        assert ("nearest" in shown(page, "threshold-note")) == (at == 0.14)

    page.locator("#by-threshold").scroll_into_view_if_needed()
    box = page.locator("#by-threshold").get_by_text("0.2", exact=True).bounding_box()
    page.mouse.move(box["x"] - 80, box["y"] - 60)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] - 60)
    assert_shows(page, sweep[0.2])
    assert page.text_content("#verdict") == verdict


def test_the_labs_answers_wait_until_they_are_asked_for(show, cancelled):
    page = show(cancelled)
    seen = page.inner_text("main") + page.title()
    assert not any(answer in seen for answer in ("The model beats", "None.", "cheapest here"))
    assert float(page.input_value("#typed-threshold")) != cancelled.decision.threshold
    assert page.locator("#by-threshold polyline.model").count() == 0
    assert seen.index("Turkish lira (TL)") + len("Turkish lira (") == seen.index("TL")
    assert "true positives, TP" in seen

    page.press(".guesses summary", "Enter")
    page.get_by_text("Reveal the verdict").press("Enter")
    page.press("#go-cheapest", "Enter")
    assert all(a in page.inner_text("main") for a in ("The model beats", "None.", "cheapest here"))


def test_the_rows_are_named_wherever_the_controls_stick(show, cancelled):
    page = show(cancelled)
    page.evaluate("document.getElementById('bills').scrollIntoView({block: 'center'})")
    label = page.locator("#controls .rows")
    assert 0 <= label.bounding_box()["y"] < 100
    assert label.inner_text() == f"{cancelled.splits['validation'].rows:,} validation orders"
    assert label.inner_text() in page.inner_text("#comparison")


def test_a_rule_beyond_the_axis_gets_its_amount_and_no_line(show, cancelled):
    page, rule = show(cancelled), cancelled.choice.rule
    line = page.locator("#by-threshold polyline.rival")
    assert line.get_attribute("points")
    page.fill("#controls [data-cost=falseAlarm]", "300")
    page.click("#go-cheapest")
    cost = money(300 * rule.fp + 40 * rule.fn, "TL")
    assert page.text_content("#by-threshold text.rival") == f"↑ the rule: {cost}, off the chart"
    assert not line.get_attribute("points")


def test_a_capacity_is_marked_and_passing_it_is_said(show, limited):
    page = show(limited)
    assert page.locator("[data-cost], #bills").count() == 0
    assert "capacity: 1%" in page.text_content("#by-threshold")
    assert not page.is_visible("#over-capacity")
    page.press("#threshold", "Home")
    assert page.inner_text("#over-capacity").startswith("This flags 100.0%, which is over")


@pytest.mark.parametrize("start", ["#by-threshold", "#threshold"])
def test_a_finger_scrolls_the_page_and_changes_nothing(show, margins, start):
    page = show(margins, 390)
    page.evaluate("(s) => document.querySelector(s).scrollIntoView({block: 'center'})", start)
    box, top = page.locator(start).bounding_box(), page.evaluate("scrollY")
    before, touch = page.input_value("#typed-threshold"), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2
    for step, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
        points = [] if kind == "touchEnd" else [{"x": x + step, "y": y - 20 * step}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function("(top) => scrollY > top + 50", arg=top)
    assert page.input_value("#typed-threshold") == before
