import html
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify.errors import InputError, LimitError

GRID = "<tr><th>Region</th><th>Stores</th></tr>" + "".join(
    f"<tr><td>{region}</td><td>{stores}</td></tr>" for region, stores in [("Europe", 182), ("Asia", 90)]
)
PIPES = "| Region | Stores |\n|---|---|\n| Europe | 182 |\n| Asia | 90 |\n"
TABULAR = r"\begin{tabular}{lr}Region & Stores\\ Europe & 182\\ Asia & 90\end{tabular}"

# By format: the source, then each claim as it is written there.
DOCUMENTS = {
    "markdown": (
        "---\ntitle: Asia has 1 store.\n---\n# Shops\n\n"
        "> **Europe** has [182](http://x.test/9.html)\n> stores. Hello there.\n\n"
        f"```\nAsia has 2 stores.\n```\n\nTable 1: Shops\n\n{PIPES}\n1. Asia has 90&nbsp;*stores*.\n",
        ["**Europe** has [182](http://x.test/9.html)\n> stores.", "Asia has 90&nbsp;*stores*."],
    ),
    "text": (
        f"Europe has 182\r\nstores. Hello.\r\n\r\n{PIPES}\n• Asia has 90 stores.",
        ["Europe has 182\r\nstores.", "Asia has 90 stores."],
    ),
    "html": (
        "<title>Asia has 1 store.</title><script>a<b; 'Asia has 2 stores.'</script>"
        "<p hidden>Europe has 182 stores.<p title='a>b'>Hello &amp; hi. Europe <b>has</b> 182\nstores&#46;"
        f"<!-- 3 --><div><table>{GRID}</table>Asia has<br>90 stores.</div>",
        ["Europe <b>has</b> 182\nstores&#46;", "Asia has<br>90 stores."],
    ),
    "xml": (
        '<?xml version="1.0"?><article><front><article-meta><volume>Asia 3</volume></article-meta></front>'
        "<body><sec><title>Shops</title><p>Europe has <italic>182</italic> stores.<table-wrap>"
        f"<label>Table 1</label><caption><p>Stores in 2 regions</p></caption><table>{GRID}</table>"
        "</table-wrap> Asia has 90 stores.</p></sec></body>"
        "<back><ref-list><ref>Asia has 4 stores.</ref></ref-list></back></article>",
        ["Europe has <italic>182</italic> stores.", "Asia has 90 stores."],
    ),
    "latex": (
        "\\newcommand{\\eu}{Europe}\\begin{document}\\section{Shops}\n"
        "Hello. \\eu{} has % Asia has 1 store.\n% more\n$182$ stores~\\cite{a}.\n"
        f"\\begin{{table}}\\caption{{Stores in 2 regions}}{TABULAR}\\end{{table}}\n"
        "\\begin{itemize}\\item Asia has \\textbf{90}~stores.\\end{itemize}\\end{document}Asia has 2 stores.",
        ["\\eu{} has % Asia has 1 store.\n% more\n$182$ stores~\\cite{a}.", "Asia has \\textbf{90}~stores."],
    ),
}


@pytest.mark.parametrize("format", DOCUMENTS)
def test_every_format_gives_the_same_claims_at_their_offsets(found, format):
    source, written = DOCUMENTS[format]
    report = found(source, format=format)
    assert [claim.text for claim in report.claims] == ["Europe has 182 stores.", "Asia has 90 stores."]
    assert [source[claim.start : claim.end] for claim in report.claims] == written
    assert [claim.line for claim in report.claims] == [
        source[: source.index(one)].count("\n") + 1 for one in written
    ]
    assert report.tables[0].grid == (("Region", "Stores"), ("Europe", "182"), ("Asia", "90"))
    figures = [figure for claim in report.claims for figure in claim.figures]
    assert [(source[one.start : one.end], one.status) for one in figures] == [
        ("182", "confirmed"),
        ("90", "confirmed"),
    ]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Asia", "Europe", "Café & Asia 🙂"]), st.sampled_from([" ", "\n", "\n\n"])
        ),
        min_size=1,
    ),
    st.sampled_from(["markdown", "html", "latex"]),
)
def test_offsets_hold_for_repeated_sentences(found, pieces, format):
    source = {"markdown": f"{PIPES}\n", "html": f"<table>{GRID}</table><p>", "latex": TABULAR}[format]
    expected = []
    for name, gap in pieces:
        sentence = f"{name} has 90 stores."
        written = sentence.replace("&", r"\&") if format == "latex" else html.escape(sentence)
        expected.append((len(source), len(source) + len(written), sentence))
        source += written + gap
    assert [(claim.start, claim.end, claim.text) for claim in found(source, format=format).claims] == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *(
                    "Asia has 90 stores. ",
                    "It has 5",
                    "<p>",
                    "</p>",
                    "<b>",
                    "<sup>2</sup>",
                    "<!--",
                    "&amp;",
                    "&x;",
                    "<",
                    "**",
                ),
                *(
                    "\n",
                    "\n\n",
                    "\r",
                    "\x0c",
                    "\0",
                    "# ",
                    "- ",
                    "```",
                    "{",
                    "}",
                    "%",
                    "$",
                    "\\item ",
                    "\\section{",
                    "\\x",
                    "|",
                ),
                *(
                    "<li>",
                    "<table>",
                    "<img alt='Asia has 3 stores.'>",
                    "; ",
                    " and ",
                    "\ud800",
                    PIPES,
                    TABULAR,
                ),
            ]
        ),
        max_size=14,
    ),
    st.sampled_from(["markdown", "text", "html", "latex"]),
)
def test_broken_markup_gives_a_report_or_a_refusal(found, regions, pieces, format):
    source = "".join(pieces)
    try:
        report = found(source, format=format, tables=[regions])
    except InputError:
        return
    assert all(0 <= claim.start < claim.end <= len(source) for claim in report.claims)
    assert all(0 <= x.start < x.end <= len(source) for claim in report.claims for x in claim.figures)
    report.to_html().encode()


def test_an_images_alt_text_does_not_shift_the_offsets(found, regions):
    source = "<img alt='Asia has 3 stores.'>Asia has 90 stores."
    claim = found(source, tables=[regions]).claims[-1]
    assert source[claim.start : claim.end] == "Asia has 90 stores."


def test_lines_without_full_stops_are_statements_but_wrapped_ones_are_not(found, regions):
    report = found(
        "Europe has 182 stores\nAsia has 90 stores\n\nThere are 90 stores in\nAsia", tables=[regions]
    )
    assert [claim.line for claim in report.claims] == [1, 2, 4]


def test_prose_in_a_chat_answers_fence_and_in_a_caption_is_read(found):
    caption = "Table 1: Stores in 2 regions. Europe has 182 stores."
    source = f"```markdown\nAsia has 90 stores.\n\n{caption}\n\n{PIPES}```\n"
    assert [source[c.start : c.end] for c in found(source).claims] == [
        "Asia has 90 stores.",
        "Europe has 182 stores.",
    ]


def test_a_table_that_only_frames_prose_is_prose(found):
    source = f"<table><tr><td>•</td><td>Asia has 90 stores.</td></tr></table><table>{GRID}</table>"
    report = found(source, format="html")
    assert ([claim.text for claim in report.claims], len(report.tables)) == (["Asia has 90 stores."], 1)


def test_latex_references_route_and_inputs_are_reported(found):
    floats = "".join(rf"\begin{{table}}\caption{{Shops}}\label{{{id}}}{TABULAR}\end{{table}}" for id in "abc")
    prose = r"Asia has 90 stores (Table~\ref{b}). \autoref{c} shows that Europe has 182 stores. \input{more}"
    report = found(prose + floats, format="latex")
    assert [(claim.table, claim.text) for claim in report.claims] == [
        (1, "Asia has 90 stores (Table 2)."),
        (2, "Table 3 shows that Europe has 182 stores."),
    ]
    assert r"\input{more} is not followed" in report.unread[0]


def docx(body):
    link = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    style = '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("word/styles.xml", f"<w:styles {space}>{style}</w:styles>")
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
    return data.getvalue()


def run(text, setting=""):
    return f"<w:r><w:rPr>{setting}</w:rPr><w:t>{text}</w:t></w:r>"


def cell(text, setting=""):
    return f"<w:tc><w:tcPr>{setting}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"


def test_docx_is_read_as_word_shows_it(found):
    rows = [
        cell("Region", '<w:vMerge w:val="restart"/>') + cell("Stores", '<w:gridSpan w:val="2"/>'),
        cell("", "<w:vMerge/>") + cell("2023") + cell("2024"),
        cell("Asia")
        + cell("80")
        + cell("90").replace("</w:p>", run("1", '<w:vertAlign w:val="superscript"/>') + "</w:p>"),
    ]
    report = found(
        docx(
            f'<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr>{run("Shops in 2024")}</w:p>'
            f"<w:p>{run('As')}{run('ia has ', '<w:b/>')}<w:del>{run('70')}</w:del><w:ins>{run('90')}</w:ins>"
            f"{run('0', '<w:vanish/>')}{run(' &lt;big&gt; stores.')}</w:p>"
            f"<w:p>{run('Table ')}<w:r><w:instrText>SEQ Table</w:instrText></w:r>{run('1. Shops')}</w:p>"
            f"<w:sdt><w:sdtContent><w:tbl><w:tr>{'</w:tr><w:tr>'.join(rows)}</w:tr></w:tbl>"
            "</w:sdtContent></w:sdt>"
        ),
        format="docx",
    )
    (claim,), (table,) = report.claims, report.tables
    assert (claim.line, report.source[claim.start : claim.end]) == (2, "Asia has 90 <big> stores.")
    assert (claim.place.section, claim.place.paragraph) == ("Shops in 2024", 1)
    assert table.name == "Table 1"
    assert table.grid == (("Region", "Stores", "Stores"), ("Region", "2023", "2024"), ("Asia", "80", "90¹"))


@pytest.mark.parametrize(
    ("content", "format", "message"),
    [
        (b"not a zip", "docx", "not a DOCX"),
        (b"\xd0\xcf\x11\xe0", "docx", "password"),
        ("text", "docx", "as bytes"),
        ("<a>", "xml", "malformed XML"),
        ("Asia has 90 stores.", "markdown", "no table"),
        (PIPES, "markdown", "no prose"),
        (b"caf\xe9", "text", "--encoding"),
        ("text", "odt", "not a document format"),
    ],
)
def test_refusals_name_their_cause(found, content, format, message):
    with pytest.raises(InputError, match=message):
        found(content, format=format)


def test_a_docx_that_expands_enormously_is_refused(found):
    with pytest.raises(LimitError):
        found(docx(" " * 9_000_000), format="docx")
