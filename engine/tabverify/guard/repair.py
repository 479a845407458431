"""What a caller can do with an answer that did not pass: mend it, or ask the model again."""

from collections.abc import Sequence

from tabverify.audit.report import Claim

_TOLD = 5  # claims that the feedback names


def corrected(answer: str, claims: Sequence[Claim]) -> str | None:
    """The answer with each refuted figure replaced; None if there is none, or if that would not make it
    right.
    """
    refuted = [claim for claim in claims if claim.label == "refuted"]
    if not refuted or not all(claim.result.mendable for claim in refuted):
        return None
    for figure in reversed([one for claim in refuted for one in claim.figures if one.status == "refuted"]):
        if figure.expected is None or answer[figure.start : figure.end] != figure.text:
            return None
        answer = answer[: figure.start] + figure.expected + answer[figure.end :]
    return answer


def feedback(claims: Sequence[Claim]) -> str:
    """A short message for the model's next try."""
    wrong = [claim for claim in claims if claim.label == "refuted"]
    faults = wrong or [claim for claim in claims if claim.label == "unknown"]
    if not faults:
        return "The answer states nothing that can be checked. Answer with the figures in the tables."
    opening = (
        "These statements contradict the tables. Correct them:"
        if wrong
        else "These statements could not be traced to the tables. "
        "Restate them from the tables, or leave them out:"
    )
    lines = [f'- "{claim.text}" {claim.result.explanation}' for claim in faults[:_TOLD]]
    return "\n".join([opening, *lines, *([f"- and {len(faults) - _TOLD} more."] * (len(faults) > _TOLD))])
