import io
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from tabverify import Evidence, Result, Table
from tabverify.output import progress
from tabverify.output.terminal import print_result
from tabverify.output.text import printable

LONG = Table([["Item", "Units"], *([f"part {n}", 7000 + n] for n in range(1, 1001))])


def shown(table, cells, statement="A claim.", encoding="utf-8", **fields):
    evidence = tuple(Evidence(row, col, table.grid[row][col], 0.9, role) for row, col, role in cells)
    fields = {"label": "refuted", "explanation": "Because.", **fields}
    result = Result(statement, probabilities={"refuted": 0.98}, evidence=evidence, **fields)
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    print_result(Console(file=file, width=60, color_system=None), table, result)
    file.seek(0)
    return file.read()


def test_deciding_cells_differ_from_headers_without_colour():
    cells = [(500, 1, "value"), (500, 0, "header"), (0, 1, "header")]
    text = shown(LONG, cells)
    assert all(part in text for part in ["REFUTED (98%)", "Because.", "▶ 7500", "▷ part 500", "▷ Units"])
    assert all(part in shown(LONG, cells, encoding="ascii") for part in ["=> 7500", "-> part 500"])


def test_a_long_table_shows_the_rows_around_the_evidence():
    text = shown(LONG, [(500, 1, "value")])
    assert "7499" in text and "7501" in text and "7502" not in text
    assert "Not shown: 997 rows." in text


def test_evidence_that_does_not_fit_is_counted():
    text = shown(LONG, [(row, 1, "value") for row in range(1, 101)])
    assert "Not shown: 984 rows, 84 evidence cells." in text


def test_a_wide_table_keeps_its_labels_and_the_evidence():
    wide = Table([["Site", *(f"Week {n}" for n in range(1, 53))], ["Dock", *range(101, 153)]], header_rows=1)
    text = shown(wide, [(1, 50, "value")])
    assert "Dock" in text and "Week 50" in text and "▶ 150" in text
    assert f"Not shown: {52 - text.count('Week')} columns." in text


def test_a_merged_cell_is_drawn_once():
    rows = [["Team", "Home", ""], ["", "Won", "Lost"], ["Otters", 9, 2]]
    table = Table(rows, spans=[(0, 1, 1, 2)], header_rows=2)
    assert shown(table, [(0, 1, "header"), (2, 2, "value")]).count("Home") == 1


def test_unknown_says_why():
    assert "the sentence was not understood" in shown(LONG, [], label="unknown", reason="not_understood")


def test_markup_and_escape_codes_stay_text():
    table = Table([["[/b]", ":smile:"], ["\x1b[2J", "[red]5"]])
    text = shown(table, [(1, 1, "value")], statement="[/x] \x9b1m", explanation="\x07[b]")
    assert all(part in text for part in ["[/b]", ":smile:", "\\x1b[2J", "[red]5", "[/x] \\x9b1m", "\\x07[b]"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(max_codepoint=0xE000)))
def test_printable_text_holds_no_control_code(text):
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, printable(text)))


def test_progress_is_drawn_only_on_a_terminal(monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    for terminal in (True, False):
        stderr = io.StringIO()
        stderr.isatty = lambda terminal=terminal: terminal
        monkeypatch.setattr("sys.stderr", stderr)
        with progress.progress("files", 4) as advance:
            advance(3)
        assert "3/4" in stderr.getvalue() if terminal else not stderr.getvalue()
