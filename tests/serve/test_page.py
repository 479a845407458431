"""The root page, in a real browser."""

import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

TEXT = "The rain of Oslo is 763. The rain of Rome is 686."
PATIENCE = 30_000  # ms


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, server):
    page, urls, errors = browser.new_page(), [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(server.url)
    yield page
    page.close()
    assert not errors
    assert set(urls) <= {f"{server.url}/", f"{server.url}/v1/audit"}


def check(page, table, text):
    page.get_by_label("Table").fill(table)
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Check").click()
    return page.frame_locator("iframe")


def test_a_pasted_table_in_any_format_gives_a_report_that_works(page):
    tables = [
        "City\tRain\nOslo\t763\nRome\t586\n",
        "| City | Rain |\n|---|--:|\n| Oslo | 763 |\n| Rome | 586 |",
        "<table><tr><th>City<th>Rain<tr><td>Oslo<td>763<tr><td>Rome<td>586</table>",
        r"\begin{tabular}{lr} City & Rain \\ Oslo & 763 \\ Rome & 586 \end{tabular}",
    ]
    for number, table in enumerate(tables):
        report = check(page, table, f"# Paste {number}\n\n{TEXT}")
        expect(report.get_by_role("heading")).to_have_text(f"Paste {number}", timeout=PATIENCE)
        expect(report.locator(".claim.refuted")).to_contain_text("Rome is 686")
        report.locator(".claim.entailed").click()
        expect(report.locator("[data-lit=value]")).to_have_text("763")


def test_the_example_finds_its_false_claim(page):
    page.get_by_role("button", name="Try an example").click()
    expect(page.frame_locator("iframe").locator(".claim.refuted")).to_contain_text("South", timeout=PATIENCE)


def test_markup_stays_text_and_an_error_replaces_the_report(page):
    markup = "<img src=x onerror=alert(1)>"
    report = check(page, f"City,Rain\nOslo,763\nRome,586\n{markup},1", TEXT)
    expect(report.get_by_text(markup)).to_be_visible(timeout=PATIENCE)
    check(page, "", TEXT)
    expect(page.get_by_role("alert")).to_contain_text("no table", timeout=PATIENCE)
    expect(page.locator("iframe")).to_have_count(0)
