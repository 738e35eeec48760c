"""The page of several classes."""

import numpy as np
import pytest


def texts(page):
    return page.locator("#texts li > bdi").all_inner_texts()


def focused(page):
    return page.evaluate("document.activeElement.dataset.open")


def test_a_cell_shows_its_reviews_and_each_has_an_answer(show, classified):
    page = show(classified)
    page.click('[data-open="1,0"]')
    examples = classified.examples[1, 0]
    assert texts(page) == [example.text for example in examples]
    assert len(examples) == classified.confusion.table[1, 0]
    starts = {"wrong_label": "label is wrong", "mixed_topics": "two topics", "model": "model is"}
    for answer, example in zip(page.locator("#texts details").all(), examples, strict=True):
        assert answer.inner_text() == "The model or the label?"
        assert starts[example.cause] in answer.text_content()
    assert "how sure the model is" in page.inner_text("#reading")


def test_heavier_mistakes_look_heavier(show, classified):
    cells = show(classified).eval_on_selector_all(
        ".grid .wrong",
        "(cells) => cells.map((e) => [+e.innerText, getComputedStyle(e).backgroundColor])",
    )
    blues = [float(colour.rstrip(")").split()[-1]) for _, colour in sorted(set(map(tuple, cells)))]
    assert len(blues) > 2
    assert np.all(np.diff(blues) < 0)


def test_the_grid_is_one_tab_stop_and_follows_the_arrows(show, classified):
    page = show(classified)
    page.focus('[data-open="0,0"]')
    for key in ("ArrowLeft", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert focused(page) == "2,1"
    assert texts(page) == [example.text for example in classified.examples[2, 1]]
    page.keyboard.press("Tab")
    assert focused(page) is None


def test_every_class_can_be_found_and_the_worst_can_be_read(show, many_classes):
    page, table, names = show(many_classes), many_classes.confusion.table, many_classes.classes
    listed = page.locator("#classes bdi").all_inner_texts()
    recalls = dict(zip(names, table.diagonal() / table.sum(axis=1), strict=True))
    assert [recalls[name] for name in listed] == sorted(recalls.values())
    for n, name in enumerate(listed[:5]):
        page.locator("#classes button").nth(n).dispatch_event("click")
        assert len(texts(page)) >= 20
        assert all(text.endswith(name) for text in texts(page))

    page.locator(".pairs button").first.click()
    assert len(texts(page)) == (table - np.diag(table.diagonal())).max()
    page.select_option("#order", "name")
    page.fill("#find", "Topic 1")
    found = page.locator("#classes button:visible bdi").all_inner_texts()
    assert found == [f"question_about_topic_{n}" for n in [1, *range(10, 20)]]


def test_on_a_phone_there_is_a_way_back(show, many_classes):
    page = show(many_classes, 390)
    pair = page.locator(".pairs button").last
    pair.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    pair.tap()
    assert 0 <= page.locator("#texts li").first.bounding_box()["y"] < 720
    page.tap("#back")
    assert not page.is_visible("#reading")
    assert (page.evaluate("scrollY"), focused(page)) == (top, pair.get_attribute("data-open"))


@pytest.mark.slow
def test_a_wide_grid_uses_the_width_and_keeps_its_row_names_in_view(show, twelve_classes):
    hidden = "(grid) => grid.parentElement.scrollWidth - grid.parentElement.clientWidth"
    assert show(twelve_classes).eval_on_selector(".grid", hidden) == 0
    page = show(twelve_classes, 390)
    page.focus('[data-open="0,11"]')
    assert page.eval_on_selector(".grid", "(grid) => grid.parentElement.scrollLeft") > 100
    assert page.locator(".grid tbody th").first.bounding_box()["x"] >= 0


def test_the_share_answered_gives_its_precision(show, many_classes):
    page, routing, rows = show(many_classes), many_classes.routing, many_classes.confusion.rows

    def counts():
        names = ("right", "wrong", "left")
        return [int(page.inner_text(f"[data-show={n}]").replace(",", "")) for n in names]

    point = next(point for point in routing.curve if point.threshold == routing.threshold)
    right, wrong, _ = counts()
    assert [(right + wrong) / rows, right / (right + wrong)] == pytest.approx(point[1:])
    page.press("#share", "End")
    right = many_classes.confusion.table.trace()
    assert counts() == [right, rows - right, 0]
