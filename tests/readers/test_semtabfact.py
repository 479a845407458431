import pytest

from tabverify.errors import InputError
from tabverify.readers import parse_table
from tabverify.readers.semtabfact import read_document

XML = b"""<document><table id="Table 4"><caption text=" Seed   mass "/><legend text="Dry."/>
<row row="0"><cell row-start="0" row-end="1" col-start="0" col-end="0" text="Plant"/>
 <cell row-start="0" row-end="0" col-start="1" col-end="2" text="Mass">
  <evidence statement_id="0" type="relevant" version="0"/>
  <evidence statement_id="0" type="irrelevant" version="1"/>
  <evidence statement_id="1" type="" version=""/></cell></row>
<row row="1"><cell row-start="1" row-end="1" col-start="2" col-end="2" text="Max">
  <evidence statement_id="0" type="relevant" version="1"/></cell></row>
<statements><statement id="0" text="Mass has a maximum." type="entailed"/><statement id="1" text="B" type=""/>
</statements></table></document>"""


def test_table_statements_and_evidence_versions():
    (item,) = read_document(XML).tables
    assert item.table.grid == (("Plant", "Mass", "Mass"), ("Plant", "", "Max"))
    assert (item.id, item.table.caption, item.table.legend) == ("Table 4", "Seed mass", "Dry.")
    assert [(s.id, s.label, s.evidence) for s in item.statements] == [
        ("0", "entailed", ({(0, 1)}, {(1, 2)})),
        ("1", None, ()),
    ]
    assert item.cells[item.table.origin(0, 2)].get("text") == "Mass"
    assert parse_table(XML, "xml").grid == item.table.grid


def test_a_document_may_have_no_tables():
    assert read_document(b"<document/>").tables == ()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (XML[:-5], "malformed XML"),
        (b"<html/>", "not SEM-TAB-FACTS"),
        (XML.replace(b"entailed", b"true"), "'true' is not entailed"),
        (b"<document><table id='T'/></document>", "'T' is empty"),
    ],
)
def test_errors_name_the_file_and_cause(tmp_path, data, cause):
    (tmp_path / "a.xml").write_bytes(data)
    with pytest.raises(InputError, match=f"a.xml: .*{cause}"):
        read_document(tmp_path / "a.xml")
