"""CSV and TSV, as spreadsheets and people write them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from tabverify.errors import InputError, LimitError
from tabverify.limits import check_cells
from tabverify.readers.found import Found
from tabverify.readers.spaced import is_spaced, spaced_rows
from tabverify.readers.stacked import stacked_tables
from tabverify.values.numerals import decimal_evidence

_DELIMITERS = "\t;|,"  # on a tie the earlier wins: a comma is the likeliest to be part of a cell
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.I)
_SEPARATING_COMMA = re.compile(r"(?<!\d),(?! )|,(?![\d ])")  # not the comma of "47,3" or "Lee, Ann"
_NUMBER = re.compile(r"[-−(]?[$€£]?\d[\d.]*(?:,\d+)+(?:\.\d+)?\)? ?[%$€£]?")
_SPLIT_FIGURE = re.compile(r"^[-−($€£]{0,2}[1-9]\d{0,2}(?:\n\d{3}){1,5}(?:\.\d+)?\)?$", re.M)
_POINT_OR_GROUP = re.compile(r"[-−($€£ ]{0,3}[1-9]\d{0,2}\.\d{3}[)$€£ ]{0,3}")
_DITTOS = frozenset('"〃”')
_SAMPLE_CHARS, _SAMPLE_ROWS = 200_000, 200


def find_csv(text: str, likeliest: str = "") -> list[Found]:
    if declared := _SEP_LINE.match(text):  # a spreadsheet does not show this line, so it is no row
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = _delimiter(text[:_SAMPLE_CHARS], likeliest)
    rows = (
        _rows_with_dittos(text, delimiter, first_line=2 if declared else 1)
        if delimiter
        else spaced_rows(text)
    )
    if '="' in text:  # ="02134" is how exports keep a spreadsheet from dropping the zero
        rows = [[c[2:-1] if c.startswith('="') and c.endswith('"') else c for c in row] for row in rows]
    extents = stacked_tables(rows)
    return [
        _found(rows[one.start : one.stop], one.start, delimiter, alone=len(extents) == 1) for one in extents
    ]


def _found(rows: list[list[str]], rows_before: int, delimiter: str, alone: bool) -> Found:
    while rows and not (rows[-1] if alone else any(rows[-1])):
        rows.pop()
    if not alone:  # a spreadsheet pads every row to the width of its widest table
        width = max(col for row in rows for col, text in enumerate(row, 1) if text)
        rows = [row[:width] for row in rows]
    if delimiter == "," and len(set(map(len, rows))) > 1:
        _refuse_split_figures(rows, rows_before)
    doubt = _ambiguous_point(rows, rows_before) if delimiter == ";" else ""
    return Found(rows, line=rows_before + 1, needs_decimal=doubt)


def find_tsv(text: str) -> list[Found]:
    return find_csv(text, likeliest="\t")


def _reader(text: str, delimiter: str, strict: bool, quoted: bool = True) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        skipinitialspace=delimiter != " ",
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )


def _rows_with_dittos(text: str, delimiter: str, first_line: int) -> list[list[str]]:
    """A cell that is one quote may mean "as above". Taken to open a quotation, it swallows rows."""
    apart = rf"[^{re.escape(delimiter)}\r\n]"
    escaped = re.sub(rf'(?<!{apart}) ?" ?(?!{apart})', '""""', text) if '"' in text else text
    readings, refusals = [], []
    for one in dict.fromkeys([text, escaped]):
        try:
            readings.append(_rows(one, delimiter, first_line))
        except InputError as error:
            refusals.append(error)
    if not readings:
        raise refusals[0]
    rows = min(readings, key=_unevenness) if len(readings) > 1 else readings[0]
    if any(mark in text for mark in _DITTOS):
        for above, row in pairwise(rows):
            if not _DITTOS.isdisjoint(row):
                row[: len(above)] = [
                    up if up and cell in _DITTOS else cell for up, cell in zip(above, row, strict=False)
                ]
    return rows


def _unevenness(rows: list[list[str]]) -> tuple[int, int]:
    widths = Counter(len(row) for row in rows if row)
    return widths.total() - max(widths.values(), default=0), -len(rows)


def _rows(text: str, delimiter: str, first_line: int, quoted: bool = True) -> list[list[str]]:
    rows: list[list[str]] = []
    width = 1
    try:
        # Strict, since a stray quote would otherwise swallow the rows after it without a word.
        for row in _reader(text, delimiter, strict=True, quoted=quoted):
            rows.append(row)
            width = max(width, len(row))
            check_cells(len(rows), width)
    except csv.Error as error:
        line = first_line + len(rows) + sum(cell.count("\n") for row in rows for cell in row)
        unpadded = re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|\Z)', '"', text)
        if unpadded != text:  # columns lined up with spaces after their quotes
            return _rows(unpadded, delimiter, first_line)
        if quoted and delimiter == "\t":  # many writers of TSV do not quote, so a quote is text
            return _rows(text, delimiter, first_line, quoted=False)
        if "field limit" in str(error):
            raise LimitError(
                f"line {line}: a cell is past the limit of {csv.field_size_limit():,} characters, "
                "or its quote is never closed"
            ) from None
        raise InputError(
            f'line {line}: a quoted cell does not end at its closing quote; write a quote inside one as ""'
        ) from None
    return rows


def _refuse_split_figures(rows: list[list[str]], rows_before: int) -> None:
    """An unquoted 1,200 makes its row wider than all those without one, and shifts its later cells."""
    figures = [_SPLIT_FIGURE.search("\n".join(row)) for row in rows]
    width = max((len(row) for row, figure in zip(rows, figures, strict=True) if not figure), default=0)
    for number, (row, figure) in enumerate(zip(rows, figures, strict=True), rows_before + 1):
        if figure and 1 < width < len(row) and any(row[width:]):
            written = figure[0].replace("\n", ",")
            raise InputError(
                f"row {number} has more cells than the header: if {written} is one, put it in quotes"
            )


def _ambiguous_point(rows: list[list[str]], rows_before: int) -> str:
    """Semicolons come from places where 1.250 is over a thousand, so it is not taken for 1.25 unasked."""
    message = ""
    for number, row in enumerate(rows, rows_before + 1):
        for cell in row:
            if "." in cell or "," in cell:
                if decimal_evidence(cell):
                    return ""
                if not message and _POINT_OR_GROUP.fullmatch(cell.strip()):
                    message = (
                        f"row {number}: the point in {cell!r} may mark decimals or thousands; "
                        'give the decimal mark with --decimal "." or --decimal ","'
                    )
    return message


def _delimiter(sample: str, likeliest: str) -> str:
    """The delimiter that splits the most rows alike, or "" for spaces.

    csv.Sniffer fails on titles and decimal commas.
    """
    present = [delimiter for delimiter in _DELIMITERS if delimiter in sample]
    if likeliest in present:
        return likeliest
    stray = present == [","] and not _SEPARATING_COMMA.search(sample) and not _splits_at_commas(sample)
    if (stray or not present) and is_spaced(sample):
        return ""
    if present == [","]:
        # Under a lone heading, "1,200" and "47,3" are one column of figures.
        head, *body = sample.splitlines()[:_SAMPLE_ROWS]
        figures = all("," not in line or _NUMBER.fullmatch(line.strip()) for line in body)
        return ";" if "," not in head and figures else ","
    return max(present, key=lambda delimiter: _evenness(sample, delimiter), default=",")


def _splits_at_commas(sample: str) -> bool:
    """Whether all lines have as many commas, or most have one that is in no figure: "Tarn, 12"."""
    lines = [line for line in sample.splitlines()[:_SAMPLE_ROWS] if line.strip()]
    return (
        len({line.count(",") for line in lines}) == 1 or sum(", " in line for line in lines) > len(lines) / 2
    )


def _evenness(sample: str, delimiter: str) -> float:
    try:
        rows = [row for row in islice(_reader(sample, delimiter, strict=False), _SAMPLE_ROWS) if row]
    except csv.Error:
        return 0.0
    widths = Counter(len(row) for row in rows if len(row) > 1 and not _split_in_error(row, delimiter))
    return (max(widths.values(), default=0) + widths.total()) / max(len(rows), 1)


def _split_in_error(row: list[str], delimiter: str) -> bool:
    if any(cell.count('"') % 2 and cell.endswith('"') and not cell[-2:-1].isdigit() for cell in row):
        return True  # cut in the middle of a quoted cell
    line = delimiter.join(row)
    return delimiter == "," and any(rival in line for rival in "\t;|") and not _SEPARATING_COMMA.search(line)
