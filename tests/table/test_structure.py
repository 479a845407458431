import random

import pytest

from tabverify import Table


@pytest.mark.parametrize(
    ("text", "header_rows"),
    [
        ("Term|Meaning // ant|an insect // elk|a deer // oak|a tree", (0,)),
        ("|2024|2023 // Sales|5|4 // Costs|3|2", (0,)),
        ("||Year ended| // |2024|2023|2022 // ||(in millions)| // Costs:||| // Rent|$5|4|3", (0, 1, 2)),
        ("|June 30,| // ($ million)|2024|2023 // Cash|5|4 // Debt|3|2", (0, 1)),
        ("Part|Mass|Cost // |-|$ // Bolt|3|4 // Nut|1|2", (0, 1)),
        ("|Drug|Drug // Arm|10 mg|20 mg // Age|61|63 // Mass|80|82", (0, 1)),
        ("|2024|2023 // Yield|None|None // Rate|1.7%|2.0% // Term|0.6|0.8", (0,)),
        ("|Basic|Pro // Colour|red|blue // Price|5|9 // Seats|1|5", (0,)),
        ("Club|Founded|Titles // Ash|1901|n/a // Elm|1923|4 // Oak|1950|2", (0,)),
        ("Dose|10|20|50 // Ash|3|9|4 // Elm|8|2|7", (0,)),
        ("||Ships|Ships // ||In|Out // Land|Port|| // UK|Oban|1.5|2 // UK|Hull|3.5|4", (0, 1, 2)),
        ("Ash|5 // Elm|7 // Oak|4", ()),
        ("Part|Count|Rank // |-|- // Bolt|3|4 // Nut|1|2", (0, 1)),
        ("Variable|N = 30|% // Men|19|63 // Women|11|37", (0,)),
        ("|Change in|Number of // Step|income|loans // Up|5|4 // Down|3|2", (0, 1)),
        ("Van report|| // || // Van|Miles|Seats // Ash|800|3", (2,)),
    ],
)
def test_header_rows_are_located(build, text, header_rows):
    assert build(text).header_rows == header_rows


def test_header_count_starts_after_the_title(build):
    table = build("Vans|| // Name|Miles|Seats // |a|b // Ash|8|3", header_rows=1, caption="Fleet.")
    assert (table.header_rows, table.body_rows, table.caption) == ((1,), (2, 3), "Fleet. Vans")


def test_markup_that_holds_only_the_title(build):
    table = build("Poll|| // |Yes|No // Men|40%|60% // Women|55%|45%", header_rows=[0])
    assert (table.caption, table.header_rows) == ("Poll", (1,))


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("|Home||Away|| // Team|W|L|W|L|Pts // Ash|1|2|3|4|9", "Home W, Home L, Away W, Away L, Pts"),
        (
            "||Year ended| // |2024|2023|2022 // Rent|5|4|3",
            "Year ended 2024, Year ended 2023, Year ended 2022",
        ),
        ("Model|Size|Score| // ||Dev|Test // Ash|1|2|3", "Size, Score Dev, Score Test"),
    ],
)
def test_unmarked_spans(build, text, paths):
    table = build(text)
    assert ", ".join(" ".join(table.header_path(col)) for col in table.columns[1:]) == paths


def test_currency_and_bracket_cells(build):
    table = build("|2024|||2023|| // Cash|$|86||$|64| // Deficit||(38|)||(69|)")
    assert table.columns == (0, 2, 5)
    assert (table.header_path(5), table.header_cells(5)) == (("2023",), ((0, 4),))
    assert (table.value(1, 2).unit, table.value(2, 5).number) == ("$", -69)


def test_group_labels_fill_down(build):
    table = build("Model|Size|Score // Ash|Small|1 // |Large|5 // Elm|Small|3 // |Large|9")
    assert (table.row_label(2), table.label_cells(2)) == (("Ash", "Large"), ((1, 0), (2, 1)))


def test_rank_is_not_a_label(build):
    assert build("Pos|Team|Pts // 1|Ash|30 // 2|Elm|25").row_label(1) == ("Ash",)


def test_sections_nest_and_end_at_their_totals(build):
    table = build(
        "|2024|2023 // Assets|| // Current assets:|| // Cash|12|10 // Stock|31|25 // Total current"
        " assets|43|35"
        " // Land|50|50 // Total assets|93|85 // Staff|7|6"
    )
    assert table.section_path(5) == ("Assets", "Current assets:")
    assert [table.section_row(row) for row in table.body_rows] == [2, 2, 2, 1, 1, None]


def test_grand_total_is_in_no_section(build):
    table = build("|A|B // North:|| // x|11|5 // y|23|7 // South:|| // x|42|9 // y|15|3 // Total|91|24")
    assert (table.section(6), table.section(7)) == ("South:", "")


@pytest.mark.parametrize(
    "text",
    [
        "Depot|Vans // Ash|5 // Elm| // Oak|7",
        "Depot|Vans // Elm| // Ash|5 // Oak|",
        "Depot|Vans|Cars // Ash|5|1 // Elm|| // Oak|7|2",
    ],
)
def test_missing_figures_open_no_section(build, text):
    table = build(text)
    assert (table.body_rows, table.section(3)) == ((1, 2, 3), "")


def test_footnotes_and_repeated_headers_are_not_data(build):
    table = build("Town|People // Ash|5 // Town|People // Elm|7 // Source: the census|")
    assert (table.body_rows, table.legend) == ((1, 3), "Source: the census")


def test_stacked_header_heads_the_rows_under_it(build):
    table = build(
        "|2024|2023 // High|91.3|87.8 // Low|70.7|75.8 // |2022|2021 // High|93.9|92.4 // Low|81.8|79.2"
    )
    assert table.body_rows == (1, 2, 4, 5)
    assert [table.header_path(2, row) for row in table.body_rows] == [("2023",)] * 2 + [("2021",)] * 2


@pytest.mark.parametrize(
    ("body", "totals"),
    [
        ("Ash|90|1 // Elm|70|2 // Total|160|3", {3}),
        ("Ash|90|1 // Elm|70|2 // Group total|150|3", {3}),
        ("Goods|34|31 // Fees|12|10 // Total revenue|46|41 // Tax|5|4", {3}),
        ("Operating:|| // Profit|(42)|28 // Wear|61|68 // Net cash from operations|19|96", {4}),
        ("Ash|1,210|1,105 // Elm|342|317 // Holdings|1,552|1,422", {3}),
        ("Ash|121|110 // Elm|34|31 // |155|141", {3}),
        ("Sales|461|412 // Costs|260|243 // Gross profit|201|169", {3}),
        ("All regions|160|3 // Ash|90|1 // Elm|70|2", {1}),
        ("Ash|9|1 // Elm|7|2 // Average|8|1.5 // SD|1|0.5", {3, 4}),
        ("Heat|187|5 // Alien|104|8 // Total Recall|261|9", set()),
        ("Age|61|63 // Total cholesterol|190|201 // Pulse|70|72", set()),
        ("Shell|380|9 // Total|260|7 // Eni|130|3 // Repsol|70|2", set()),
        ("Up|3,522|3,522 // Twice|7,043|7,043 // Thrice|10,565|10,565", set()),
        ("Ada|3|1 // Ben|5|3 // Cy|8|4", set()),
        ("One|12.99|1.37 // Two|25.98|2.74 // Three|38.97|4.11", set()),
        ("Mean|5|6 // Median|4|7 // Max|9|9 // Min|1|2", set()),
        ("Men|5|6 // Women|4|7 // Age, mean (SD)|61 (9)|63 (8)", set()),
    ],
)
def test_total_rows(build, body, totals):
    assert build(f"|2024|2023 // {body}").total_rows == totals


@pytest.mark.parametrize(
    ("heading", "totals"),
    [("Total", {3}), ("Average", {3}), ("Total cholesterol", set()), ("% of total", set())],
)
def test_total_cols_by_name(build, heading, totals):
    assert build(f"|A|B|{heading} // x|61|70|190 // y|63|75|201").total_cols == totals


def test_total_col_by_arithmetic(build):
    assert build("|H1|H2|Full-year sales // x|61|70|131 // y|63|75|138").total_cols == {3}


def test_transposed(build):
    rows = [
        ["Plan", "Price", "Seats", "Uptime", "Backups"],
        ["A", "$12", "1", "99.5%", "No"],
        ["B", "$30", "5", "99.9%", "Yes"],
    ]
    assert not Table(rows).transposed
    assert Table(zip(*rows, strict=True)).transposed
    assert not build("|2024|2023 // Sales|$40|$31 // Margin|4.5%|3.1%").transposed


def test_random_figures_make_no_total_and_their_sum_does():
    rng = random.Random(3)
    for _ in range(200):
        top, width = 10 ** rng.randint(1, 4), rng.randint(1, 4)
        figures = [[rng.randint(1, top) for _ in range(width)] for _ in range(rng.randint(3, 15))]
        rows = [["Shop", *"ABCD"[:width]], *([f"Shop {n}", *line] for n, line in enumerate(figures))]
        assert not Table(rows).total_rows, rows
        assert Table([*rows, ["Net", *map(sum, zip(*figures, strict=True))]]).total_rows == {len(rows)}, rows


@pytest.mark.parametrize("size", [6, 100, 400, 1500])
@pytest.mark.parametrize("width", [1, 3])
def test_an_unnamed_total_is_found_at_any_length(size, width):
    rng = random.Random(size)
    figures = [[rng.randrange(1001, 9999, 2) for _ in range(width)] for _ in range(size)]
    header, rows = ["Shop", *"ABC"[:width]], [[f"Shop {n}", *line] for n, line in enumerate(figures)]
    total = ["Company", *map(sum, zip(*figures, strict=True))]
    assert not Table([header, *rows]).total_rows
    assert Table([header, *rows, total]).total_rows == {size + 1}
    assert Table([header, total, *rows]).total_rows == {1}


def test_one_column_shows_that_its_last_line_is_a_total(build):
    assert build("|2024 // Claims|8,412 // Recoveries|4,288 // Other|387 // Liability|13,087").total_rows == {
        4
    }
    assert build("|2024 // Pools|42 // Total held|42").total_rows == {2}


def test_footnote_marks_beside_the_figures_are_no_column(build):
    assert build("Name|Pay||Bonus // Ada|400||5 // Ben|350|(3)|7 // Cy|90||1").columns == (0, 1, 3)


def test_a_series_that_doubles_has_no_total():
    assert not Table([["Day", "Cells"], *([f"Day {n}", 2**n] for n in range(20))]).total_rows


@pytest.mark.parametrize(
    ("body", "labels"),
    [
        (
            "Sea wall|1|4 // repairs|| // Meals|3|2 // Rural road|7|3 // works||",
            "Sea wall repairs; Meals; Rural road works",
        ),
        ("Rent|1|4 // Cash used in|| // other work|3|2 // Tax|7|3", "Rent; Cash used in other work; Tax"),
        ("Age|1|4 // Mass|1|5 // Sex|| // male|3|2 // female|7|3", "Age; Mass; Sex; male; female"),
        ("ash|1|4 // elm|| // oak|3|2", "ash; elm; oak"),
        ("Pixel|1|4 // iPhone|| // Galaxy|3|2", "Pixel; iPhone; Galaxy"),
    ],
)
def test_a_wrapped_label_is_one(build, body, labels):
    table = build(f"Name|A|B // {body}")
    codes, texts = table.codes(0)
    assert "; ".join(table.row_label(row)[0] for row in table.body_rows) == labels
    assert "; ".join(texts[codes[row]] for row in table.body_rows) == labels


def test_a_blank_label_is_not_filled_where_labels_repeat(build):
    table = build("Lead|Job|Cost // Ada|Pier|4 // Ada|Road|1 // |Bridge|2 // Ben|Lock|3")
    assert (table.row_label(3), table.text(3, 0)) == (("Bridge",), "")


@pytest.mark.parametrize(
    ("text", "options", "header_rows"),
    [
        ("Skerry| // Capital|Oban // Language|Gaelic // People|8,200", {"header_rows": [0]}, ()),
        ("Skerry| // Port|Ships // Oban|4 // Hull|9", {"header_rows": [0]}, (1,)),
        ("Name|Ada // Age|30 // City|Leeds", {}, ()),
        ("Name:|Ada // City:|Leeds", {}, ()),
        ("Field|Value // Age|30 // City|Leeds", {}, (0,)),
        ("Rider|Time // Ada|30 // Ben|DNF // Cy|DNS", {}, (0,)),
    ],
)
def test_keys_and_values_have_no_header(build, text, options, header_rows):
    assert build(text, **options).header_rows == header_rows


def test_what_converters_write_for_a_blank_is_blank(build):
    table = build(
        "STOCK|Unnamed: 1|Unnamed: 2 // NaN|NaN|NaN // Item|nan|Sold // Pans|NaN|35", header_rows=[0]
    )
    assert (table.caption, table.header_rows, table.columns) == ("STOCK", (2,), (0, 2))


def test_a_spreadsheet_s_error_is_missing(build):
    table = build("|2024|2023 // North|#DIV/0!|#REF! // South|655|3 // West|87|4")
    assert (table.body_rows, table.value(1, 1)) == ((1, 2, 3), None)


def test_a_second_header_gives_its_period_and_name_and_keeps_the_scale(build):
    table = build(
        "|Three months|Three months // By product|2024|2023 // |(in millions)|(in millions) // Bags|5|4 // ||"
        " // |Nine months|Nine months // By region|2024|2023 // North|15|12 // South|9|8"
    )
    assert (table.body_rows, table.section(7)) == ((3, 7, 8), "By region")
    assert (table.header_path(2, 7), table.value(7, 2).amount) == (("Nine months", "2023"), 12e6)
