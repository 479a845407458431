import shutil

import pytest
from lxml import html

from tabverify import Evidence, Result, Table
from tabverify.audit import audit_text

MARKUP = "<img src=x onerror=\"document.title='run'\"></script>"
TEXT = f"Europe has 182 stores. Asia has 80 stores. Asia has 12 warehouses.\n\nHello {MARKUP}"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser, verifier, regions, tmp_path):
    table = Table([*regions, [MARKUP, "1", "2"]], caption=MARKUP, name=f"A {MARKUP}")
    path = tmp_path / "report.html"
    path.write_text(audit_text(verifier, TEXT, format="text", tables=[table]).to_html(), "utf-8")
    page, urls, errors = browser.new_page(), [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert (urls, errors) == ([path.as_uri()], [])


def lit(page):
    return page.locator('[data-lit="value"]').all_inner_texts()


def test_a_click_or_a_key_lights_the_cells_and_shows_the_calculation(page):
    assert lit(page) == ["90"]  # the page opens at the first refuted claim
    page.get_by_text("Europe has 182 stores.").first.click()
    assert lit(page) == ["182"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert lit(page) == ["90"]
    assert "not 80" in page.locator(".calculation:visible").inner_text()
    page.keyboard.press("p")
    assert lit(page) == ["182"]
    page.keyboard.press("Escape")
    assert lit(page) == []


def test_verdicts_have_signs_and_a_filter(page):
    assert page.locator(".sign:visible").all_inner_texts() == ["✓", "✗", "?"]
    page.get_by_role("checkbox", name="entailed").uncheck()
    page.get_by_role("checkbox", name="unknown").uncheck()
    assert page.locator(".sign:visible").all_inner_texts() == ["✗"]
    page.keyboard.press("n")
    assert lit(page) == ["90"]


def test_light_and_dark(page):
    def background():
        return page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.get_by_role("button", name="Light or dark").click()
    assert background() == light


def test_markup_stays_text(page):
    assert page.locator("img").count() == 0
    assert MARKUP in page.locator("main").inner_text()
    assert page.locator("figure").inner_text().count(MARKUP) == 3


def test_a_result_displays_as_its_table_with_the_evidence_lit(verifier, regions):
    shown = html.fromstring(
        verifier.check([*regions, [MARKUP, "1", "2"]], "Asia has 90 stores.")._repr_html_()
    )
    assert shown.xpath("//td[contains(@style, 'bold')]/text()") == ["90"]
    assert MARKUP in shown.text_content()
    assert not shown.xpath("//img")


def test_a_long_table_shows_its_evidence_and_its_spans_and_says_what_is_left_out():
    rows = [["Town", "Stores", ""], ["", "Old", "New"], *([f"T{n}", str(n), "1"] for n in range(500))]
    table = Table(rows, header_rows=2, spans=[(0, 0, 2, 1), (0, 1, 1, 2)])
    result = Result("s", "entailed", {}, (Evidence(402, 1, "400", 1.0),), "", table=table)
    shown = html.fromstring(result._repr_html_())
    assert shown.xpath("//td[@style]/text()") == ["400"]
    assert (shown.xpath("//th[@rowspan=2]/text()"), shown.xpath("//th[@colspan=2]/text()")) == (
        ["Town"],
        ["Stores"],
    )
    assert "Not shown: 497 rows" in shown.text_content()
