"""The header graph: the header cells over each column, and the labels and section of each row."""

from collections.abc import Mapping, Sequence

from tabverify.errors import InputError
from tabverify.table.grid import Cell, clean
from tabverify.table.headers import NO_UNIT, PERIOD_LEAD
from tabverify.table.hints import is_unit_note
from tabverify.table.layout import Layout
from tabverify.table.panels import runs
from tabverify.table.sheet import Shape, Sheet, shape_of
from tabverify.table.total_names import names_section


def header_cells(sheet: Sheet, layout: Layout, rows: Sequence[int]) -> list[tuple[Cell, ...]]:
    """For each column of the grid, the header cells over it from the top down, without blanks or repeats."""
    grid = sheet.grid
    owners = [
        [sheet.origin(row, col) if text else None for col, text in enumerate(grid[row])] for row in rows
    ]
    if len(layout.columns) < sheet.n_cols:
        _lend_to_figures(owners, layout.columns)
    cols = [col for col in layout.columns if col > layout.label_cols[-1]]
    # Where the source merges header cells, it means the blanks that it leaves.
    if len(rows) > 1 and cols and not any(sheet.spans_across(row, col) for row in rows for col in cols):
        for level in range(len(rows)):
            _spread(sheet, owners, level, cols)
    paths = []
    for col in range(sheet.n_cols):
        cells: dict[str, Cell] = {}
        for line in owners:
            if (cell := line[col]) and not (cells and cell[0] == rows[-1] and _is_no_unit(sheet, cell)):
                cells.setdefault(grid[cell[0]][cell[1]], cell)
        paths.append(tuple(cells.values()))
    return paths


def _is_no_unit(sheet: Sheet, cell: Cell) -> bool:
    """Whether a dash stands in a row of units, rather than opposite a "+"."""
    line = sheet.grid[cell[0]]
    return line[cell[1]] in NO_UNIT and "+" not in line


def panels(
    sheet: Sheet, layout: Layout, top: list[tuple[Cell, ...]]
) -> list[tuple[int, list[tuple[Cell, ...]]]]:
    """The first row of each header further down, and the cells that head each column under it."""
    found = []
    for rows in runs(layout.panel_rows):
        cells = header_cells(sheet, layout, rows)
        if len(rows) == 1 and len({cells[col] for col in layout.columns[1:]}) == 1 < len(layout.columns) - 1:
            # One heading over every column takes the place of the top one, and leaves those under it.
            cells = [(*own, *above[len(above) > 1 :]) for own, above in zip(cells, top, strict=True)]
        found.append((rows[0], cells))
    return found


def meanings(given: object, paths: Sequence[Sequence[str]]) -> dict[int, str]:
    """The caller's meaning for each column that one of its headings names, in any case."""
    if not isinstance(given, Mapping) or not all(isinstance(text, str) for text in given.values()):
        raise InputError("columns must map each column's name to text that says what it means")
    found: dict[int, str] = {}
    for name, meaning in given.items():
        wanted = clean(str(name))
        cols = [col for col, path in enumerate(paths) if wanted in path] or [
            col for col, path in enumerate(paths) if wanted.casefold() in map(str.casefold, path)
        ]
        if not cols:
            names = ", ".join([repr(path[-1]) for path in paths if path][:30]) or "no headings"
            raise InputError(f"columns names {name!r}, but the table has {names}")
        found |= dict.fromkeys(cols, clean(meaning))
    return found


def _lend_to_figures(owners: list[list[Cell | None]], columns: tuple[int, ...]) -> None:
    """Give a heading that stands over a spacer or "$" column to the next column with content."""
    content = set(columns)
    for level in owners:
        used = {level[col] for col in columns}
        waiting = None
        for col, cell in enumerate(level):
            if col in content:
                level[col], waiting = cell or waiting, None
            elif cell not in used:
                waiting = cell or waiting


def _spread(sheet: Sheet, owners: list[list[Cell | None]], level: int, cols: list[int]) -> None:
    """Extend the headings of one row over the blanks beside them, as merged cells would."""
    line, lower = owners[level], owners[level + 1 :]

    def text(cell: Cell | None) -> str:
        return sheet.grid[cell[0]][cell[1]] if cell else ""

    named = [col for col in cols if line[col]]
    if not named or len(named) == len(cols):
        return
    leaves = {col: next((text(row[col]) for row in lower if row[col]), "") for col in cols}
    if len(named) == 1:
        heading = text(line[named[0]])
        is_note = is_unit_note(heading) and (heading[0] == "(" or " " in heading) and _states_scale(heading)
        over_periods = all(shape_of(leaf) is Shape.PERIOD for leaf in leaves.values())
        if is_note or over_periods:
            for col in cols:
                line[col] = line[named[0]]
            return
    open_cols = [col for col in cols if leaves[col]]
    groups = [col for col in named if leaves[col]]
    if not groups:
        return
    size, left_over = divmod(len(open_cols), len(groups))
    chunks = [open_cols[at * size : (at + 1) * size] for at in range(len(groups))]
    if len(groups) > 1:
        centred = not left_over and all(col in chunk for col, chunk in zip(groups, chunks, strict=True))
        centred = centred and len({tuple(leaves[col] for col in chunk) for chunk in chunks}) == 1
    else:
        centred = (
            bool(PERIOD_LEAD.search(text(line[groups[0]]))) or open_cols[len(open_cols) // 2] == groups[0]
        )
        centred = centred and len(open_cols) > 2
    if centred:
        for col, chunk in zip(groups, chunks, strict=True):
            for other in chunk:
                line[other] = line[col]
        return
    previous: list[str] = []
    current: list[str] = []
    for before, col in zip([cols[0], *cols], cols, strict=False):
        if line[col]:
            previous, current = current, [leaves[col]]
            continue
        same_parent = all(row[col] == row[before] for row in owners[:level])
        # The last group ends where it has repeated the one before: a total may follow.
        complete = len(current) > 1 and current == previous
        if current and current[0] and leaves[col] and same_parent and not complete:
            line[col] = line[before]
            current.append(leaves[col])


def _states_scale(text: str) -> bool:
    return any(word in text.lower() for word in ("thousand", "million", "billion", "000", "percent"))


def filled_labels(sheet: Sheet, layout: Layout) -> dict[Cell, int]:
    """For each blank label under a group's label, the row that holds that label."""
    filled: dict[Cell, int] = {}
    headings, grid = {*layout.heading_rows, *layout.panel_rows}, sheet.grid
    # Where a label is written out again on the next row, a blank does not mean "the same".
    groups = [
        col
        for col in (() if sheet.is_records else layout.label_cols[:-1])
        if not any(
            grid[row][col] and grid[row][col] == grid[row - 1][col] and sheet.origin(row, col)[0] == row
            for row in layout.body_rows[1:]
        )
    ]
    last: list[int | None] = [None] * len(groups)
    for row in layout.body_rows if groups else ():
        line = sheet.grid[row]
        if row - 1 in headings:
            last = [None] * len(groups)
        for level, col in enumerate(groups):
            if line[col]:
                last[level:] = [row, *[None] * (len(groups) - level - 1)]
            elif (source := last[level]) is not None and any(line[c] for c in layout.label_cols if c > col):
                filled[row, col] = source
    return filled


def sections(sheet: Sheet, layout: Layout, totals: Mapping[int, int]) -> dict[int, tuple[int, ...]]:
    """For each row in a section, the heading rows over it, outermost first. A section ends at its total."""
    if not layout.heading_rows:
        return {}
    names = {row: next(filter(None, sheet.grid[row])) for row in layout.heading_rows}
    rows = sorted((*layout.heading_rows, *layout.body_rows))
    panel_rows = set(layout.panel_rows)

    def label(row: int) -> str:
        return " ".join(sheet.grid[row][col] for col in layout.label_cols)

    # A total that names the section closes it; subtotals before that one do not.
    named_total: dict[int, int] = {}
    heading = None
    for row in rows:
        if row in names:
            heading = row
        elif heading is not None and row in totals and names_section(label(row), names[heading]):
            named_total.setdefault(heading, row)
    found: dict[int, tuple[int, ...]] = {}
    path: tuple[int, ...] = ()
    run: tuple[int, ...] = ()  # headings with no data between them nest
    closed = False
    for row in sorted({*rows, *panel_rows}):
        if row in panel_rows:  # a new header ends the sections above it
            path = ()
            if row not in names:
                continue
        if row in names:
            run = (*run[-2:], row)
            continue
        if run:
            path = run if len(run) > 1 else (*(path if closed else path[:-1]), *run)
            run, closed = (), False
        if path and row in totals:
            named = [at for at, heading in enumerate(path) if names_section(label(row), names[heading])]
            path = path[: named[-1] + 1] if named else path
            if not named and totals[row] < path[-1]:  # it also adds up rows above the section
                path, closed = tuple(heading for heading in path if heading < totals[row]), True
                found |= {row: path} if path else {}
                continue
            found[row] = path
            if named or (not closed and named_total.get(path[-1], row) <= row):
                path, closed = path[:-1], True
        elif path:
            found[row] = path
    return found
