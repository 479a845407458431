"""Headers further down a table, where one table is stacked on another."""

from collections.abc import Sequence

from tabverify.table.headers import PERIOD_LEAD
from tabverify.table.hints import is_unit_note
from tabverify.table.sheet import AFFIXES, SAMPLE_ROWS, Shape, Sheet, shape_of


def runs(rows: Sequence[int]) -> list[list[int]]:
    """Rows in order, grouped where they follow one another."""
    found: list[list[int]] = []
    for row in rows:
        if found and found[-1][-1] == row - 1:
            found[-1].append(row)
        else:
            found.append([row])
    return found


def panel_rows(sheet: Sheet, headers: list[int], rows: list[int]) -> list[int]:
    """The rows that hold periods or words where the rows above and below hold figures, and head them."""
    if not headers or not 3 <= len(rows) <= 4 * SAMPLE_ROWS:
        return []
    grid = sheet.grid
    stub = min(next(col for col, text in enumerate(grid[row]) if text) for row in rows[:8])
    wordy = [row for row in rows[1:-1] if _is_wordy(sheet, row, stub)]
    if not wordy or 2 * len(wordy) > len(rows):
        return []
    data = sorted(set(rows).difference(wordy))
    top = {text.lower() for row in headers for text in grid[row]} - AFFIXES
    is_dated = any(shape_of(text) is Shape.PERIOD for text in top)
    found = []
    for run in runs(wordy):
        above, below = [r for r in data if r < run[0]], [r for r in data if r > run[-1]]
        # A labelled row of words, such as "Maturity" or "Rating", is data unless more speaks for it.
        while run and not _opens_header(sheet, run[0], stub, top, is_dated):
            run = run[1:]
        if not run or not _stands_over_figures(sheet, run, stub, below):
            continue
        if any(shape_of(text) is Shape.FIGURE for row in above[-4:] for text in grid[row][stub + 1 :]):
            found += run
    return found


def named_panels(sheet: Sheet, headers: list[int], panels: list[int], stub: int) -> list[int]:
    """The rows of further headers that also name what is under them, in their first cell."""
    top = {sheet.grid[row][stub] for row in headers}
    names = {row: sheet.grid[row][stub] for row in panels if sheet.origin(row, stub)[0] == row}
    return [row for row, name in names.items() if name and name not in top and not is_unit_note(name)]


def _is_wordy(sheet: Sheet, row: int, stub: int) -> bool:
    line, found = sheet.grid[row], False
    for text in line[:stub:-1]:
        if text not in AFFIXES and text != line[stub]:
            shape = shape_of(text)
            if shape is Shape.MISSING or (shape is Shape.FIGURE and not PERIOD_LEAD.search(text)):
                return False
            found = True
    return found


def _opens_header(sheet: Sheet, row: int, stub: int, top: set[str], is_dated: bool) -> bool:
    line = sheet.grid[row]
    texts = [text for text in line[stub + 1 :] if text not in AFFIXES]
    is_like_top = any(
        text.lower() in top or (is_dated and (shape_of(text) is Shape.PERIOD or PERIOD_LEAD.search(text)))
        for text in texts
    )
    is_set_apart = not any(sheet.grid[row - 1])
    if not line[stub]:
        # A lone heading over the figures opens a section, unless it opens a period or a header follows.
        return is_like_top or sheet.lone_cell(row) is None or _is_wordy(sheet, row + 1, stub)
    return line[stub].lower() in top or is_unit_note(line[stub]) or (is_like_top and is_set_apart)


def _stands_over_figures(sheet: Sheet, run: list[int], stub: int, below: list[int]) -> bool:
    cols = {col for row in run for col, text in enumerate(sheet.grid[row]) if col > stub and text}
    return any(sheet.holds_figures(col, below[:8]) for col in cols)
