"""A verdict from how the statement's words and figures match the table."""

from collections.abc import Iterable, Sequence

from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.matching.cues import CUES
from tabverify.scorers.matching.facts import Cell, Facts, row_extremes, standing
from tabverify.scorers.matching.focus import Focus, focus_on
from tabverify.scorers.trees import Trees
from tabverify.table import Table

NONE = -2.0  # a feature that does not apply


def match_features(query: Query) -> dict[str, float]:
    table, focus = query.table, focus_on(*query)
    return {
        **{f"cue_{cue}": focus.cues[cue] for cue in CUES},
        **coverage(table, focus),
        **_lookup(table, focus),
        **_extremes(table, focus),
        **_comparison(table, focus),
        **_counts(table, focus),
    }


def coverage(table: Table, focus: Focus) -> dict[str, float]:
    """How much of the statement the table has, and where."""
    places = set(range(len(focus.stems)))
    numbers = {place for place in places if focus.stems[place][0].isdigit()}
    words = places - numbers
    in_body = {place for place in places if focus.body_counts[place]}
    absent = places - in_body - focus.in_header - focus.in_context
    return {
        "length": len(focus.words),
        "numbers": len(numbers),
        "absent_numbers": len(absent & numbers),
        "absent_words": len(absent & words),
        "absent_share": len(absent & words) / max(len(words), 1),
        "body_share": len(in_body & words) / max(len(words), 1),
        "header_share": len(focus.in_header & words) / max(len(words), 1),
        "context_share": len(focus.in_context & words) / max(len(words), 1),
        "rows_in_focus": len(focus.rows),
        "named_cols": len(focus.named_cols),
        "best_row": sum(focus.row_hits[focus.rows[0]].values()) if focus.rows else 0,
        "best_col": sum(focus.col_hits[focus.named_cols[0]].values()) if focus.named_cols else 0,
    }


def _lookup(table: Table, focus: Focus) -> dict[str, float]:
    """Do the things that the statement names meet in one row, and under the column that it names?"""
    found = {place for place, count in enumerate(focus.body_counts) if count} - focus.in_header
    numbers = {place for place in found if focus.stems[place][0].isdigit()}
    rows = [focus.row_hits[row] for row in focus.rows]
    first = set(rows[0]) if rows else set()
    lines = {*focus.named_cols, *table.label_cols}
    crossing = {
        p for (row, col), hits in focus.hits.items() if row in focus.rows[:1] and col in lines for p in hits
    }
    under = {place for (_, col), hits in focus.hits.items() if col in lines for place in hits}
    named = [(row, col) for col in focus.named_cols if col not in table.label_cols for row in focus.rows]
    whole = [max(focus.hits.get(cell, {0: 0.0}).values()) for cell in named]
    return {
        "words_off_row": len(found - numbers - first),
        "numbers_off_row": len(numbers - first),
        "words_off_crossing": len(found - numbers - crossing),
        "numbers_off_crossing": len(numbers - crossing),
        "numbers_off_column": len(numbers - under),
        "numbers_at_crossing": len(numbers & crossing),
        "first_crossing_named": whole[0] if whole else NONE,
        "least_crossing_named": min(whole, default=NONE),
        "crossings_named": sum(strength > 0.6 for strength in whole) / len(whole) if whole else NONE,
        "second_row": sum(rows[1].values()) if len(rows) > 1 else NONE,
        "second_row_shares": len(first & set(rows[1]) - focus.in_header) if len(rows) > 1 else NONE,
        "tied_rows": sum(hits.keys() == first for hits in focus.row_hits.values()) if rows else NONE,
        "figure_at_crossing": _quoted(table, focus, named),
    }


def _extremes(table: Table, focus: Focus) -> dict[str, float]:
    """Is the cell that a superlative is about really at that end?"""
    facts = table.cached(Facts)
    wanted = (focus.cues["max"] > 0) - (focus.cues["min"] > 0)
    cols = focus.cols or facts.value_cols[:1]
    col = next((col for col in cols if facts.extremes(table, col)), cols[0])
    down = [(row, col) for row in facts.extremes(table, col) or ()]
    features = dict.fromkeys(
        ("end_of_column", "end_of_row", "quoted_end_of_column", "quoted_end_of_row"), NONE
    )
    if wanted and focus.rows:
        row = focus.rows[0]
        in_col, in_row = standing(table, (row, col))
        features |= {"end_of_column": wanted * in_col, "end_of_row": wanted * in_row}
        if across := row_extremes(table, row):
            features["quoted_end_of_row"] = _quoted(table, focus, [(row, across[wanted > 0])])
    if wanted and down:
        features["quoted_end_of_column"] = _quoted(table, focus, [down[wanted > 0]])
    return features | {"quoted_range": _quoted(table, focus, down)}


def _comparison(table: Table, focus: Focus) -> dict[str, float]:
    cues, order = focus.cues, focus.order(table)
    wanted = (cues["more"] > 0) - (cues["less"] > 0)
    sameness = (cues["same"] > 0) - (cues["different"] > 0)
    sign = -1 if cues["not"] else 1
    cells = [(row, col) for row in focus.rows[:1] for col in focus.cols[:1]]
    value = table.value(*cells[0]) if cells else None
    bound = focus.figures[-1] - value.number if value and focus.figures else None
    return {
        "order_agrees": sign * wanted * order if wanted and order is not None else NONE,
        "sameness_agrees": sign * sameness * (-1 if order else 1) if sameness and order is not None else NONE,
        "bound_agrees": sign * wanted * ((bound < 0) - (bound > 0)) if wanted and bound is not None else NONE,
    }


def _counts(table: Table, focus: Focus) -> dict[str, float]:
    """How far the statement's whole numbers are from the things that it could be counting."""
    facts = table.cached(Facts)
    claimed = [figure for figure in focus.figures if 0 <= figure < 1000 and figure % 1 == 0]
    texts = [facts.texts(table, col) for col in focus.named_cols or table.columns[:1]]
    repeats = [
        facts.texts(table, col)[table.grid[row][col]]
        for row in focus.rows
        for col in (*focus.cols, *table.label_cols)
        if focus.strength((row, col)) > 0.5
    ]
    countable = {
        "rows": [len(table.body_rows), len(table.body_rows) - len(table.total_rows)],
        "columns": [len(table.columns), len(facts.value_cols)],
        "distinct": [len(column) for column in texts],
        "repeats": repeats,
        "headers": [sum(place in hits for hits in focus.col_hits.values()) for place in focus.in_header],
    }
    gaps = {
        f"gap_to_{name}": min((abs(figure - count) for figure in claimed for count in counts), default=NONE)
        for name, counts in countable.items()
    }
    variety = len(texts[0]) / max(texts[0].total(), 1) if texts else NONE
    return gaps | {
        "gap_to_any": min((gap for gap in gaps.values() if gap != NONE), default=NONE),
        "variety": variety,
        "one_value": len(texts[0]) == 1 if texts else NONE,
        "repeat_share": max(repeats, default=0) / max(len(table.body_rows), 1),
        "most_repeats": min(max(repeats, default=0), 3),
    }


def _quoted(table: Table, focus: Focus, cells: Iterable[Cell]) -> float:
    """The share of the cells whose figure the statement gives."""
    values = [value for cell in cells if (value := table.value(*cell))]
    if not values or not focus.figures:
        return NONE
    return sum(value.number in focus.figures for value in values) / len(values)


class MatchTrees:
    def __init__(self, member: Member) -> None:
        self.trees = Trees(member)

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        chances = self.trees.predict([match_features(query) for query in queries])
        return [Opinion({"entailed": chance, "refuted": 1 - chance}) for chance in chances]
