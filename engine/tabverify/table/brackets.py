"""Tell a standard error in brackets from a negative amount."""

import re

from tabverify.table.structure import Structure

_SPREAD = r"(?:errors?|deviations?|[tzp][- ](?:stat|val|ratio)\w*|\bs[de]s?)\b"
_DECLARED = re.compile(
    rf"{_SPREAD}[^.]{{0,60}}\b(?:parenthes|bracket)|(?:parenthes|bracket)[^.]{{0,40}}{_SPREAD}", re.I
)
_STARS = ("*", "∗", "⁎")


def is_row_of_spreads(table: Structure, row: int) -> bool:
    """Regression tables set each error under its estimate. An unlabelled negative total looks alike, once."""
    if not _hangs(table, row):
        return False
    return (
        any(text.endswith(_STARS) for text in table.grid[row - 1][1:])
        or _hangs(table, row - 2)
        or _hangs(table, row + 2)
        or bool(_DECLARED.search(table.context[:4000]))
    )


def is_column_of_shares(table: Structure, col: int) -> bool:
    """Whether the column is the second half of an "n (%)" that is set in two columns."""
    before = table.header_path(col - 1)[-1:] if col else ()
    return table.header_path(col)[-1:] == ("(%)",) and "".join(before).lower() in ("n", "no", "no.", "number")


def _hangs(table: Structure, row: int) -> bool:
    """Whether a row is only bracketed figures, with no label of its own, under a row of open ones."""
    if not 0 < row < table.n_rows or row in table.other_rows or row - 1 in table.other_rows:
        return False
    line, above = table.grid[row], table.grid[row - 1]
    label = table.label_cols[-1]
    cols = [col for col in table.columns if col > label and line[col]]
    return line[label] in ("", above[label]) and all(line[c][0] == "(" and above[c][:1] != "(" for c in cols)
