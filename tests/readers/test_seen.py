"""What a reader sees is what is read, in a table and in prose alike."""

import pytest

from tabverify.readers import find_tables, parse_table, read_document

SHEET = (
    "<style>.n{vertical-align:super} td .old,p .old{text-decoration:line-through} .off{display:none}"
    ".wide{display:none} @media(min-width:600px){.wide{display:inline}} @media print{.ink{display:none}}"
    "a:::bad{display:none} .off.on{display:inline} body{display:none}</style>"
)
HTML = [
    ("<del>71</del><ins>68</ins>", "68"),
    ("<s>71</s> 68", "68"),
    ("<span style='text-decoration: underline line-through'>71</span>68", "68"),
    ("<span class=old>71</span>68<span class=off>9</span>", "68"),
    ("<span class=wide>6</span><span class=ink>8</span><span class='off on'>0</span>", "680"),
    ("68<span class=n>2</span>", "68²"),
    ("68<a href='#n2'>2</a>", "68²"),
    ("68<span><a href='notes.html'>2</a></span>", "68²"),
    ("68<a role=doc-noteref>b</a>", "68ᵇ"),
    ("68<font style='top:-.4em; font-size:6pt; position:relative'>2</font>", "68²"),
    ("68<span style='position:relative;bottom:4px'>2</span>", "68²"),
    ("68<small style='vertical-align:3px'>2</small>", "68²"),
    ("68<span style='font-size:70%;vertical-align:top'>2</span>", "68²"),
    ("$<span style='font-size:9pt;vertical-align:top'>68</span>", "$68"),
    ("$<span style='position:relative;top:-1px'>68</span>", "$68"),
    ("see <a href='#t'>2</a>", "see 2"),
    ("68<font face=Symbol>±</font>2 <span style='font-family:Symbol'>m</span>g", "68±2 μg"),
    (
        "<math><mn>2</mn><mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math>",
        "2 1/(n+1)",
    ),
    ("<math><mroot><mn>8</mn><mn>3</mn></mroot></math>", "³√8"),
]
XML = [
    ("68<xref ref-type='bibr'>2</xref>", "68[2]"),
    ("68 [<xref ref-type='bibr'>2</xref>, <xref ref-type='bibr'>3</xref>]", "68 [2, 3]"),
    ("68<sup><xref ref-type='bibr'>2</xref></sup>", "68²"),
    ("68<superscript>2</superscript> H<subscript>2</subscript>O", "68² H2O"),
    ("<strike>71</strike>68", "68"),
    ("<emphasis role='strikethrough'>71</emphasis><phrase revisionflag='deleted'>70</phrase>68", "68"),
]
MARKDOWN = [
    ("~~71~~ 68", "68"),
    ("<del>71</del>68", "68"),
    ("68[2](#note)", "68²"),
    ("~5 to ~7", "~5 to ~7"),
    ("2*3% and 4*5%", "2*3% and 4*5%"),
    ("(a+b)*(c+d) and (e)*(f), 2**3 and 4**5", "(a+b)*(c+d) and (e)*(f), 2**3 and 4**5"),
    ("*very* **big** `2*3`", "very big 2*3"),
    ("x<y and y>z", "x<y and y>z"),
    ("a<b and b>c <b>so</b> List<int>", "a<b and b>c so List<int>"),
    ("2^3+4^5", "2^3+4^5"),
]
LATEX = [
    (r"\sout{71} 68", "68"),
    (r"\replaced{68}{71}\iffalse 9\fi", "68"),
    (r"68\raisebox{1ex}{2}", "68²"),
    (r"$\frac{n+1}{2}$", "(n+1)/2"),
]
PAGES = {
    "html": SHEET + "<p>Is {0} so<table><tr><td>x<td>{0}<td>y</table>",
    "xml": "<doc><para>Is {0} so</para><table><row><entry>x</entry><entry>{0}</entry></row></table></doc>",
    "markdown": "Is {0} so\n\n| x | {0} |\n|-|-|",
    "latex": r"Is {0} so\begin{tabular}{ll}x & {0}\end{tabular}",
}
CASES = dict(zip(PAGES, [HTML, XML, MARKDOWN, LATEX], strict=True))


@pytest.mark.parametrize(("format", "written", "seen"), [(f, *case) for f in CASES for case in CASES[f]])
def test_text(format, written, seen):
    document = read_document(PAGES[format].replace("{0}", written), format)
    assert document.tables[0].rows[0][1] == seen
    assert [passage.text for passage in document.passages] == [f"Is {seen} so"]


@pytest.mark.parametrize(
    ("format", "source"),
    [("html", "<p>It was <del>68.4</del> <ins>68.5</ins> kg"), ("markdown", "It was ~~68.4~~ 68.5 kg")],
)
def test_a_figure_is_not_located_in_the_struck_one_beside_it(format, source):
    document = read_document(source, format)
    (passage,) = document.passages
    ((start, end),) = document.source.locate(passage.text, passage.start, passage.end, [(7, 11)])
    assert source[start:end] == "68.5"


def test_a_hidden_row_goes_and_an_invisible_cell_keeps_its_place():
    table = parse_table(
        f"{SHEET}<table><tr><th style='visibility:hidden'>x<th>In<th class=off>Key<th>Out"
        "<tr hidden><td>Old<td>1<td>2<tr><td>Oban<td style='text-decoration:line-through'>3<td>4"
        "<tbody class=off><tr><td>Gone<td>5<td>6</tbody></table>",
        "html",
    )
    assert table.grid == (("", "In", "Out"), ("Oban", "", "4"))


def test_a_hidden_table_is_left_out_and_said_to_be():
    document = read_document("<div hidden><table><tr><td>a</table></div><table><tr><td>b</table>", "html")
    assert [found.rows for found in document.tables] == [[["b"]]]
    assert "Hidden tables" in document.unread[0]


def test_a_cals_head_may_name_its_own_columns():
    table = parse_table(
        "<table><tgroup><colspec colname='a'/><colspec colname='b'/><thead><colspec colname='x'/>"
        "<colspec colname='y'/><row><entry colname='y'>In</entry></row></thead>"
        "<tbody><row><entry>Oban</entry><entry>4<footnote><para>2 late.</para></footnote></entry></row>"
        "</tbody></tgroup></table>",
        "xml",
    )
    assert (table.grid, table.legend) == ((("", "In"), ("Oban", "4")), "2 late.")


def test_captions_under_html_tables_are_not_given_to_the_next_table():
    page = "".join(f"<table><tr><td>{n}</table><p>Table {n}. Part {n}</p>" for n in "12")
    assert [(t.rows, t.name) for t in find_tables(page, "html")] == [
        ([["1"]], "Table 1"),
        ([["2"]], "Table 2"),
    ]


def test_the_scale_at_the_end_of_a_long_paragraph_is_the_caption():
    page = f"<p>{'Trade was brisk. ' * 12}Fees were as follows (in thousands):</p><table><tr><td>1</table>"
    assert find_tables(page, "html")[0].caption == "Fees were as follows (in thousands):"
