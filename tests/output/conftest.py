"""Reports written out here, so that what is shown does not depend on what a model finds."""

import calendar

import pytest

from tabverify import Evidence, Result, Table
from tabverify.audit import Claim, Report
from tabverify.readers import Passage, read_document
from tabverify.result import CellAt, Figure


def build(source, tables, claims, format="markdown", unread=()):
    """A claim is its text, label, explanation, and its figures or else its cells in table 0.

    A figure is its text, status, expected text, calculation and cells. Texts are as in the source.
    """
    document, made, cursor = read_document(source, format), [], 0
    for text, label, explanation, details in claims:
        start = source.index(text, cursor)
        cursor, at, figures, evidence = start + len(text), start, [], []
        for detail in details:
            if isinstance(detail[0], int):
                evidence.append(Evidence(*detail, tables[0].grid[detail[0]][detail[1]], 1.0))
                continue
            written, status, expected, calculation, cells = detail
            at = source.index(written, at) + len(written)
            cells = tuple(CellAt(*cell) for cell in cells)
            figures.append(Figure(at - len(written), at, written, status, expected, cells, calculation))
        part, passage = next(one for one in enumerate(document.parts) if one[1].start <= start < one[1].end)
        assert isinstance(passage, Passage)
        seen = text if text in passage.text else text.replace("**", "")
        span = (passage.text.index(seen), passage.text.index(seen) + len(seen))
        result = Result(seen, label, {}, tuple(evidence), explanation)
        line = document.source.line(start)
        made.append(
            Claim(seen, start, cursor, line, 0, result, part, span, tuple(figures), document.place(start))
        )
    return Report(tuple(made), tuple(tables), len(made), unread, source, tuple(document.parts), "year.md")


@pytest.fixture(scope="session")
def make_report():
    return build


@pytest.fixture(scope="session")
def report():
    """A wide table and a long one, with the first flag far down the text."""
    months = [f"{name} 2024" for name in calendar.month_name[1:]]
    rows = [
        [name, *(f"{base + 1000 * n:,}" for n in range(12))]
        for name, base in (("Revenue", 4_000_000), ("Cost of sales", 3_000_000))
    ]
    wide = Table([["Item", *months], *rows], name="Table 1", caption="Results, in dollars")
    long = Table(
        [["Depot", "Vans", "Parcels"], *([f"Depot {n}", n, 7 * n] for n in range(1, 151))], name="Depots"
    )
    filler = "We thank our drivers and our customers for their patience over a long and busy year.\n\n" * 30
    source = f"""# The year

Revenue was **4,000,000** in January.

{filler}## Findings

3. Revenue was 4,011,000 in December, against costs of 3,101,000.
4. Depot 115 has more parcels than Depot 2.
5. Online orders rose 31%.
6. Depot 7 leads with 49 parcels.
"""
    claims = [
        (
            "Revenue was **4,000,000** in January.",
            "entailed",
            "",
            [("4,000,000", "confirmed", None, "", [(0, 1, 1)])],
        ),
        (
            "Revenue was 4,011,000 in December, against costs of 3,101,000.",
            "refuted",
            "Costs differ.",
            [
                ("4,011,000", "confirmed", None, "Revenue, December 2024", [(0, 1, 12)]),
                ("3,101,000", "refuted", "3,011,000", "Cost of sales, December 2024", [(0, 2, 12)]),
            ],
        ),
        (
            "Depot 115 has more parcels than Depot 2.",
            "entailed",
            "805 > 14",
            [("more", "confirmed", None, "805 > 14", [(1, 115, 2), (1, 2, 2)])],
        ),
        (
            "Online orders rose 31%.",
            "unknown",
            "No table has online orders.",
            [("31%", "untraced", None, "", [])],
        ),
        (
            "Depot 7 leads with 49 parcels.",
            "refuted",
            "Depot 150 has the most parcels.",
            [("49", "confirmed", None, "Depot 7, Parcels", [(1, 7, 2)])],
        ),
    ]
    return build(source, [wide, long], claims, unread=("A chart was not read.",))
