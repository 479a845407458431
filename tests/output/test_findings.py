from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from tabverify import Table
from tabverify.output.findings import figure_span
from tabverify.output.html_table import columns_around, page_widths, table_html
from tabverify.result import Figure

WORDS = st.sampled_from(["12%", "112%", "12", "up", "from"])
WRAPS = st.sampled_from([("", ""), ("**", "**"), ('<b style="width:12%">', "</b>"), ("\\textbf{", "}")])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(WORDS, WRAPS), min_size=1, max_size=6))
def test_a_figure_is_marked_at_its_own_place_whatever_the_markup(pieces):
    source, text, places = "Intro. ", "", []
    for word, (opening, closing) in pieces:
        places.append((len(source) + len(opening), len(text), word))
        source, text = f"{source}{opening}{word}{closing}, ", f"{text}{word}, "
    claim = SimpleNamespace(text=text, start=7, end=len(source))
    for start, seen, word in places:
        figure = Figure(start, start + len(word), word, "confirmed")
        assert figure_span(source, claim, figure, 0) == (seen, seen + len(word))


def test_a_figure_that_is_written_with_markup_is_marked_too():
    source = r"It rose 12.5\% in May."
    claim = SimpleNamespace(text="It rose 12.5% in May.", start=0, end=len(source))
    start, end = figure_span(source, claim, Figure(8, 14, r"12.5\%", "confirmed"), 0)
    assert claim.text[start:end].strip() == "12.5%"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sets(st.integers(0, 5), min_size=1), st.sets(st.integers(0, 4), min_size=1))
def test_any_part_of_a_table_with_merged_cells_stays_a_rectangle(rows, cols):
    grid = [[f"h{row}{col}" if row < 2 or not col else row * col for col in range(5)] for row in range(6)]
    table = Table(grid, header_rows=2, spans=[(0, 0, 2, 1), (0, 1, 1, 3), (2, 0, 3, 1)])
    shown = html.fromstring(table_html(table, sorted(rows), sorted(cols), lambda *cell: ""))
    widths = [0] * len(shown.xpath("//tr"))
    for number, line in enumerate(shown.xpath("//tr")):
        for cell in line:
            for below in range(int(cell.get("rowspan", 1))):
                widths[number + below] += int(cell.get("colspan", 1))
    assert len(set(widths)) == 1
    assert bool(shown.xpath("//tr[@class='gap']")) == (not rows >= {2, 3, 4, 5})


def test_an_excerpt_keeps_a_sign_that_has_its_own_column():
    rows = [["", "", "2023", "", "", "2024", ""], ["Loss", "$", "(41", ")", "$", "(12", ")"]]
    table = Table([*rows, ["Tax", "$", "(5", ")", "$", "(7", ")"]], header_rows=1)
    assert columns_around(table, [0, 1], [5]) == [0, 4, 5, 6]


def test_every_printed_piece_has_the_row_labels(report):
    runs = page_widths(report.tables[0], [0, 1, 2], range(13))
    assert len(runs) > 1 and all(run[0] == 0 for run in runs)
    assert [col for run in runs for col in run[1:]] == list(range(1, 13))
