"""What a check returns."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from tabverify.program.nodes import Node
    from tabverify.table import Table

Label = Literal["entailed", "refuted", "unknown"]
LABELS: tuple[Label, ...] = ("entailed", "refuted", "unknown")

# Why a verdict is unknown: the table does not tell, the sentence was not understood, or no label
# reached the confidence that the caller asked for.
Reason = Literal["not_in_table", "not_understood", "low_confidence"]


@dataclass(frozen=True, slots=True)
class Evidence:
    """A cell behind the verdict. `row` and `col` count from 0 in the user's own grid."""

    row: int
    col: int
    text: str
    score: float
    role: Literal["value", "header"] = "value"


Status = Literal["confirmed", "refuted", "untraced"]


class CellAt(NamedTuple):
    """A cell of one of the tables that a text was checked against."""

    table: int
    row: int
    col: int


@dataclass(frozen=True, slots=True)
class Figure:
    """A figure in a text, and what the tables say of it."""

    start: int
    end: int
    text: str
    status: Status
    expected: str | None = None  # for a refuted figure, the right one in the text's own format
    cells: tuple[CellAt, ...] = ()
    calculation: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "status": self.status,
            "expected": self.expected,
            "cells": [cell._asdict() for cell in self.cells],
            "calculation": self.calculation,
        }


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on one statement, with the cells and the calculation behind it."""

    statement: str
    label: Label
    probabilities: dict[str, float]
    evidence: tuple[Evidence, ...]
    explanation: str
    members: dict[str, dict[str, float]] = field(default_factory=dict)
    reason: Reason | None = None
    pruned: bool = False  # a network saw only part of the table
    table: "Table | None" = field(default=None, compare=False, repr=False)  # for display only
    figures: tuple[Figure, ...] = ()
    program: "Node | None" = None  # the calculation, as a tree
    mendable: bool = field(default=False, repr=False)  # it would be right with the expected figures
    migrated: str = ""  # says so, if the packaged reasoner stood in for an older bundle's

    def _repr_html_(self) -> str:
        """In a notebook: the verdict, and the table with the evidence lit."""
        from tabverify.output.html import result_html

        return result_html(self)

    def if_confident(self, confidence: float) -> "Result":
        """This result, or an unknown one if its verdict is less probable than `confidence`."""
        chance = self.probabilities[self.label]
        if self.label == "unknown" or chance >= confidence:
            return self
        note = f"Leans {self.label} at {chance:.2f}, under the confidence of {confidence:g} needed."
        return replace(
            self, label="unknown", reason="low_confidence", explanation=f"{note} {self.explanation}"
        )

    def to_dict(self) -> dict[str, Any]:
        """The JSON form shared by every interface."""
        return {
            "statement": self.statement,
            "label": self.label,
            "probabilities": self.probabilities,
            "evidence": [
                {"row": cell.row, "col": cell.col, "text": cell.text, "score": cell.score, "role": cell.role}
                for cell in self.evidence
            ],
            "members": self.members,
            "explanation": self.explanation,
            "reason": self.reason,
            "pruned": self.pruned,
            "figures": [figure.to_dict() for figure in self.figures],
            "program": self.program and self.program.to_dict(),
        } | ({"migrated": self.migrated} if self.migrated else {})
