"""The report's page, in a real browser."""

import base64
import re
import shutil
import subprocess

import pytest

from tabverify import Table

MARKUP = "<img src=x onerror=\"document.title='run'\"></script>"
# The texts of those elements that a reader can see whole, with nothing drawn over them.
IN_VIEW = """(elements) => elements.filter((element) => {
  const box = element.getClientRects()[0];
  return box && [[box.left + 3, box.top + 3], [box.right - 3, box.bottom - 3]].every(
    (point) => element.contains(document.elementFromPoint(...point)));
}).map((element) => element.textContent)"""


@pytest.fixture
def show(browser, tmp_path):
    context, path, urls, errors = browser.new_context(), tmp_path / "report.html", set(), []

    def show(report, viewport=None):
        path.write_text(report.to_html(), "utf-8")
        page = context.new_page()
        page.set_viewport_size(viewport or {"width": 1280, "height": 800})
        page.on("request", lambda request: urls.add(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return page

    yield show
    context.close()
    assert (urls, errors) == ({path.as_uri()}, [])


def in_view(page, selector):
    return page.locator(selector).evaluate_all(IN_VIEW)


def lit(page):
    return in_view(page, "aside [data-lit]")


def test_it_leads_with_the_figures_and_says_what_was_not_checked(show, report):
    page = show(report)
    counts = [" ".join(text.split()) for text in page.locator("#counts label").all_inner_texts()]
    assert counts == ["✗ 1 refuted + 1 claim", "✓ 4 confirmed", "? 1 untraced"]
    unchecked = page.locator("#unchecked").inner_text()
    assert all(part in unchecked for part in ["1 figure could not", "30 of 35 paragraphs", "A chart was not"])


def test_a_report_of_nothing_does_not_read_as_clean(show, make_report):
    page = show(make_report("Sales rose 4%.", [Table([["a", "b"], ["c", "1"]])], []))
    assert in_view(page, "#unchecked li")[0].startswith("Nothing in this text could be checked")
    assert page.get_by_role("button", name="Next").is_disabled()


def test_it_opens_at_the_first_flag_with_verdict_cell_and_labels_in_view(show, report, viewport):
    page = show(report, viewport)
    assert in_view(page, "[aria-current]") == ["3,101,000✗"]
    assert "3,101,000 should be 3,011,000" in in_view(page, "aside .verdict")[0]
    assert in_view(page, "aside .calculation") == ["Cost of sales, December 2024"]
    assert in_view(page, "aside th") == ["Item", "December 2024", "Cost of sales"]
    assert lit(page) == ["3,011,000"] and "⋯" in in_view(page, "aside td.gap")
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_cells_far_apart_show_together_with_gap_marks(show, report, viewport):
    page = show(report, viewport)
    page.get_by_role("button", name="Next").click()
    assert lit(page) == ["14", "805"]
    assert page.locator("aside tr.gap").count() == 3


def test_the_whole_table_keeps_its_headers_and_labels_pinned(show, report, viewport):
    page = show(report, viewport)
    page.get_by_role("button", name="Whole table").click()
    assert lit(page) == ["3,011,000"] and {"December 2024", "Cost of sales"} <= set(in_view(page, "aside th"))
    page.keyboard.press("n")
    page.get_by_role("button", name="Whole table").click()
    page.locator("aside .grid").evaluate("grid => grid.scrollTop = grid.scrollHeight")
    assert {"Parcels", "Depot 150"} <= set(in_view(page, "aside th")) and in_view(page, "aside .verdict")


def test_clicks_keys_and_buttons_step_through_what_the_filter_leaves(show, report):
    page = show(report)
    page.get_by_role("button", name="4,011,000").click()
    assert lit(page) == ["4,011,000"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert lit(page) == ["3,011,000"]
    page.keyboard.press("p")
    page.get_by_role("button", name="Previous").click()
    assert (lit(page), in_view(page, "[aria-current]")) == (["4,000,000"], ["4,000,000✓"])
    page.get_by_role("checkbox", name="confirmed").uncheck()
    page.get_by_role("checkbox", name="untraced").uncheck()
    assert page.locator(".sign:visible").all_inner_texts() == ["✗", "✗"] and lit(page) == []
    page.keyboard.press("p")
    assert in_view(page, "aside .calculation, #position") == ["2 of 2", "Depot 150 has the most parcels."]
    page.keyboard.press("Escape")
    assert in_view(page, "#hint")
    page.get_by_text("Depot 7 leads with").click(position={"x": 5, "y": 5})
    assert in_view(page, "#position") == ["2 of 2"]


def test_light_and_dark(show, report):
    def background():
        return page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")

    page = show(report)
    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.get_by_role("button", name="Light or dark").click()
    assert background() == light


def test_it_prints_dark_on_white_and_within_the_page(show, report):
    page = show(report, {"width": 680, "height": 900})
    page.get_by_role("button", name="Light or dark").click()
    page.emulate_media(media="print", color_scheme="dark")
    colours = page.locator("body").evaluate(
        "b => [getComputedStyle(b).color, getComputedStyle(b).backgroundColor]"
    )
    assert colours == ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]
    assert page.evaluate("document.documentElement.scrollWidth") == 680
    assert page.locator(".calculation:visible").all_inner_texts() == [
        "Cost of sales, December 2024",
        "Depot 150 has the most parcels.",
    ]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
def test_the_printed_pages_hold_every_cell_of_a_wide_table(show, report):
    assert_whole(show(report).pdf(), report)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
def test_firefox_prints_it_whole(firefox, report, tmp_path):
    (tmp_path / "report.html").write_text(report.to_html(), "utf-8")
    firefox.navigate((tmp_path / "report.html").as_uri())
    printed = firefox._send_message("WebDriver:Print", {"shrinkToFit": False}, key="value")
    assert_whole(base64.b64decode(printed), report)


def test_firefox_shows_the_flag_and_its_evidence(firefox, report, viewport, tmp_path):
    def seen(selector):
        return firefox.execute_script(f"return ({IN_VIEW})([...document.querySelectorAll('{selector}')])")

    # In a frame, since its window cannot be as narrow as a phone.
    frame = '<iframe src="report.html" width="{width}" height="{height}"></iframe>'.format(**viewport)
    (tmp_path / "frame.html").write_text(frame)
    (tmp_path / "report.html").write_text(report.to_html(), "utf-8")
    firefox.navigate((tmp_path / "frame.html").as_uri())
    firefox.switch_to_frame(0)
    firefox.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    assert seen("[aria-current], aside [data-lit]") == ["3,101,000✗", "3,011,000"]
    assert seen("aside th") == ["Item", "December 2024", "Cost of sales"] and seen("aside .verdict")
    firefox.find_element("id", "next").click()
    assert seen("aside [data-lit]") == ["14", "805"]


def assert_whole(pdf, report):
    printed = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    words = set(printed.stdout.decode().split())
    assert {cell for row in report.tables[0].grid[1:] for cell in row[1:]} <= words
    assert "Depot 150 has the most parcels." in printed.stdout.decode()


def test_users_text_is_shown_as_written_and_lists_keep_their_numbers(show, make_report, report):
    source = f"Both 2*3% and 4*5% hold, as x<y and y>z. {MARKUP}"
    table = Table([["a", "b"], [MARKUP, "1"]], caption=MARKUP, name=f"A {MARKUP}")
    figures = [(MARKUP, "refuted", MARKUP, MARKUP, [(0, 1, 1)])]
    page = show(make_report(source, [table], [(source, "refuted", MARKUP, figures)], "text", (MARKUP,)))
    assert page.locator("img").count() == 0
    assert page.locator("main > p").inner_text() == f"{source}✗"
    assert page.locator("aside").inner_text().count(MARKUP) == 6
    items = show(report).locator(".item").all_text_contents()
    assert [re.match(r"\S+", item)[0] for item in items] == ["3.", "4.", "5.", "6."]


def test_a_long_report_lays_out_one_finding_at_a_time(show, make_report):
    table = Table([["Depot", "Vans"], *([f"Depot {n}", n] for n in range(1, 2001))])
    claims = [
        (f"Depot no. {n} has vans: {n}x.", "entailed", "", [(f"{n}x", "confirmed", None, "", [(0, n, 1)])])
        for n in range(1, 2001)
    ]
    report = make_report("\n\n".join(claim[0] for claim in claims), [table], claims)
    page = show(report)
    page.keyboard.press("p")
    assert lit(page) == ["2000"] and page.locator(".finding").count() == 1
    assert len(report.to_html()) < 1500 * len(claims)


def test_a_table_that_fits_is_shown_whole(show, make_report):
    table = Table([["City", "Rain", "Sun"], ["Oslo", "763", "1668"], ["Rome", "586", "2473"]])
    page = show(
        make_report(
            "Rome is wetter.", [table], [("Rome is wetter.", "refuted", "586 < 763", [(1, 1), (2, 1)])]
        )
    )
    assert lit(page) == ["763", "586"] and "2473" in in_view(page, "aside td")
