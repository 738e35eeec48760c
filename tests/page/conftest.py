"""Real browsers, which open a result's page from disk.

`show` gives Playwright's page in Chromium. `tab` runs a test in Chromium and again in Firefox,
which Playwright cannot drive as Debian builds it, so it offers only what both drivers can do.
"""

import base64
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import COSTS, shop

import bookstore_lab as lab


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
    return give_up(f"{names[0]} is not on PATH")


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """Where a result's page is. Each is written once."""
    folder, written = tmp_path_factory.mktemp("pages"), {}

    def address(result):
        if id(result) not in written:
            path = folder / f"{len(written)}.html"
            lab.to_html(result, path)
            written[id(result)] = result, path  # The result is kept, so that its id is not reused.
        return written[id(result)][1].as_uri()

    return address


@pytest.fixture(scope="package")
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path).new_context(has_touch=True)


@pytest.fixture
def show(chromium, address):
    """Any error, dialog or request fails the test."""
    page, trouble = chromium.new_page(), []
    page.set_default_timeout(10_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request))

    def show(result, width=1280):
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(address(result))
        return page

    yield show
    page.close()
    assert trouble == []


@pytest.fixture(scope="package")
def firefox():
    browser, driver = program("firefox-esr", "firefox"), program("geckodriver")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = browser, True
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        yield started


class Tab:
    def texts(self, selector):
        return self.run(
            "(s) => [...document.querySelectorAll(s)].map((e) => e.innerText)", selector
        )

    def reveal(self):
        self.run(
            """() => {
              for (const details of document.querySelectorAll("details")) details.open = true;
              document.getElementById("go-cheapest")?.click();
              return new Promise((done) => setTimeout(() => requestAnimationFrame(done)));
            }"""
        )


class ChromiumTab(Tab):
    def __init__(self, show):
        self._show = show

    def open(self, result, width=1280):
        self._page = self._show(result, width)

    def run(self, function, argument=None):
        return self._page.evaluate(function, argument)

    def type(self, selector, text):
        self._page.fill(selector, text)

    def pdf(self):
        return self._page.pdf(format="A4")


class FirefoxTab(Tab):
    def __init__(self, driver, address):
        self._driver, self._address = driver, address

    def open(self, result, width=1280):
        # A window cannot be as narrow as a phone, but its viewport can.
        self._driver.browsing_context.set_viewport(
            context=self._driver.current_window_handle, viewport={"width": width, "height": 720}
        )
        self._driver.get(self._address(result))

    def run(self, function, argument=None):
        return self._driver.execute_script(f"return ({function})(arguments[0])", argument)

    def type(self, selector, text):
        field = self._driver.find_element("css selector", selector)
        field.clear()
        field.send_keys(text)

    def pdf(self):
        return base64.b64decode(self._driver.print_page())


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def tab(request, address):
    if request.param == "chromium":
        yield ChromiumTab(request.getfixturevalue("show"))
        return
    driver, errors = request.getfixturevalue("firefox"), []
    handler = driver.script.add_javascript_error_handler(errors.append)
    yield FirefoxTab(driver, address)
    driver.script.remove_javascript_error_handler(handler)
    assert errors == []


@pytest.fixture(scope="session")
def pdftotext():
    return program("pdftotext")


@pytest.fixture(scope="session")
def scored():
    """Probabilities, two scores that are not probabilities, and a column for a rule."""
    rng = np.random.default_rng(0)
    risk = rng.beta(1, 6, 3000)
    margin = np.log(risk / (1 - risk))
    return pd.DataFrame(
        {
            "y": rng.random(len(risk)) < risk,
            "risk": risk,
            "strong": margin + 5,
            "weak": margin + rng.normal(4, 2, len(risk)),
            "hint": (risk + rng.normal(0, 0.1, len(risk))).round(2),
        }
    )


@pytest.fixture(scope="session")
def margins(scored):
    return lab.evaluate(scored, label="y", score=["weak", "strong"], details=True, **COSTS)


@pytest.fixture(scope="session")
def limited(scored):
    """A capacity and a rule, with no costs."""
    return lab.evaluate(scored, label="y", score="risk", rule="hint>0.3", capacity=0.01)


@pytest.fixture(scope="session")
def rare():
    rng = np.random.default_rng(0)
    risk = rng.beta(0.3, 150, 50_000)
    return lab.evaluate(rng.random(len(risk)) < risk, risk, false_alarm_cost=1, miss_cost=200)


@pytest.fixture(scope="session")
def call_list():
    return lab.cancel(
        shop(2500),
        label="y",
        features=["payment", "size", "value"],
        time="at",
        rule="payment=bank",
        value="value",
        action_cost=2,
        success_rate=0.2,
        capacity="3/day",
        currency="EUR",
    )


def classes(names, rows, **options):
    """Later classes are harder. Each text names its label."""
    rng = np.random.default_rng(0)
    labels = rng.integers(len(names), size=rows)
    scores = rng.random((rows, len(names)))
    scores[np.arange(rows), labels] += 1 - 0.8 * labels / len(names)
    scores = scores**8 / (scores**8).sum(axis=1, keepdims=True)
    return lab.evaluate(
        np.array(names)[labels],
        class_scores=dict(zip(names, scores.T, strict=True)),
        text=[f"message {n} is about {names[k]}" for n, k in enumerate(labels)],
        **options,
    )


@pytest.fixture(scope="session")
def many_classes():
    return classes([f"question_about_topic_{n}" for n in range(77)], 8000, min_precision=0.9)


@pytest.fixture(scope="session")
def twelve_classes():
    return classes([f"balance_not_updated_after_transfer_{n}" for n in range(12)], 1200)
