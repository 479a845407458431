"""LaTeX tabulars, with the caption, label and notes of the float around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tabverify.errors import InputError
from tabverify.limits import check_cells, check_depth, check_span
from tabverify.readers.found import Found, Span, within_limit
from tabverify.readers.latex.text import (
    BRACE,
    INPUT,
    Macros,
    Node,
    Stream,
    closing,
    parse,
    plain_text,
    render,
    typeset_only,
)
from tabverify.readers.layout import count

# Each kind of tabular, with the number of arguments before its first cell.
_TABULARS = {
    **dict.fromkeys(["tabular", "longtable", "supertabular", "xtabular", "NiceTabular", "tblr"], 1),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular"], 2),
}
_FLOATS = ("table", "table*", "sidewaystable", "sidewaystable*", "wraptable", "threeparttable")
_BOUNDARY = re.compile(r"\\(begin|end)\s{0,9}\{([A-Za-z*]{1,30})\}")
_CAPTION = re.compile(r"\\caption(?:of\{table\}|\*|(?![a-zA-Z]))\s{0,9}(?:\[[^\[\]]{0,300}\]\s{0,9})?\{")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_ROW_ENDS = ("\\\\", "\\tabularnewline", "\\cr")
_PART_ENDS = ("\\endfirsthead", "\\endhead", "\\endfoot", "\\endlastfoot")
_MAX_HEADER_ROWS = 5
NOT_FOLLOWED = (
    "is not followed: only a file in the document's own folder is, and only from a document on disk"
)

Row = list[list[Node]]


@dataclass
class _Unit:
    """A float with the tabulars in it, or a tabular that stands alone."""

    start: int
    end: int = 0
    tabulars: list[tuple[re.Match[str], re.Match[str]]] = field(default_factory=list)  # \begin and \end


def find_latex(text: str) -> list[Found]:
    source = typeset_only(text)
    return within_limit(_tables(source, Macros(source)))


def _units(source: str) -> Iterator[_Unit]:
    opened: list[re.Match[str]] = []
    n_tabulars = 0  # of those opened; a tabular inside another is only a cell with line breaks
    for match in _BOUNDARY.finditer(source):
        if match[2] not in _TABULARS and match[2] not in _FLOATS:
            continue
        if match[1] == "begin":
            if not opened:
                unit = _Unit(match.start())
            opened.append(match)
            check_depth(len(opened))
            n_tabulars += match[2] in _TABULARS
        elif opened:
            if opened[-1][2] != match[2]:
                break
            begin = opened.pop()
            n_tabulars -= match[2] in _TABULARS
            if match[2] in _TABULARS and not n_tabulars:
                unit.tabulars.append((begin, match))
            if not opened:
                unit.end = match.end()
                yield unit
    if opened:
        line = source.count("\n", 0, opened[-1].start()) + 1
        raise InputError(f"line {line}: {opened[-1][0]!r} is never ended")


def _tables(source: str, macros: Macros) -> Iterator[Found]:
    number = 0
    line, counted = 1, 0
    for unit in _units(source):
        titles = list(_captions(source, unit, macros))
        if len(titles) != len(unit.tabulars):  # panels under one caption, or a longtable's "continued"
            titles = titles[:1] * len(unit.tabulars) if unit.tabulars else titles
            numbers = [number + 1] * len(titles)
        else:
            numbers = list(range(number + 1, number + 1 + len(titles)))
        number = max(numbers, default=number)
        stops = [*(begin.start() for begin, _ in unit.tabulars[1:]), unit.end]
        for index, (begin, end) in enumerate(unit.tabulars):
            found = _read_tabular(source[begin.end() : end.start()], _TABULARS[begin[2]], macros)
            line, counted = line + source.count("\n", counted, begin.start()), begin.start()
            found.line, found.start, found.extent = line, begin.start(), (unit.start, unit.end)
            found.legend = plain_text(source[end.end() : stops[index]], macros)
            if titles:
                found.name = f"Table {numbers[index]}"
                found.caption, found.id = titles[index]
            yield found


def _captions(source: str, unit: _Unit, macros: Macros) -> Iterator[tuple[str, str]]:
    """Each caption of a float, with the label that follows it."""
    matches = list(_CAPTION.finditer(source, unit.start, unit.end))
    for match, stop in zip(matches, [*(m.start() for m in matches[1:]), unit.end], strict=False):
        label = _LABEL.search(source, match.end(), stop)
        text = source[match.end() : closing(source, match.end(), stop)]
        yield plain_text(text, macros), label[1] if label else ""


def _read_tabular(body: str, n_arguments: int, macros: Macros) -> Found:
    if included := INPUT.search(body):
        raise InputError(f"a tabular has rows in another file: {included[0]} {NOT_FOLLOWED}")
    braces = BRACE.findall(body)
    if braces.count("{") != braces.count("}"):
        raise InputError("a tabular has a brace that is not paired")
    stream = Stream(parse(body))
    for _ in range(n_arguments):
        stream.peek()
        stream.argument()
    source_rows, n_header = _arrange(*_split(stream), macros)
    rows: list[list[str]] = []
    spans: list[Span] = []
    width = 0
    for cells in source_rows:
        row: list[str] = []
        for nodes in cells:
            n_rows, n_cols = _extent(nodes)
            if (n_rows, n_cols) != (1, 1):
                check_span(abs(n_rows), n_cols)
                check_cells(len(source_rows), len(row) + n_cols)
                spans.append((len(rows), len(row), n_rows, n_cols))
            row += [render(nodes, macros), *[""] * (n_cols - 1)]
        rows.append(row)
        width = max(width, len(row))
        check_cells(len(source_rows), width)
    return Found(rows, _settle(rows, spans), range(n_header) if n_header else None)


def _split(stream: Stream) -> tuple[list[Row], dict[str, int]]:
    """The rows of cells, and how many rows precede the first \\midrule and each part of a longtable."""
    rows: list[Row] = [[[]]]
    marks: dict[str, int] = {}
    depth = 0  # of environments inside a cell
    opened = False  # by a \toprule; a second one closes the header, as a \midrule does
    while stream:
        node = stream.take()
        if not depth and node == "&":
            rows[-1].append([])
        elif not depth and (node in _ROW_ENDS or (node in _PART_ENDS and len(rows[-1]) > 1)):
            stream.skip_options()
            rows.append([[]])
            if node in _PART_ENDS:
                marks[str(node)] = len(rows) - 1
        else:
            depth += (node == "\\begin") - (node == "\\end")
            if not depth and node in _PART_ENDS:
                marks.setdefault(str(node), len(rows) - 1)
            elif not depth and len(rows) > 1 and (node == "\\midrule" or (node == "\\toprule" and opened)):
                marks.setdefault("\\midrule", len(rows) - 1)
            opened = opened or node == "\\toprule"
            rows[-1][-1].append(node)
    return rows, marks


def _arrange(rows: list[Row], marks: dict[str, int], macros: Macros) -> tuple[list[Row], int]:
    """The rows that are printed once, in order, and how many of them the rules mark as the header."""

    def printed(part: list[Row]) -> list[Row]:  # not a longtable's caption, nor the rule after the last row
        return [
            row
            for row in part
            if len(row) > 1 or not (row is rows[-1] or "\\caption" in row[0]) or render(row[0], macros)
        ]

    parts, start = {}, 0
    for name in (name for name in marks if name in _PART_ENDS):
        parts[name], start = printed(rows[start : marks[name]]), marks[name]
    head = parts.get("\\endfirsthead", parts.get("\\endhead", []))
    body = printed(rows[start:]) + parts.get("\\endlastfoot", [])
    if head:
        return head + body, len(head)
    n_header = len(printed(rows[: marks.get("\\midrule", 0)]))
    # A first \midrule far down the table stands above its total.
    return body, n_header if n_header <= (_MAX_HEADER_ROWS if len(body) - n_header > 1 else 2) else 0


def _extent(nodes: list[Node]) -> tuple[int, int]:
    """The rows and columns that a cell spans. Rows are negative for a \\multirow that reaches upward."""
    n_rows = n_cols = 1
    for index, node in enumerate(nodes):
        if isinstance(node, list):
            inner = _extent(node)
            n_rows, n_cols = n_rows if inner[0] == 1 else inner[0], max(n_cols, inner[1])
        elif node in ("\\multicolumn", "\\multirow", "\\multirow*"):
            size = render(Stream(nodes[index + 1 : index + 9]).argument())
            if node == "\\multicolumn":
                n_cols = count(size, 1) or 1
            else:
                n_rows = (count(size.lstrip("-"), 1) or 1) * (-1 if size.startswith("-") else 1)
    return n_rows, n_cols


def _settle(rows: list[list[str]], spans: list[Span]) -> list[Span]:
    """Stop each \\multirow where the cells it would cover hold text, and move its own to the top."""
    settled = []
    covered: set[tuple[int, int]] = set()
    for row, col, n_rows, n_cols in sorted(spans, key=lambda span: abs(span[2]) == 1):
        if (row, col) in covered:  # the \multicolumn that keeps a place under a \multirow
            continue
        step, last = (1 if n_rows > 0 else -1), row
        while abs(last - row) + 1 < abs(n_rows) and 0 <= last + step < len(rows):
            if any(rows[last + step][col : col + n_cols]) or (last + step, col) in covered:
                break
            last += step
        top, height = min(row, last), abs(last - row) + 1
        covered.update((r, col) for r in range(top, top + height))
        if top != row:
            rows[top] += [""] * (col + 1 - len(rows[top]))
            rows[top][col], rows[row][col] = rows[row][col], ""
        if height * n_cols > 1:
            settled.append((top, col, height, n_cols))
    return sorted(settled)
