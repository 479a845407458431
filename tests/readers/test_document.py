import pytest

from tabverify.readers import Place, open_document, read_document

GRID = "<table><tr><th>Town<th>Inns<tr><td>Ely<td>4</table>"
SOURCES = {
    "markdown": "# Inns\n\n## East\n\nAll is well.\n\nTable 1. Beds\n\n"
    "| Town | Inns |\n|-|-|\n| Ely | 4 |\n\n"
    "Note: Counted in May.\n\n## West\n\n3. Ely grew.\n3. Hull shrank.\n",
    "html": "<h1>Inns</h1>\n<h2>East</h2>\n<p>All is well.\n<p>Table 1. Beds</p>\n"
    f"{GRID}\n<p>Note: Counted in May.\n<h2>West</h2>\n<ol start=3><li><p>Ely grew.<li>Hull shrank.</ol>",
}


@pytest.mark.parametrize("format", SOURCES)
def test_a_passage_knows_its_kind_its_headings_and_its_tables(format):
    document = read_document(SOURCES[format], format)
    assert [(p.text, p.role, p.number, p.headings, p.tables_before, p.table) for p in document.passages] == [
        ("Inns", "heading", "", (), 0, None),
        ("East", "heading", "", ("Inns",), 0, None),
        ("All is well.", "paragraph", "", ("Inns", "East"), 0, None),
        ("Table 1. Beds", "caption", "", ("Inns", "East"), 0, 0),
        ("Note: Counted in May.", "note", "", ("Inns", "East"), 1, 0),
        ("West", "heading", "", ("Inns",), 1, None),
        ("Ely grew.", "item", "3.", ("Inns", "West"), 1, None),
        ("Hull shrank.", "item", "4.", ("Inns", "West"), 1, None),
    ]
    assert all(p.text in SOURCES[format][p.start : p.end] for p in document.passages)


@pytest.mark.parametrize(
    ("format", "text"), [*SOURCES.items(), ("latex", "One % note\ntwo.\n\nThree.")], ids=[*SOURCES, "latex"]
)
@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_line_endings_change_nothing(format, text, ending):
    def reading(document):
        return [(p.text, p.role, document.place(p.start)) for p in document.passages]

    assert reading(read_document(text.replace("\n", ending), format)) == reading(read_document(text, format))


def test_a_table_of_invisible_characters_is_none():
    assert read_document("<table><tr><td>&#8203;<td>&nbsp;</table>", "html").tables == []


def test_a_place_has_a_line_unless_the_file_is_minified(tmp_path):
    path = tmp_path / "inns.html"
    path.write_text(SOURCES["html"])
    document = open_document(path)
    assert document.place(document.passages[-1].start) == Place(line=8, section="West", paragraph=2)
    assert list(map(str, document.table_places())) == ["line 5, “East”"]
    path.write_text(SOURCES["html"].replace("\n", ""))
    document = open_document(path)
    assert str(document.place(document.passages[-1].start)) == "“West”, paragraph 2"
