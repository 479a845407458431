import random
import sys

import pytest

from tabverify.errors import InputError, LimitError, MissingExtraError
from tabverify.readers import parse_table, read_document

EM = 6  # every character of Courier at 10 points is this wide


def pdf(*pages):
    """Each page is a list of drawing commands."""
    fonts = "/Font<</R 3 0 R/B 4 0 R>>"
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for name in ("Courier", "Courier-Bold"):
        objects.append(f"<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>")
    for page in pages:
        content, box = "\n".join(page), "/MediaBox[0 0 612 792]"
        objects.append(
            f"<</Type/Page/Parent 2 0 R{box}/Resources<<{fonts}>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def text(x, y, words, size=10, font="R"):
    words = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({words}) Tj ET"


def lines(x, y, block):
    return [text(x, y + 12 * n, line) for n, line in enumerate(block.split("\n"))]


def rule(x0, y0, x1, y1):
    return f"{x0} {792 - y0} m {x1} {792 - y1} l S"


def table(y, rows, ends=(300, 380, 460, 540)):
    """Labels at the margin, and figures set flush right."""
    return [
        text(ends[col - 1] - EM * len(cell) if col else 72, y + 15 * n, cell)
        for n, row in enumerate(rows)
        for col, cell in enumerate(row)
        if cell
    ]


PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
PORTS = [["Port", "In", "Out"], ["Oban", "1,204", "96"], ["Port Ellen", "87", "(15)"]]


def test_a_borderless_table_with_its_caption_and_note_among_prose():
    document = read_document(
        pdf(
            [
                text(72, 100, "Shipping", 16, "B"),
                *lines(72, 130, "More ships called at Oban than at any other har-\nbour. It took 1,204."),
                text(72, 170, "Table 1. Calls"),
                *table(195, PORTS),
                text(72, 245, "Note: Counted in May."),
                text(72, 280, "1."),
                text(96, 280, "Oban grew."),
            ]
        ),
        "pdf",
    )
    assert [(p.role, p.number, p.text) for p in document.passages] == [
        ("heading", "", "Shipping"),
        ("paragraph", "", "More ships called at Oban than at any other harbour. It took 1,204."),
        ("caption", "", "Table 1. Calls"),
        ("note", "", "Note: Counted in May."),
        ("item", "1.", "Oban grew."),
    ]
    (found,) = document.tables
    assert (found.rows, found.name, found.legend) == (PORTS, "Table 1", "Note: Counted in May.")
    assert all(document.source.text[p.start : p.end] == p.text for p in document.passages)


def test_accounts_with_spanning_headings_loose_signs_and_a_wrapped_label():
    page = [
        *(text(280, 100, "Quarter"), text(450, 100, "Year")),
        *table(115, [["", "2024", "2023", "2024", "2023"]]),
        *(
            text(72, 130, "Fees . . . . . . . ."),
            text(250, 130, "$"),
            *table(130, [["", "52", "48", "205", "190"]]),
        ),
        *lines(72, 145, "Loss on the sale of\nships"),
        *(text(282, 157, "(12"), text(305, 157, ")"), *table(157, [["", "", "9", "31", "14"]])),
        text(540, 153, "1", 6),
    ]
    read = parse_table(pdf(page), "pdf")
    assert read.grid[2:] == (
        ("Fees", "$52", "48", "205", "190"),
        ("Loss on the sale of ships", "(12)", "9", "31", "14¹"),
    )
    assert [" ".join(read.header_path(col)) for col in (1, 2, 3, 4)] == [
        "Quarter 2024",
        "Quarter 2023",
        "Year 2024",
        "Year 2023",
    ]


def test_a_heading_of_several_lines_is_one_and_a_scale_covers_every_column():
    page = table(100, [["", "", "Paid-in"], ["", "Stock", "capital", "Total"], ["", "", "(in thousands)"]])
    read = parse_table(
        pdf(page + table(145, [["Opening", "5", "20", "25"], ["Closing", "6", "21", "27"]])), "pdf"
    )
    assert [read.header_path(col)[0] for col in (1, 2, 3)] == ["Stock", "Paid-in capital", "Total"]
    assert {read.header_path(col)[-1] for col in (1, 2, 3)} == {"(in thousands)"}


def test_the_lines_of_a_ruled_table_part_its_cells_and_give_its_spans():
    page = [text(74, 100, "Port"), text(132, 100, "Ships")]
    page += [text(x, 114, word) for x, word in [(132, "In"), (172, "Out")]]
    page += [text(x, 128, word) for x, word in [(74, "Oban"), (132, "123456"), (172, "96")]]
    page += [*(rule(x, 90, x, 132) for x in (72, 130, 220)), rule(170, 104, 170, 132)]
    assert parse_table(pdf(page), "pdf").grid == (
        ("Port", "Ships", "Ships"),
        ("", "In", "Out"),
        ("Oban", "123456", "96"),
    )


def test_one_table_straight_under_another_is_a_table_of_its_own():
    fees = [["", "2024", "2023"], ["Fees", "52", "48"], ["Fines", "3", "4"]]
    assert [found.rows for found in read_document(pdf(table(100, PORTS + fees)), "pdf").tables] == [
        PORTS,
        fees,
    ]


def test_a_table_and_a_paragraph_run_over_pages_past_their_headers_and_footers():
    more = [["Ullapool", "5", "6"], ["Wick", "7", "8"]]
    pages = [
        table(660, PORTS),
        [*table(90, [PORTS[0], *more]), text(72, 690, "Of all the ports on the coast it was Oban that")],
        [text(72, 90, "took 1,204 ships.")],
    ]
    furnished = [
        [text(72, 40, "Harbour report 2024"), *page, text(300, 760, str(n))]
        for n, page in enumerate(pages, 1)
    ]
    document = read_document(pdf(*furnished), "pdf")
    assert [found.rows for found in document.tables] == [PORTS + more]
    (passage,) = document.passages
    assert passage.text == "Of all the ports on the coast it was Oban that took 1,204 ships."
    assert [str(document.place(at)) for at in (passage.start, passage.end - 1)] == ["page 2", "page 3"]
    assert document.table_places()[0].page == 1


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_are_read_one_after_the_other(across):
    first = [f"the west wind blew for {n} days more" for n in range(11, 16)]
    second = [f"the east wind blew for {n} days more" for n in range(21, 26)]
    left, right = lines(72, 100, "\n".join(first)), lines(316, 100, "\n".join(second))
    drawn = [one for pair in zip(left, right, strict=True) for one in pair] if across else left + right
    document = read_document(pdf(drawn + table(190, PORTS)), "pdf")
    assert [passage.text for passage in document.passages] == [" ".join(first + second)]
    assert [found.rows for found in document.tables] == [PORTS]


def test_prose_typed_with_two_spaces_is_no_table():
    typed = "Oban took 96 ships.  Wick took 12 in the same\n"
    typed += "year.  None came at any hour of the night.  No\nship sank."
    document = read_document(pdf(lines(72, 200, typed)), "pdf")
    assert [part.text for part in document.parts] == [" ".join(typed.split())]


def test_a_table_on_its_side_is_read():
    assert parse_table(pdf(["0 1 -1 0 800 0 cm", *table(300, PORTS)]), "pdf").grid == tuple(map(tuple, PORTS))


def test_struck_text_and_a_watermark_are_left_out():
    page = [text(72, 100, "It took 90 96 ships."), rule(120, 97, 132, 97), "0.7 0.7 -0.7 0.7 300 0 cm"]
    document = read_document(pdf([*page, text(100, 600, "DRAFT 7", 40)]), "pdf")
    assert [passage.text for passage in document.passages] == ["It took 96 ships."]


def test_tables_drawn_by_row_or_by_column_are_read_back():
    rng = random.Random(0)
    for _ in range(40):
        width = rng.randint(2, 4)
        rows = [["Port", *(f"Berth {letter}" for letter in "ABCD"[:width])]]
        rows += [
            [name, *(f"{rng.randint(1, 99_999):,}" for _ in range(width))]
            for name in ("Oban", "Wick", "Port Ellen")
        ]
        rows[rng.randint(1, 3)][rng.randint(1, width)] = ""
        drawn = table(200, rows)
        if rng.random() < 0.5:
            drawn.sort(key=lambda one: round((float(one.split()[4]) + 20) / 80 + 0.4))
        assert [found.rows for found in read_document(pdf(drawn), "pdf").tables] == [rows]


def test_a_scan_is_said_to_be_one():
    with pytest.raises(InputError, match=r"a scan .* OCR"):
        read_document(pdf([PICTURE], [PICTURE, text(300, 760, "2")]), "pdf")
    document = read_document(pdf(table(100, PORTS), [PICTURE], [PICTURE]), "pdf")
    assert document.unread == ["Pages 2–3 are left out: a scan or a picture, with no text to read."]


def test_a_damaged_file_gives_a_reading_or_a_refusal():
    rng = random.Random(0)
    data = pdf([text(72, 80, "Oban took 96 ships."), *table(100, PORTS), rule(72, 104, 400, 104)])
    with pytest.raises(InputError, match="not a PDF"):
        read_document(b"Oban", "pdf")
    n_read = 0
    for _ in range(60):
        damaged = bytearray(data)
        for _ in range(4):
            damaged[rng.randrange(len(data) // 2, len(data))] = rng.choice(b"0123456789-. ()")
        try:
            n_read += len([found.table() for found in read_document(bytes(damaged), "pdf").tables])
        except InputError as error:
            assert "\n" not in str(error)
    assert n_read > 15


def test_scattered_text_loses_no_figure():
    rng = random.Random(0)
    words = [
        "Oban",
        "net fees",
        "2024",
        "$",
        ")",
        "(in thousands)",
        "Year ended",
        "a)",
        "of the ships in port",
        "—",
    ]
    for _ in range(150):
        places = rng.sample(
            [(x, y) for x in range(60, 500, 130) for y in range(150, 330, 12)], rng.randint(1, 40)
        )
        if rng.random() < 0.7:
            places.sort(key=lambda place: place[::-1])
        cells = [rng.choice(words) if rng.random() < 0.6 else f"7,{n:03}" for n in range(len(places))]
        page = [text(x + rng.choice([0, 0, 6]), y, cell) for (x, y), cell in zip(places, cells, strict=True)]
        document = read_document(pdf(page), "pdf")
        read = document.source.text + str([found.table().grid for found in document.tables])
        assert [cell for cell in cells if cell[0] == "7" and cell not in read] == []


def test_too_many_pages_are_refused():
    with pytest.raises(LimitError, match="more pages"):
        read_document(pdf(*[[]] * 3_001), "pdf")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    for name in ("document", "glyphs"):
        monkeypatch.delitem(sys.modules, f"tabverify.readers.pdf.{name}", raising=False)
    with pytest.raises(MissingExtraError, match=r"\[pdf\]"):
        read_document(pdf([]), "pdf")
