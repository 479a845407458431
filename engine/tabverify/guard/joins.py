"""Two tables that share a key, as one, for claims that need a column of each."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from tabverify.audit.claims import Finding
from tabverify.result import CellAt
from tabverify.table import Table

_MOST_TABLES, _MOST_ROWS = 4, 20_000


class Join(NamedTuple):
    table: Table
    number: int  # its own, after the caller's tables
    sources: Sequence[Table]
    rows: Sequence[dict[int, int]]  # for each of its rows, that row in each source
    cols: Sequence[tuple[int, int]]  # for each of its columns, a source and its column

    def source_of(self, row: int, col: int) -> CellAt:
        table, own = self.cols[col]
        return CellAt(table, self.rows[row][table], own)

    def undone(self, finding: Finding) -> Finding:
        """A finding with the joined table's cells back in the caller's tables."""
        result = finding.result
        figures = tuple(
            replace(
                one,
                cells=tuple(
                    self.source_of(*cell[1:]) if cell.table == self.number else cell for cell in one.cells
                ),
            )
            for one in result.figures
        )
        if finding.table != self.number:
            return finding._replace(result=replace(result, figures=figures))
        cells = [(one, self.source_of(one.row, one.col)) for one in result.evidence]
        main = cells[0][1].table if cells else self.cols[0][0]
        evidence = tuple(replace(one, row=at.row, col=at.col) for one, at in cells if at.table == main)
        return Finding(
            finding.sentence,
            replace(result, figures=figures, evidence=evidence, table=self.sources[main]),
            main,
        )


def joined(tables: Sequence[Table]) -> Join | None:
    """The first two tables with a column of one name, where each row of the one has one row of the other."""
    fit = [
        at
        for at, table in enumerate(tables[:_MOST_TABLES])
        if table.header_rows and 0 < len(table.body_rows) <= _MOST_ROWS
    ]
    for left, right in permutations(fit, 2):
        first, second = tables[left], tables[right]
        names = {_name(second, col): col for col in second.columns}
        for col in first.columns:
            if (key := names.pop(_name(first, col), None)) is not None:
                matches = {second.grid[row][key]: row for row in second.body_rows}
                if len(matches) == len(second.body_rows) and all(
                    first.grid[row][col] in matches for row in first.body_rows
                ):
                    rows = [{left: first.header_rows[-1], right: second.header_rows[-1]}]
                    rows += [{left: row, right: matches[first.grid[row][col]]} for row in first.body_rows]
                    cols = [(left, at) for at in first.columns] + [
                        (right, at) for at in second.columns if at != key
                    ]
                    if len({_name(tables[table], at) for table, at in cols}) == len(cols):
                        return Join(_table(tables, rows, cols), len(tables), tables, rows, cols)
    return None


def _name(table: Table, col: int) -> str:
    return " ".join(table.header_path(col)).casefold()


def _table(tables: Sequence[Table], rows: Sequence[dict[int, int]], cols: Sequence[tuple[int, int]]) -> Table:
    def cell(table: Table, row: int, col: int) -> str | float:
        """A plain number goes over as one, so that its decimal mark is not guessed again."""
        value, text = table.value(row, col), table.grid[row][col]
        is_plain = (
            value
            and value.kind == "number"
            and value.number % 1
            and not (value.other or value.scaled)
            and text.replace(".", "").replace(",", "").isdigit()
        )
        return value.amount if value and is_plain and not value.unit else text

    header = [" ".join(tables[at].header_path(col)) for at, col in cols]
    meanings = {
        name: text for name, (at, col) in zip(header, cols, strict=True) if (text := tables[at].meaning(col))
    }
    body = [[cell(tables[at], row[at], col) for at, col in cols] for row in rows[1:]]
    return Table([header, *body], header_rows=1, columns=meanings or None)
