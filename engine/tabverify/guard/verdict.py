"""What a guard returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from tabverify.audit.report import Claim, Report


@dataclass(frozen=True, slots=True)
class Verdict:
    """The verdict on a whole answer."""

    status: Literal["pass", "fail", "unverified"]
    claims: tuple[Claim, ...]
    corrected: str | None  # the answer with its refuted figures replaced, if that makes it right
    feedback: str  # for the model's retry; empty for a pass
    report: Report = field(compare=False, repr=False)  # the same claims with their tables, for display

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "claims": [claim.to_dict() for claim in self.claims],
            "corrected": self.corrected,
            "feedback": self.feedback,
        }
