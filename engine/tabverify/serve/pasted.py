"""The tables in text that a person pasted, which says nothing of its format and may be no table at all."""

import re
from dataclasses import replace

from tabverify.errors import InputError
from tabverify.readers import find_tables
from tabverify.readers.found import DecimalMark
from tabverify.readers.source import naming
from tabverify.table import Table

_MARKUPS = {
    "html": re.compile(r"<t(?:able|r)[\s>]", re.I),
    "latex": re.compile(r"\\begin\{"),
    "markdown": re.compile(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[ |:-]+\r?$", re.M),
    "json": re.compile(r'\A\s*(?:\[\s*[\[{]|\{\s*")'),
}
_DELIMITER = re.compile(r"[\t|]|;\S|(?<!\d),\S|,[^\d\s]")  # not the comma of "4,125" or "In May, sales"
_SAMPLE = 200  # lines or rows
_NO_TABLE = (
    "What is in the Tables box does not read as a table. Paste a header row and the rows under it, "
    "as cells from a spreadsheet, or as CSV, Markdown, HTML, LaTeX or JSON."
)


def pasted_tables(text: str, decimal: DecimalMark) -> list[Table]:
    format = next(
        (name for name, sign in _MARKUPS.items() if sign.search(text)), "tsv" if "\t" in text else "csv"
    )
    lines = _lines(text)
    if format == "csv" and 2 * sum(map(_is_sentence, lines)) > len(lines):
        raise InputError(_NO_TABLE)
    with naming("The pasted table"):
        found = find_tables(text, format)
        names = (
            ["Pasted table"] if len(found) == 1 else [f"Pasted table no. {n + 1}" for n in range(len(found))]
        )
        tables = [
            replace(one, name=one.name or name).table(decimal=decimal)
            for one, name in zip(found, names, strict=True)
        ]
    if not any(map(_has_data, tables)):
        raise InputError(_NO_TABLE)
    return tables


def is_only_a_table(text: str) -> bool:
    """Whether text that was meant as prose is cells from a spreadsheet, CSV or a bare Markdown table."""
    lines = _lines(text)
    if not all(_DELIMITER.search(line) and not _is_sentence(line) for line in lines):
        return False
    try:
        return all(len(table.columns) > 1 and _is_full(table) for table in pasted_tables(text, "."))
    except InputError:
        return False


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines()[:_SAMPLE] if line.strip()]


def _is_sentence(line: str) -> bool:
    return " " in line and line.endswith((".", "!", "?"))


def _has_data(table: Table) -> bool:
    """A column of values, or else full rows of text. Junk and prose have neither."""
    rows = table.body_rows[:_SAMPLE]
    if table.n_rows < 2 or not rows:
        return False
    values = (sum(table.value(row, col) is not None for row in rows) for col in table.columns)
    return any(2 * count > len(rows) for count in values) or (len(table.columns) > 1 and _is_full(table))


def _is_full(table: Table) -> bool:
    cells = [table.grid[row][col] for row in table.body_rows[:_SAMPLE] for col in table.columns]
    return 4 * sum(map(bool, cells)) > 3 * len(cells)
