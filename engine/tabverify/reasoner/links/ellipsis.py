"""What a clause leaves out and its neighbours supply: a subject, a period, a measure, a side."""

from collections.abc import Sequence
from dataclasses import replace

from tabverify.reasoner.links.mentions import Mention, group
from tabverify.reasoner.syntax import PAIRS, Head


def inherit(
    own: Sequence[Mention], others: Sequence[Sequence[Mention]], head: Head, axis: int
) -> list[Mention]:
    """A clause's mentions with those it takes from `others`, nearest first. `axis` is that of its items."""
    mentions = list(own)
    wants_subject = head.quantifier in ("top", "only", "mode") and all(m.role != "S" for m in own)
    for clause in others:
        settled = [mention for mention in mentions if mention.role not in "KP"]
        for mention in clause:
            ours = [m for m in settled if m.axis == mention.axis and not m.implied]
            if head.measure in PAIRS and _is_missing_side(mention, own):
                if all(m.role in "AB" or m.fits.keys() & mention.fits.keys() for m in ours):
                    mentions.append(mention)
            elif mention.role not in "BK" and (not ours or _narrows(mention, ours)):
                # One named item cannot be what a quantifier ranges over, but it may be its subject.
                is_item = (
                    bool(head.quantifier) and mention.axis == axis and len(group([mention])[0].lines) < 2
                )
                if wants_subject or not is_item:
                    mentions.append(
                        replace(mention, span=mention.span._replace(role="S" if is_item else "M"))
                    )
    return mentions


def _is_missing_side(mention: Mention, own: Sequence[Mention]) -> bool:
    sides = [m for m in own if m.role in "AB"]
    completes = all(m.role != mention.role for m in sides) and any(m.axis == mention.axis for m in sides)
    return mention.role in "AB" and (not sides or completes)


def _narrows(mention: Mention, ours: Sequence[Mention]) -> bool:
    return any(0 < sum(line in mention.fits for line in one.lines) < len(one.lines) for one in group(ours))
