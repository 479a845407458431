"""Which cells are evidence, from where they stand among the statement's matches."""

from collections.abc import Sequence
from itertools import islice

from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.matching.facts import Cell, Facts
from tabverify.scorers.matching.focus import Focus, Hits, focus_on
from tabverify.scorers.trees import Trees
from tabverify.table import Table

_CUES = {
    "extreme": ("max", "min", "range"),
    "comparing": ("more", "less", "same", "different"),
    "counting": ("count",),
    "every": ("all", "only", "not"),
    "about_table": ("table",),
}
_MOST_HEADERS = 60
FAINT = 0.02  # scores under this are left out of the opinion


def cell_features(query: Query) -> dict[Cell, dict[str, float]]:
    """Features of the cells that could be evidence: the headers, and the lines in focus."""
    table, focus = query.table, focus_on(*query)
    facts = table.cached(Facts)
    row_scores = {row: sum(hits.values()) for row, hits in focus.row_hits.items()}
    col_scores = {col: sum(hits.values()) for col, hits in focus.col_hits.items()}
    best_row, best_col = (max(scores.values(), default=0) or 1 for scores in (row_scores, col_scores))
    cols = list(dict.fromkeys([*focus.named_cols, *focus.cols]))
    above = {cell for col in cols for cell in table.header_cells(col)}
    beside = {cell for row in focus.rows for cell in table.label_cells(row)}
    held = {col: max((focus.strength((row, col)) for row in focus.rows), default=0) for col in table.columns}
    named_hits = [focus.col_hits[col] for col in focus.named_cols]
    labels = {row: sum(map(focus.strength, table.label_cells(row))) for row in focus.candidates}
    shared = {name: sum(focus.cues[cue] for cue in cues) for name, cues in _CUES.items()} | {
        "rows_in_focus": len(focus.rows),
        "cols_in_focus": len(focus.cols),
        "best_row": best_row if focus.rows else 0,
        "figures": len(focus.figures),
        "absent_figures": sum(
            s[0].isdigit() and not n for s, n in zip(focus.stems, focus.body_counts, strict=True)
        ),
        "row_named": max((focus.strength(cell) for cell in beside), default=0),
        "named_cols": len(focus.named_cols),
        "label_is_named": any(col in focus.named_cols for col in table.label_cols),
    }
    return {
        (row, col): {
            "strength": focus.strength((row, col)),
            "whole": max(focus.hits.get((row, col), {0: 0.0}).values()),
            "empty": not table.grid[row][col],
            "in_body": row in row_scores,
            "is_label": col in table.label_cols,
            "row_rank": focus.rows.index(row) if row in focus.rows else 5,
            "row_share": row_scores.get(row, -best_row) / best_row,
            "col_rank": cols.index(col) if col in cols else 8,
            "col_named": col in focus.named_cols,
            "col_share": col_scores.get(col, 0) / best_col,
            "col_holds_match": held.get(col, 0),
            "heads_focus": (row, col) in above or (row, col) in beside,
            "col_ties": focus.col_hits.get(col) in named_hits,
            "label_strength": labels.get(row, -1),
            "crossing": row in focus.rows and col in cols,
            "is_extreme": col in cols and row in (facts.extremes(table, col) or ()),
            **shared,
        }
        for row, col in _shortlist(table, focus, cols, named_hits)
    }


def _shortlist(table: Table, focus: Focus, cols: list[int], named_hits: list[Hits]) -> list[Cell]:
    facts = table.cached(Facts)
    across = [*cols, *table.columns[:_MOST_HEADERS]]
    twins = [col for col in across if focus.col_hits[col] in named_hits]
    down = [*dict.fromkeys([*cols, *twins[:6]]), *table.label_cols[:2]]
    cells = [cell for col in across for cell in table.header_cells(col)]
    cells += [cell for row in focus.rows for cell in table.label_cells(row)]
    cells += [(row, col) for row in focus.rows for col in across]
    cells += [(row, col) for col in down for row in focus.candidates]
    cells += [(row, col) for col in cols for row in facts.extremes(table, col) or ()]
    cells += islice(focus.hits, 100)
    return list(dict.fromkeys(table.origin(*cell) for cell in cells))


class CellTrees:
    def __init__(self, member: Member) -> None:
        self.trees = Trees(member)

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        return [self._opinion(cell_features(query)) for query in queries]

    def _opinion(self, rows: dict[Cell, dict[str, float]]) -> Opinion:
        scores = zip(rows, self.trees.predict(list(rows.values())), strict=True)
        return Opinion(cells={cell: score for cell, score in scores if score >= FAINT})
