from lxml import html

from tabverify import Evidence, Result, Table

MARKUP = "<img src=x onerror=\"document.title='run'\"></script>"


def test_a_result_displays_as_its_table_with_the_evidence_lit():
    table = Table([["Region", "Stores"], ["Asia", "90"], [MARKUP, "1"]])
    result = Result(MARKUP, "entailed", {}, (Evidence(1, 1, "90", 1.0),), MARKUP, table=table)
    shown = html.fromstring(result._repr_html_())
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
