"""The cells that CellBERT is taught to mark, by data set."""

from tabverify.evaluation import Example
from tabverify.scorers.matching.focus import focus_on
from tabverify.table.grid import Cell


def training_evidence(data_set: str, example: Example) -> frozenset[Cell]:
    """Empty where a statement has no labels that can be trusted."""
    if data_set == "manual":
        return inferred_evidence(example)
    if not example.evidence or (data_set != "dev" and not _agrees_with_its_text(example)):
        return frozenset()
    return example.evidence[0]


def _agrees_with_its_text(example: Example) -> bool:
    """The auto-generated labels are often a row or a column off, which their templates give away."""
    table, statement = example.table, example.statement.lower()
    marked = example.evidence[0]
    if not all(row < table.n_rows and col < table.n_cols for row, col in marked):
        return False
    unquoted = {(row, col) for row, col in marked if table.grid[row][col].lower() not in statement}
    whole = {col for _, col in marked if all((row, col) in marked for row in range(table.n_rows))}
    return all(row and col in whole for row, col in unquoted) and any(row == 0 for row, _ in marked)


def inferred_evidence(example: Example) -> frozenset[Cell]:
    """Distant labels for the manual set, which has none: where the rows and columns that it names cross."""
    table = example.table
    focus = focus_on(table, example.statement)
    rows, cols = list(focus.rows), list(focus.cols)
    named_labels = [col for col in focus.named_cols if col in table.label_cols]
    if not rows:  # a claim about whole columns
        rows, cols = list(table.body_rows), cols + named_labels
    elif not cols and not named_labels:  # or about whole rows
        cols = list(table.columns)
    cells = {table.origin(row, col) for row in rows for col in cols}
    cells.update(*map(table.header_cells, focus.cols + named_labels), *map(table.label_cells, focus.rows))
    return frozenset((row, col) for row, col in cells if table.grid[row][col])
