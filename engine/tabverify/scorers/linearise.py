"""A table as text for a network to read."""

from collections.abc import Iterator

from tabverify.scorers.matching.facts import Cell, Facts, amount, standing
from tabverify.scorers.matching.focus import Focus
from tabverify.scorers.matching.index import keys
from tabverify.table import Table

_ORDER = {1: "first is higher.", 0: "both are equal.", -1: "first is lower."}
_LEADING_WORDS, _MOST_WORDS = 4, 12


def digest(table: Table, focus: Focus) -> str:
    """The cells in focus as short sentences, the most telling first.

    A small network can neither compare figures nor count, so where the statement hints at either, the
    text says what the table does: "Oslo: rain 763 highest; sun 1668."
    """
    return " ".join(_sentences(table, focus))


def _sentences(table: Table, focus: Focus) -> Iterator[str]:
    facts, stems = table.cached(Facts), set(focus.stems)
    cols = focus.cols or facts.value_cols[:3]
    wanted = [cue for cue in ("min", "max") if focus.cues[cue]]

    def header(col: int) -> str:
        return _clip(" ".join(table.header_path(col)), stems)

    def label(row: int) -> str:
        section = table.section(row)
        named = [section] if stems & keys(section).keys() else []
        return _clip(" ".join([*named, *table.row_label(row)]), stems)

    def text(cell: Cell) -> str:
        return _clip(table.grid[cell[0]][cell[1]], stems) or "empty"

    if any(focus.cues[cue] for cue in ("more", "less", "same", "different")):
        order = focus.order(table)
        if order is not None:
            yield _ORDER[order]
    if focus.cues["count"] or focus.cues["table"] or focus.cues["different"] or not focus.rows:
        yield f"{len(table.body_rows)} rows, {len(table.columns)} columns."
        for col in focus.named_cols[:1]:
            yield f"{len(facts.texts(table, col))} different {header(col)}."
    if focus.cols and (focus.cues["same"] or focus.cues["all"]) and len(facts.texts(table, cols[0])) == 1:
        yield f"all {header(cols[0])} are the same."
    for col in table.label_cols:
        if focus.rows and focus.col_hits.get(col):
            yield header(col) + ":"
    for row in focus.rows:
        cells = [f"{header(col)} {text((row, col))}" for col in cols]
        if wanted:
            cells = [
                f"{cell} {_rank_words(table, (row, col))}" for cell, col in zip(cells, cols, strict=True)
            ]
        yield f"{label(row)}: {'; '.join(cells)}."
        if focus.cues["count"] or focus.cues["all"] or focus.cues["only"]:
            best = max([*cols, *table.label_cols], key=lambda col: focus.strength((row, col)))
            yield f"{facts.texts(table, best)[table.grid[row][best]]} of {len(table.body_rows)} such."
    for cue in wanted or (["min", "max"] if focus.cues["range"] else []):
        end, word = (0, "lowest") if cue == "min" else (1, "highest")
        if focus.cols and (rows := facts.extremes(table, cols[0])) and rows[end] not in focus.rows:
            yield f"{word} {header(cols[0])}: {label(rows[end])} {text((rows[end], cols[0]))}."
    if focus.in_context - focus.in_header - {p for row in focus.rows for p in focus.row_hits[row]}:
        yield _clip(table.context, stems, leading=0) + "."
    if not focus.rows:
        for col in focus.named_cols or cols[:2]:
            yield f"{header(col)}: {', '.join(text((row, col)) for row in table.body_rows[:3])}."


def _rank_words(table: Table, cell: Cell) -> str:
    in_col, in_row = standing(table, cell)
    if amount(table, cell) is None:
        return ""
    return ("lowest", "middle", "highest")[in_col + 1] + (" least", "", " most")[in_row + 1]


def _clip(text: str, stems: set[str], leading: int = _LEADING_WORDS) -> str:
    """A long text's first words, and its later ones that the statement uses."""
    words = text[:1000].split()
    if len(words) <= leading + 2:
        return " ".join(words)
    used = [word for word in dict.fromkeys(words[leading:]) if not stems.isdisjoint(keys(word))]
    return " ".join((words[:leading] + used)[:_MOST_WORDS])
