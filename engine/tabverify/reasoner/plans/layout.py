"""Readings of a clause about the table itself: what it shows, and how many rows or columns it has."""

from collections.abc import Iterator
from functools import partial

from tabverify.reasoner.algebra.quantifiers import counted
from tabverify.reasoner.links.index import LabelIndex
from tabverify.reasoner.links.mentions import Notes
from tabverify.reasoner.plans.frame import Plan
from tabverify.reasoner.scene import Check, Scene
from tabverify.reasoner.terms import term, weight, words


def layout_plans(scene: Scene, measure: str) -> Iterator[Plan]:
    table = scene.table
    if measure == "about":
        yield _about(scene)
    elif claims := scene.claims("N", "V"):
        if measure == "rows":
            headings = len({table.section_row(row) for row in table.body_rows} - {None})
            counts = {"data rows": len(table.body_rows)}
            counts["rows, with headers"] = len(table.body_rows) + len(table.header_rows) + headings
        else:
            counts = {
                "columns": len(table.columns),
                "data columns": len(table.columns) - len(table.label_cols),
            }
        for what, count in counts.items():
            yield partial(counted, (), count, what, claims[:1]), {what: 1.0}


def _about(scene: Scene) -> tuple[partial[Check], Notes]:
    """The clause holds if the caption, the legend and the labels have all the words that it claims."""
    index = scene.table.cached(LabelIndex)
    claimed = {
        word: term(word)
        for span in scene.clause.spans
        for word in words(span.text)
        if weight(term(word)) == 1
    }
    lacking = [
        word for word, own in claimed.items() if own not in index.context and own not in index.postings
    ]
    said = [own for own in scene.said if weight(own) == 1]
    notes = {
        "about lacks": len(lacking) / len(claimed) if claimed else 1.0,
        "about in caption": sum(own in index.context for own in claimed.values()) / (len(claimed) or 1),
        "said in caption": sum(own in index.context for own in said) / (len(said) or 1),
    }
    holds = 4 * len(lacking) <= len(claimed) if claimed else None
    text = (
        f"the table and its caption do not mention {', '.join(lacking)}"
        if not holds
        else "the table or its caption says so"
    )
    return partial(Check, holds, (), lambda: text), notes
