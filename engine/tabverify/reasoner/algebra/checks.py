"""Set a figure against a claim, and join checks with "and" and "or"."""

from collections.abc import Iterable

from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.rounding import Claim, compare
from tabverify.reasoner.scene import MAX_CELLS, Check, Figure, Scene, untold


def every(checks: Iterable[Check]) -> Check:
    """True if all hold; a failure is explained by itself alone."""
    return _fold(list(checks), False)


def some(checks: Iterable[Check]) -> Check:
    """True if one holds. Blank cells do not keep the answer open when others are filled."""
    checks = list(checks)
    return _fold([check for check in checks if check.holds is not None] or checks, True)


def _fold(checks: list[Check], decisive: bool) -> Check:
    if len(checks) < 2:
        return checks[0] if checks else untold("the table has no such cell")
    for outcome in (decisive, None):
        if found := [check for check in checks if check.holds is outcome]:
            return found[0]._replace(agreeing=found[0].agreeing * len(found) / len(checks))
    cells = [cell for check in checks for cell in check.cells[: MAX_CELLS + 1]]

    def explain() -> str:
        return wording.listing([check.explain() for check in checks[: wording.LISTED]], len(checks), "; ")

    return Check(not decisive, cells, explain, min(c.miss for c in checks), min(c.agreeing for c in checks))


def meets(scene: Scene, figure: Figure, claim: Claim) -> Check:
    """A figure against a stated one, and the further figures of "26 (23.0%)" against theirs."""
    holds, miss = compare(figure.value, claim)
    if holds is False and claim.relation == "" and _too_fine(figure, claim):
        holds = None
    if holds and claim.value.extras and figure.value.extras and claim.relation in ("", "~"):
        pairs = zip(figure.value.extras, claim.value.extras, strict=False)
        holds = all(compare(ours, claim._replace(value=theirs)).holds for ours, theirs in pairs)

    def explain() -> str:
        text = wording.stated(scene.table, figure, claim) + wording.against(claim, holds)
        return text + (wording.sources(scene.table, figure.cells) if figure.working else "")

    return Check(holds, figure.cells, explain, miss)


def _too_fine(figure: Figure, claim: Claim) -> bool:
    """Whether a claim has more digits than a rounded cell, and rounds to it: 1.265 beside 1.27."""
    cell, stated = figure.value, claim.value
    rounded = not figure.working and cell.kind == "number" and (cell.step < 1 or cell.scale > 1)
    finer = 0 < stated.step * stated.scale < cell.step * cell.scale and stated.unit in ("", cell.unit)
    return rounded and finer and bool(compare(stated._replace(scaled=True), Claim(cell, "", "")).holds)
