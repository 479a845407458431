import pytest

from tabverify.errors import InputError
from tabverify.readers import find_tables, parse_table


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("48<sup>2</sup>", "48²"),
        ("6.1 &times; 10<sup>&minus;5</sup>", "6.1 × 10⁻⁵"),
        ("4.1\n  <sup>\n a\n </sup>", "4.1ᵃ"),
        ("7<span style='vertical-align: super'>3</span>", "7³"),
        ("7<sup>q</sup>", "7^q"),
        ("2<sup>nd</sup>", "2nd"),
        ("H<sub>2</sub>O", "H2O"),
        ("71.5<sub>0.4</sub>", "71.5 (0.4)"),
        ("12<br>15", "12 15"),
        ("<p>12</p><p>15</p>", "12 15"),
        ("<b>1</b>,250", "1,250"),
        ("<span style='display:none'>00042</span>42<!-- 9 --><script>1</script>", "42"),
        ("<0.05", "<0.05"),
        ("<img src=tick.png alt=Yes>", "Yes"),
        ("<math><msup><mn>10</mn><mn>3</mn></msup><annotation>10^3</annotation></math>", "10³"),
    ],
)
def test_cell_text(markup, text):
    assert parse_table(f"<table><tr><td>x<td>{markup}<td>y</table>", "html").grid == (("x", text, "y"),)


def test_spans_and_header_cells():
    (found,) = find_tables(
        "<table><tr><th rowspan=2>Port<th colspan=2>Ships<tr><th>In<th>Out"
        "<tr><th rowspan=0>Oban<td>$<td>(4<td>)<tr><td colspan=x>3<td rowspan=9>5</table>",
        "html",
    )
    assert found.rows == [["Port", "Ships", ""], ["", "In", "Out"], ["Oban", "$", "(4", ")"], ["", "3", "5"]]
    assert found.spans == [(0, 0, 2, 1), (0, 1, 1, 2), (2, 0, 2, 1)]
    assert found.header_rows == [0, 1]


def test_a_footer_comes_last_and_a_span_stays_in_its_group():
    table = parse_table(
        "<table><thead><tr><td rowspan=3>Port<td>Ships<tfoot><tr><td>All<td>4</tfoot>"
        "<tbody><tr><td>Oban<td>4",
        "html",
    )
    assert table.grid == (("Port", "Ships"), ("Oban", "4"), ("All", "4"))


def test_tags_left_open_in_every_cell_lose_no_rows():
    table = parse_table("<table>" + "<tr><td><font size=2><b>a<td><p>1" * 400, "html")
    assert table.grid == (("a", "1"),) * 400


def test_caption_and_notes_beside_a_table_inside_a_layout():
    (found,) = find_tables(
        "<table><tr><td>menu<td><p>Trade rose.</p><p>Table 4: Ships by port</p><p>(in thousands)</p>\n"
        "<div><table id=ships><tr><th>Port<th>Ships<tr><td>Oban<td>4*</table></div>"
        "<p>* Estimated.</p><p>Table 4 shows ships.</p></table>",
        "html",
    )
    assert (found.name, found.id, found.line) == ("Table 4", "ships", 2)
    assert (found.caption, found.legend) == ("Ships by port (in thousands)", "* Estimated.")
    assert [element.tag for element in found.elements] == ["table", "p", "p", "p"]


def test_tables_after_the_end_of_the_document_are_read():
    assert len(find_tables("<html><body><table><tr><td>a</table></body></html>" * 3, "html")) == 3


def test_panels_share_their_figure_s_caption():
    panels = "<table><tr><td>a</table><table><tr><td>b</table>"
    tables = find_tables(f"<figure>{panels}<figcaption>Table 2. Tides</figcaption></figure>", "html")
    assert [(t.rows, t.name, t.caption) for t in tables] == [([[c]], "Table 2", "Tides") for c in "ab"]


def test_a_declared_charset_does_not_garble_text():
    assert parse_table("<meta charset=latin1><table><tr><td>Zoë", "html").grid == (("Zoë",),)


def test_jats():
    (found,) = find_tables(
        """<?xml version="1.0"?><!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS-archivearticle1.dtd">
        <article><table-wrap id="t2"><label>Table 2.</label>
        <caption><title>Growth</title><p>By diet</p></caption>
        <alternatives><graphic/><table><thead><tr><th>Diet</th><th>Gain<break/>(g)</th></tr></thead><tbody>
        <tr><td>Oats</td><td>&minus;14<xref ref-type="table-fn">1</xref></td></tr></tbody>
        </table></alternatives>
        <table-wrap-foot><fn><label>1</label><p>Dry.</p></fn></table-wrap-foot></table-wrap></article>""",
        "jats",
    )
    assert found.rows == [["Diet", "Gain (g)"], ["Oats", "−14¹"]]
    assert (found.name, found.id, found.caption, found.legend) == (
        "Table 2",
        "t2",
        "Growth By diet",
        "1 Dry.",
    )


@pytest.mark.parametrize("prefix", ["", "oasis:"])
def test_cals(prefix):
    xml = """<@table xmlns:oasis="urn:oasis"><@title>Yields</@title><@tgroup cols="4">
        <@colspec colname="a"/><@colspec colname="c" colnum="3"/><@colspec colname="d"/>
        <@spanspec spanname="both" namest="c" nameend="d"/>
        <@thead><@row><@entry morerows="1">Crop</@entry><@entry spanname="both">Tonnes</@entry></@row>
        <@row><@entry>Soil</@entry><@entry>Wet</@entry><@entry>Dry</@entry></@row></@thead>
        <@tbody><@row><@entry>Rye</@entry><@entry colname="d">3</@entry></@row>
        <@row><@entry namest="a" nameend="c">Oats</@entry><@entry>5</@entry></@row></@tbody>
        </@tgroup></@table>""".replace("@", prefix)
    table = parse_table(xml, "cals")
    assert table.grid == (
        ("Crop", "", "Tonnes", "Tonnes"),
        ("Crop", "Soil", "Wet", "Dry"),
        ("Rye", "", "", "3"),
        ("Oats", "Oats", "Oats", "5"),
    )
    assert (table.header_rows, table.caption) == ((0, 1), "Yields")


def test_an_external_entity_is_not_read(tmp_path):
    (tmp_path / "private.txt").write_text("kept out")
    xml = f'<!DOCTYPE t [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="&e; is not resolved"):
        parse_table(xml + "<table><tr><td>&e;</td></tr></table>", "xml")


def test_an_external_dtd_is_not_read(tmp_path):
    (tmp_path / "broken.dtd").write_text("this would not parse")
    xml = f'<!DOCTYPE t SYSTEM "{(tmp_path / "broken.dtd").as_uri()}"><table><tr><td>a</td></tr></table>'
    assert parse_table(xml, "xml").grid == (("a",),)


def test_malformed_xml_names_the_line():
    with pytest.raises(InputError, match=r"malformed XML: .*line 3"):
        parse_table("\n<table>\n<tr></table>", "xml")
