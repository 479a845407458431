"""Tests on cells that hold words or marks."""

import numpy as np

from tabverify.program import nodes as n
from tabverify.program.cells import only_cell, place_name, reading_of
from tabverify.program.run import Run
from tabverify.program.scope import Limit, Scope, intersect
from tabverify.program.trace import MAX_CELLS, Null, Trace, Undecided
from tabverify.table import Table
from tabverify.table.index import COLS, ROWS
from tabverify.text.words import terms
from tabverify.values.words import word_set

_TICKS = word_set("✓ √ ✔ ✅")
_YES = _TICKS | word_set("yes y true t 1 x included available supported ● +")
_NO = word_set("no n false f 0 none unavailable ✗ ✘ ❌ × ○ - – —")
_UNKNOWN = word_set("n/a na unknown tbd tba tbc")


def is_text(run: Run, node: n.Is, limit: Limit, scope: Scope) -> Trace:
    """limit: the lines that have the text."""
    table, rows = run.table, run.lines(scope, ROWS)
    if limit.axis == COLS:
        return Trace(node, holds=bool(len(intersect(run.lines(scope, COLS), limit.lines))), name=limit.name)
    cols = [col for col in limit.sources if col >= 0]
    holding = intersect(rows, limit.lines)
    named = [] if scope.lines(COLS) is None else run.lines(scope, COLS).tolist()
    is_elsewhere = named and set(cols).isdisjoint(named) and isinstance(node.text, n.Named | n.Absent)
    if is_elsewhere and (table.transposed or not run.index.is_numeric(named[0])):
        cols = named  # the same text in another column, as in a table that runs across
        holding = _rows_with(table, rows, cols, limit.name if isinstance(node.text, n.Named) else None)
    is_list = any(one.is_list and one.axis == ROWS for one in scope.limits)
    if is_list and 0 < len(holding) < len(rows):
        raise Undecided(f"only some of the rows for {scope.name()} have {limit.name}")
    shown = (holding[: MAX_CELLS if is_list else 1] if len(holding) else rows[:MAX_CELLS]).tolist()
    cells = [(row, col) for row in shown for col in cols]
    if not len(holding) and any(not table.text(row, col) for row, col in cells):
        raise (Null if table.is_records else Undecided)(f"the table leaves that blank for {scope.name()}")
    part = reading_of(n.Cell(), scope, cells)._replace(name=limit.name)
    return Trace(node, holds=bool(len(holding)), parts=[part], name=scope.name(), scope=scope)


def _rows_with(table: Table, rows: np.ndarray, cols: list[int], text: str | None) -> np.ndarray:
    def words(cell: str) -> object:
        return terms(cell) or cell  # a mark has no terms

    wanted = text and words(text)
    return np.array(
        [row for row in rows.tolist() if any(words(table.grid[row][col]) == wanted != "" for col in cols)],
        np.intp,
    )


def _says_yes(text: str) -> bool | None:
    first, second, *_ = [*text.casefold().replace(",", " ").split(), "", ""]
    if first == "not":
        return False if second in _YES else None
    return True if first in _YES else False if first in _NO else None


def yes(run: Run, node: n.Yes, scope: Scope) -> Trace:
    found, table = only_cell(run, node.of, scope), run.table
    if found is None:
        raise Undecided("the sentence does not say which cell it means")
    row, col = found.cells[0]
    text = table.grid[row][col]
    if (holds := _says_yes(text)) is None:
        kind = Null if table.is_records and not text else Undecided
        raise kind(f"{place_name(table, row, col)} says neither yes nor no")
    if text.casefold() == "x" and table.cached(_has_ticks):  # beside ticks, it is a cross
        holds = False
    return found._replace(node=node, holds=holds)


def _has_ticks(table: Table) -> bool:
    return any(text[:1] in _TICKS for row in table.body_rows[:MAX_CELLS] for text in table.grid[row])


def same_texts(run: Run, node: n.Compare, scope: Scope) -> Trace | None:
    """An equality of two cells of words; None if they are not that."""
    parts = [part for side in (node.left, node.right) if (part := only_cell(run, side, scope))]
    texts = [run.table.text(*part.cells[0]).casefold() for part in parts]
    if len(texts) < 2 or not all(text[:1].isalpha() and text not in _UNKNOWN for text in texts):
        return None
    return Trace(node, holds=(texts[0] == texts[1]) == (node.relation == "eq"), parts=parts, scope=scope)
