"""Check an LLM's answer against the tables that it was written from. See docs/guard.md."""

from typing import Any

from tabverify.audit import audit_text
from tabverify.guard.verdict import Verdict

__all__ = ["Verdict", "guard"]


def guard(verifier: Any, answer: str, tables: Any, question: str | None = None) -> Verdict:
    report = audit_text(verifier, answer, tables=tables)
    labels = {claim.label for claim in report.claims}
    feedback = " ".join(claim.result.explanation for claim in report.claims if claim.label != "entailed")
    status: Any = "fail" if "refuted" in labels else "pass" if labels == {"entailed"} else "unverified"
    return Verdict(status, report.claims, None, feedback, report)
