"""Of how many items, or of which, a measure holds."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.rounding import Claim, compare
from tabverify.reasoner.scene import MAX_CELLS, Check, Scene, untold
from tabverify.reasoner.terms import MONTHS
from tabverify.reasoner.view import Cell, Lines, View, cell_value
from tabverify.values import Value


def tally(count: int, out_of: int, claims: Sequence[Claim]) -> tuple[bool, float]:
    """A count against a stated number, or a stated share of the items."""
    matches = [
        compare(
            Value("number", 100 * count / (out_of or 1), unit="%")
            if claim.is_share
            else Value("number", count),
            claim,
        )
        for claim in claims
    ]
    return all(match.holds for match in matches), min(match.miss for match in matches)


def quantify(
    quantifier: str,
    view: View,
    outcomes: Mapping[int, bool | None],
    check: Callable[[int], Check],
    subject: Lines,
    claims: Sequence[Claim],
) -> Check:
    """Fold each item's outcome into all, none, most, only or a count. `check` gives an item's details."""
    passed = [item for item, holds in outcomes.items() if holds]
    failed = [item for item, holds in outcomes.items() if holds is False]
    known = len(passed) + len(failed)
    miss, shown, note = 1.0, passed or failed, ""
    if quantifier == "count":
        holds, miss = tally(len(passed), known, claims)
        note = wording.against(claims[0], holds) if not holds or claims[0].relation else ""
    elif quantifier == "most":
        holds = 2 * len(passed) > known
    elif quantifier == "none":
        holds = not passed
    elif not outcomes:
        return untold("no item of the table fits")
    elif quantifier == "all":
        holds, shown = not failed, failed or passed
    else:
        named = set(subject)
        holds = bool(passed) and (named.issuperset(passed) if subject else len(passed) == 1)
        shown = [item for item in subject if outcomes.get(item) is False] + passed
    if known < len(outcomes) and (not known or (holds and quantifier == "all")):
        # A blank could be the exception.
        return check(next(item for item, outcome in outcomes.items() if outcome is None))
    details = {item: check(item) for item in shown[:MAX_CELLS]}

    def explain() -> str:
        kind = ("rows", "columns")[view.axis]
        listed = wording.listing(
            [details[item].explain() for item in shown[: wording.LISTED]], len(shown), "; "
        )
        return f"it holds for {len(passed):,} of {known:,} {kind}{note}" + (f": {listed}" if listed else "")

    cells = [cell for item, one in details.items() for cell in one.cells or _name_cells(view, item)]
    agreeing = {"all": len(failed), "none": len(passed)}.get(quantifier, 0) / (known or 1)
    passed_over = failed if holds and quantifier == "only" and len(failed) <= MAX_CELLS // 3 else ()
    rivals = [cell for item in passed_over for cell in check(item).cells]
    return Check(holds, cells, explain, miss, agreeing or 1.0, rivals, unlisted=len(shown) > len(details))


def _name_cells(view: View, item: int) -> Sequence[Cell]:
    return view.table.header_cells(item)[-1:] if view.axis else view.table.label_cells(item)[-1:]


def commonest(
    scene: Scene, view: View, items: Lines, attr: int, subject: Lines, month: bool, fewest: bool
) -> Check:
    """Whether the subject's value is the most common one of an attribute, or the rarest."""

    def key(item: int) -> str:
        row, col = view.cell(item, attr)
        value = cell_value(view.table, row, col) if month else None
        return (
            MONTHS[value.date[1] - 1] if value and value.date and value.date[1] else view.table.grid[row][col]
        )

    named = set(subject)
    ours = [item for item in items if item in named]
    others = Counter(key(item) for item in items if item not in named)
    others.pop("", None)
    rival, count = (min if fewest else max)(
        others.items(), key=lambda pair: pair[1], default=("nothing else", 0)
    )
    holds = bool(ours) and (len(ours) <= count or not others if fewest else len(ours) >= count)
    cells = [view.cell(item, attr) for item in items if item in named or (not holds and key(item) == rival)]

    def explain() -> str:
        name = key(ours[0]) if ours else "it"
        return f"{name} occurs {len(ours):,} times in {view.attrs.name(attr)}, and {rival} {count:,}"

    return Check(holds, cells, explain, agreeing=0.5 if len(ours) == count else 1.0)


def counted(cells: Sequence[Cell], count: int, what: str, claims: Sequence[Claim]) -> Check:
    """A plain count, of distinct values or of the table's lines."""
    holds, miss = tally(count, count, claims)
    text = f"the table has {count:,} {what}" + ("" if holds else wording.against(claims[0], holds))
    return Check(holds, (), lambda: text, miss, rivals=cells[:MAX_CELLS], unlisted=len(cells) > MAX_CELLS)
