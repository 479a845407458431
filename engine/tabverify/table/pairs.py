"""Tell a list of keys and values, which has no header, from a table of two columns."""

import re

from tabverify.table.sheet import SAMPLE_ROWS, Shape, Sheet, shape_of
from tabverify.values.measures import MONEY_WORDS

_HEADINGS = re.compile(
    r"(?:value|detail|description|result|answer|data|info|information|figure|setting|specification|amount"
    r"|key|field|item|attribute|property|feature|parameter|metric|measure|variable|category|term|question"
    r"|characteristic|indicator|statistic|score|status|note|comment)s?\b",
    re.I,
)


def lists_pairs(sheet: Sheet, start: int, is_marked: bool = False) -> bool:
    """Whether the rows from `start` each give an attribute of one thing.

    With `is_marked`, the source marks its header cells, and has marked no row of them here.
    """
    if sheet.n_cols != 2 or sheet.n_rows > SAMPLE_ROWS:
        return False
    pairs = [sheet.grid[row] for row in range(start, sheet.n_rows) if sheet.lone_cell(row) is None]
    pairs = [pair for pair in pairs if any(pair)]
    if len(pairs) < 2 or not all(sheet.grid[start]):
        return False
    keys, values = zip(*pairs, strict=True)
    if all(key.endswith(":") for key in keys):
        return True
    if any(map(_HEADINGS.match, pairs[0])) or any(shape_of(key) is not Shape.TEXT for key in keys):
        return False
    if len(set(keys)) < len(keys) or MONEY_WORDS.search(values[0].lower()):
        return False
    shapes = [shape_of(value) for value in values[1:]]
    names = [value for value, shape in zip(values[1:], shapes, strict=True) if shape is Shape.TEXT]
    kinds = set(shapes) - {Shape.MISSING}
    if is_marked:  # only a word over figures of one kind is still taken for a heading
        return bool(names) or len(kinds) > 1
    # A column holds one kind of thing. Names among its figures, unlike "DNF" or "pending", are not that.
    is_mixed = len(kinds) > 1 and 2 * len(set(names)) >= len(shapes) and not values[0].endswith("s")
    return is_mixed and all(name[0].isupper() and not name.isupper() for name in names)
