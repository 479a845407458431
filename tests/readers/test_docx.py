import io
import zipfile

import pytest

from tabverify.readers import read_document, read_table

SPACES = 'xmlns:w="urn:w" xmlns:m="urn:m"'
STYLES = (
    '<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
    '<w:style w:styleId="Mark"><w:basedOn w:val="Up"/></w:style>'
    '<w:style w:styleId="Cut"><w:basedOn w:val="Cut"/><w:rPr><w:dstrike/></w:rPr></w:style>'
    '<w:style w:styleId="Part"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
)
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="3"/>'
    '<w:lvlText w:val="%1."/></w:lvl>'
    '<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)


def docx(body):
    link = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("word/styles.xml", f"<w:styles {SPACES}>{STYLES}</w:styles>")
        archive.writestr("word/numbering.xml", f"<w:numbering {SPACES}>{NUMBERING}</w:numbering>")
        archive.writestr("word/document.xml", f"<w:document {SPACES}><w:body>{body}</w:body></w:document>")
    return data.getvalue()


def run(text, setting=""):
    return f"<w:r><w:rPr>{setting}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(runs, setting=""):
    return f"<w:p><w:pPr>{setting}</w:pPr>{runs}</w:p>"


def row(*cells, setting=""):
    return f"<w:tr><w:trPr>{setting}</w:trPr>{''.join(f'<w:tc>{paragraph(c)}</w:tc>' for c in cells)}</w:tr>"


def sign(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def math(name, **parts):
    inner = "".join(f"<m:{part}><m:r><m:t>{text}</m:t></m:r></m:{part}>" for part, text in parts.items())
    return f"<m:oMath><m:{name}>{inner}</m:{name}></m:oMath>"


@pytest.mark.parametrize(
    ("runs", "seen"),
    [
        (sign("Symbol", "F02D") + run("68"), "−68"),
        (run("68") + sign("Symbol", "F0B1") + run("2"), "68±2"),
        (run("³", '<w:rFonts w:ascii="Symbol"/>') + run("68"), "≥68"),
        (run("68") + run("\uf0b4") + run("2"), "68×2"),
        (sign("Wingdings", "F0FC"), "✓"),
        (run("6") + sign("Webdings", "F061") + sign("Symbol", "D800") + run("8"), "6\ufffd\ufffd8"),
        (
            run("71", "<w:strike/>")
            + run("70", '<w:rStyle w:val="Cut"/>')
            + run("68", '<w:strike w:val="0"/>'),
            "68",
        ),
        (run("68") + run("2", '<w:rStyle w:val="Mark"/>'), "68²"),
        (run("68") + run("2", '<w:rStyle w:val="FootnoteReference"/>'), "68²"),
        (run("68") + run("2", '<w:position w:val="6"/>'), "68²"),
        (run("68", '<w:position w:val="2"/>'), "68"),
        (run("6") + run("8", '<w:rStyle w:val="Up"/><w:vertAlign w:val="baseline"/>'), "68"),
        (math("sSup", e="10", sup="-3"), "10⁻³"),
        (run("2") + math("f", num="1", den="n+1"), "2 1/(n+1)"),
        (math("rad", e="16"), "√16"),
    ],
)
def test_text_is_read_as_word_shows_it(runs, seen):
    document = read_document(docx(f"{paragraph(runs)}<w:tbl>{row(run('x'), runs)}</w:tbl>"), "docx")
    assert (document.passages[0].text, document.tables[0].rows) == (seen, [["x", seen]])


def test_a_table_is_taken_from_a_word_file_without_its_hidden_rows(tmp_path):
    rows = row(run("Port"), run("Ships")) + row(run("Old"), run("9"), setting="<w:hidden/>")
    (tmp_path / "ports.docx").write_bytes(docx(f"<w:tbl>{rows}{row(run('Oban'), run('4'))}</w:tbl>"))
    assert read_table(tmp_path / "ports.docx").grid == (("Port", "Ships"), ("Oban", "4"))


def test_lists_keep_their_numbers_and_places_name_the_section():
    items = [
        paragraph(run("Item"), f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>')
        for depth in (0, 1, 1, 0, 1)
    ]
    document = read_document(
        docx(paragraph(run("Ports"), '<w:pStyle w:val="Part"/>') + "".join(items)), "docx"
    )
    assert [passage.number for passage in document.passages] == ["", "3.", "(a)", "(b)", "4.", "(a)"]
    assert str(document.place(document.passages[2].start)) == "“Ports”, paragraph 2"
