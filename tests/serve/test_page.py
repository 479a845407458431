"""The root page, in a real browser."""

import io
import zipfile

import pytest
from openpyxl import Workbook, load_workbook

expect = pytest.importorskip("playwright.sync_api").expect

TEXT = "The rain of Oslo is 763. The rain of Rome is 568."
CELLS = "City\tRain\r\nOslo\t763\r\nRome\t586\r\n"  # as Excel copies them
FLAG = ".claim:has(.mark.refuted)"


@pytest.fixture
def open_page(browser):
    context, urls, errors = browser.new_context(permissions=["clipboard-read", "clipboard-write"]), set(), []

    def open_page(server, viewport=None):
        page = context.new_page()
        page.set_viewport_size(viewport or {"width": 1280, "height": 800})
        page.on("request", lambda request: urls.add(request.url.removeprefix(server.url)))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url)
        return page

    yield open_page
    context.close()
    assert not errors and urls <= {"/", "/review"}


@pytest.fixture
def page(open_page, server):
    return open_page(server)


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def check(page, table=None, text=None):
    for name, content in (("Tables", table), ("Text", text)):
        if content is not None:
            box(page, name).fill(content)
    page.get_by_role("button", name="Check", exact=True).click()
    return page.frame_locator("iframe")


def choose(page, button, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def download(page, link):
    with page.expect_download() as saving:
        page.get_by_role("link", name=link).click()
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def docx(text):
    file = io.BytesIO()
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file, "w") as archive:
        link = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        body = f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>"
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{namespace}">{body}</w:document>')
    return file.getvalue()


def workbook(rows):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def test_a_docx_with_a_workbook_becomes_a_saved_report_and_ledger(open_page, server, viewport, rows):
    page = open_page(server, viewport)
    choose(page, "Choose a document", {"weather.docx": docx(TEXT)})
    choose(
        page, "Choose table files", {"rain.xlsx": workbook(rows), "staff.csv": b"Team,Staff\nRed,4\nBlue,9"}
    )
    report = check(page)
    expect(report.locator(FLAG)).to_contain_text("Rome is 568")
    for part in (".verdict", "[data-lit] >> nth=0"):
        expect(report.locator(f"aside {part}")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    page.get_by_text("How the 2 tables were read").click()
    expect(page.locator("#understood")).to_contain_text("staff.csv 2 rows, 2 columns, 1 header row")
    name, saved = download(page, "Download the report")
    assert name == "weather-report.html" and b"568" in saved and b"weather.docx" in saved
    sheet = load_workbook(io.BytesIO(download(page, ".xlsx")[1])).active
    assert [row[2] for row in sheet.values].count("refuted") == 1
    assert b'"refuted"' in download(page, ".csv")[1]


def test_a_pdf_becomes_a_saved_report(open_page, server, viewport, browser, rows):
    printer = browser.new_page()
    cells = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    printer.set_content(
        f"<h1>Weather</h1><p>{TEXT}</p><table border=1 cellspacing=0 cellpadding=8>{cells}</table>"
    )
    printed = printer.pdf()
    printer.close()
    page = open_page(server, viewport)
    choose(page, "Choose a document", {"weather.pdf": printed})
    expect(check(page).locator(FLAG)).to_contain_text("Rome is 568")
    assert download(page, "Download the report")[0] == "weather-report.html"


def test_a_pasted_answer_with_a_question_is_guarded(open_page, server, viewport):
    page = open_page(server, viewport)
    page.evaluate("cells => navigator.clipboard.writeText(cells)", CELLS)
    box(page, "Tables").press("ControlOrMeta+v")
    box(page, "Question").fill("How much rain falls?")
    expect(check(page, text=TEXT).locator("#guard")).to_contain_text("Fail")
    expect(page.frame_locator("iframe").locator("#status")).to_be_in_viewport()
    assert b"How much rain falls?" in download(page, "Download the report")[1]


def test_dropped_files_are_taken_and_can_be_removed(page):
    drop = """([side, name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.getElementById(side).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    box(page, "Text").fill("My own words")
    page.evaluate(drop, ["text", "notes.md", TEXT])
    page.evaluate(drop, ["table", "rain.tsv", CELLS])
    expect(check(page).locator(FLAG)).to_contain_text("Rome")
    page.get_by_role("button", name="Remove notes.md").click()
    expect(box(page, "Text")).to_have_value("My own words")
    expect(page.get_by_role("status")).to_contain_text("out of date")


def test_typed_work_outlasts_the_example_a_reload_and_a_failure(page):
    check(page, "asdf", TEXT)
    expect(page.get_by_role("alert")).to_contain_text("does not read as a table")
    page.reload()
    expect(box(page, "Text")).to_have_value(TEXT)
    page.get_by_role("button", name="Try an example").click()
    expect(page.frame_locator("iframe").locator(FLAG)).to_contain_text("South")
    page.reload()
    page.get_by_role("button", name="Back to my work").click()
    assert (box(page, "Text").input_value(), box(page, "Tables").input_value()) == (TEXT, "asdf")


def test_a_report_is_stale_while_its_text_differs_and_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)>"
    report = check(page, f"City,Rain,{markup}\nOslo,763,1\nRome,586,2", TEXT)
    expect(report.locator("main").get_by_text(markup).first).to_be_visible()
    expect(page.locator("#understood")).to_contain_text(markup)
    expect(page.locator("#stale")).to_be_hidden()
    box(page, "Text").fill(f"{TEXT} More.")
    expect(page.locator("#stale")).to_be_visible()
    box(page, "Text").fill(TEXT)
    expect(page.locator("#stale")).to_be_hidden()


def test_messages_speak_of_the_pages_controls(page):
    def says(message):
        expect(page.get_by_role("alert")).to_contain_text(message)
        assert "--" not in page.get_by_role("alert").inner_text()

    check(page, TEXT, CELLS)
    says("swapped")
    check(page, "", TEXT)
    says("choose or paste one under Tables")
    choose(
        page, "Choose table files", {"rain.csv": "City,Rain\nMalmö,1\nOslo,763\nRome,586".encode("cp1252")}
    )
    check(page)
    says("rain.csv: the file is not utf-8 text: choose its encoding under Options")
    page.get_by_label("Encoding").select_option("cp1252")
    expect(check(page).locator(FLAG)).to_contain_text("Rome")
    for name, data, message in [
        ("rain.xlsx", workbook([["a"]]), "choose it under Tables"),
        ("notes.bin", b"x", "save it with the ending"),
        ("long.md", b"x" * 2**20, "too large"),
    ]:
        choose(page, "Choose a document", {name: data})
        check(page)
        says(message)


def test_a_long_check_shows_progress_and_cancelling_stops_its_worker(open_page, start_server):
    server = start_server("--workers=1")
    page = open_page(server)
    text = "\n\n".join(f"The rain of Oslo is {n}." for n in range(20_000))
    choose(page, "Choose a document", {"long.md": text.encode()})
    check(page, CELLS)
    expect(page.locator("#doing")).to_contain_text("Checked")
    with server.paused():
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("alert")).to_contain_text("cancelled")
        server.wait_for("tabverify_worker_restarts_total", 1)
    server.wait_for("tabverify_body_bytes", 0)
    page.get_by_role("button", name="Remove long.md").click()
    expect(check(page, text=TEXT).locator(FLAG)).to_contain_text("Rome")


def test_firefox_takes_a_document_and_a_workbook_to_a_report(firefox, server, rows, tmp_path):
    firefox.navigate(server.url)
    for box, name, data in (("document", "weather.docx", docx(TEXT)), ("files", "rain.xlsx", workbook(rows))):
        (tmp_path / name).write_bytes(data)
        firefox.find_element("id", f"{box}-input").send_keys(str(tmp_path / name))
    firefox.find_element("id", "check").click()
    assert (
        firefox.find_element("css selector", "#save-report[href]").get_attribute("download")
        == "weather-report.html"
    )
    firefox.switch_to_frame(firefox.find_element("tag name", "iframe"))
    assert "Refuted" in firefox.find_element("css selector", "aside .verdict").text
