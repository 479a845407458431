"""A SEM-TAB-FACTS file with its answers filled in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from lxml import etree

from tabverify.readers.semtabfact import AnnotatedTable, Document

if TYPE_CHECKING:
    from tabverify.result import Result
    from tabverify.verifier import Verifier


def submission(document: Document, verifier: Verifier) -> bytes:
    """Fill each statement's `type` and each evidence stub, in place, and return the file."""
    for annotated in document.tables:
        asked = [statement for statement in annotated.statements if statement.text]
        results = verifier.check_many(annotated.table, [statement.text for statement in asked])
        for statement in annotated.statements:
            statement.element.set("type", "unknown")  # stays where there is no text to check
        for statement, result in zip(asked, results, strict=True):
            statement.element.set("type", result.label)
        _fill_evidence(annotated, {one.id: result for one, result in zip(asked, results, strict=True)})
    return etree.tostring(document.root.getroottree(), encoding="utf-8") + b"\n"


def _fill_evidence(annotated: AnnotatedTable, results: Mapping[str, Result]) -> None:
    origin = annotated.table.origin
    relevant = {
        (id, origin(cell.row, cell.col)) for id, result in results.items() for cell in result.evidence
    }
    for position, cell in annotated.cells.items():
        filled = set()
        for stub in cell.findall("evidence"):
            id = stub.get("statement_id", "")
            if id in filled:  # a labelled file has a stub for each gold version
                cell.remove(stub)
                continue
            filled.add(id)
            stub.set("type", "relevant" if (id, origin(*position)) in relevant else "irrelevant")
            stub.set("version", "0")
