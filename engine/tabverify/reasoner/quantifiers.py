"""Of how many items, or of which, a measure holds."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from tabverify.reasoner import wording
from tabverify.reasoner.measures import Lines, Measure, every, meets
from tabverify.reasoner.rounding import Claim, compare
from tabverify.reasoner.scene import Check, Scene, untold
from tabverify.reasoner.terms import MONTHS
from tabverify.reasoner.view import Cell, View, cell_value
from tabverify.values import Value

FIELD = 30  # the evidence of a ranking holds every rival up to this many, and past it the leader and the subject


def tally(count: int, out_of: int, claims: Sequence[Claim]) -> tuple[bool, float]:
    """A count against a stated number, or a stated share of the items."""
    matches = [
        compare(Value("number", 100 * count / (out_of or 1), unit="%") if claim.is_share else Value("number", count), claim)
        for claim in claims
    ]
    return all(match.holds for match in matches), min(match.miss for match in matches)


def quantify(
    quantifier: str, view: View, items: Lines, checks: Sequence[Check], subject: Lines, claims: Sequence[Claim]
) -> Check:
    """Fold one check an item into all, none, most, only or a count."""
    known = [(item, check) for item, check in zip(items, checks, strict=True) if check.holds is not None]
    if checks and not known:
        return checks[0]
    passed = [(item, check) for item, check in known if check.holds]
    failed = [(item, check) for item, check in known if not check.holds]
    miss, shown, note = 1.0, passed or failed, ""
    if quantifier == "count":
        holds, miss = tally(len(passed), len(known), claims)
        note = wording.against(claims[0], holds) if not holds or claims[0].relation else ""
    elif quantifier == "most":
        holds = 2 * len(passed) > len(known)
    elif not checks and quantifier != "none":
        return untold("no item of the table fits")
    elif quantifier == "all":
        holds, shown = not failed, failed or passed
    elif quantifier == "none":
        holds = not passed
    else:
        named = set(subject)
        holds = bool(passed) and (all(item in named for item, _ in passed) if subject else len(passed) == 1)
        shown = passed + [(item, check) for item, check in failed if item in named]
    if holds and len(known) < len(checks) and quantifier == "all":
        return next(check for check in checks if check.holds is None)  # a blank could be the exception

    def explain() -> str:
        kind = ("rows", "columns")[view.axis]
        details = wording.listing([check.explain() for _, check in shown[: wording.LISTED]], len(shown), "; ")
        return f"it holds for {len(passed):,} of {len(known):,} {kind}{note}" + (f": {details}" if details else "")

    cells = [cell for item, check in shown for cell in check.cells or _name_cells(view, item)]
    agreeing = {"all": len(failed), "none": len(passed)}.get(quantifier, 0) / (len(known) or 1)
    return Check(holds, cells, explain, miss, agreeing or 1.0)


def _name_cells(view: View, item: int) -> Sequence[Cell]:
    return view.table.header_cells(item)[-1:] if view.axis else view.table.label_cells(item)[-1:]


def rank(
    scene: Scene,
    view: View,
    measure: Measure,
    field: Sequence[Lines],
    direction: str,
    subjects: Sequence[Lines],
    claims: Sequence[Claim],
) -> tuple[Check, Lines]:
    """Whether the subjects, and the stated figure, are at the top or the stated rank; and who is there."""
    entries = [(items, figure) for items in field if (figure := measure.figure(items))]
    entries = [entry for entry in entries if entry[1].value.kind != "nil"] or entries
    if not entries:
        return untold("the table has no figures to rank"), ()
    first = entries[0][1]
    rising = scene.rising(direction, first.cells[0])
    sign, unit = -1 if rising else 1, first.value.unit
    keys = [sign * figure.amount_in(unit) for _, figure in entries]
    ranks = scene.claims("R")
    place = max(1, round(ranks[0].value.number)) if ranks else 1
    within = len(subjects) if not ranks else place if ranks[0].relation[:1] == "<" else 0
    levels = sorted(set(keys)) if place > 1 or within > 1 else [min(keys)]
    if within > 1:
        cutoff = sorted(keys)[min(within, len(keys)) - 1]
        leaders = [at for at, key in enumerate(keys) if key <= cutoff]
    else:  # after a tie for first, "second" may be said of the next value, and "third" too
        ordered = sorted(keys) if place > 1 else levels
        wanted = {one[place - 1] for one in (levels, ordered) if place <= len(one)}
        leaders = [at for at, key in enumerate(keys) if key in wanted]
    if not leaders:
        return untold(f"the table has fewer than {place} items"), ()
    winners = [item for at in leaders for item in entries[at][0]]
    own = []
    for subject in map(set, subjects):
        places = [at for at, (items, _) in enumerate(entries) if not subject.isdisjoint(items)]
        if not places:
            return untold("the table gives no figure for the subject"), ()
        own.append(next((at for at in places if at in leaders), places[0]))
    holds = all(at in leaders for at in own)
    lead = own[0] if own and holds else leaders[0]
    shown = list(dict.fromkeys((lead, *own)))
    rivals = range(len(entries)) if len(entries) <= FIELD else ()

    def explain() -> str:
        extreme = ("highest" if rising else "lowest") if first.value.kind != "date" else ("latest" if rising else "earliest")
        title = f"among the {within} {extreme}" if within > 1 else f"number {place} from the {extreme}" if place > 1 else f"the {extreme}"
        texts = []
        for at in shown:
            items, figure = entries[at]
            texts.append(f"{view.items.name(items[0])}: " * bool(figure.working) + wording.stated(scene.table, figure))
        return f"{title} of {len(entries):,} is " + ("; " if holds else ", against ").join(texts)

    cells = [cell for at in dict.fromkeys(chain(shown, rivals)) for cell in entries[at][1].cells]
    check = Check(holds, cells, explain, agreeing=1 / len(leaders) if holds and within < 2 else 1.0)
    if holds and claims:
        figure = entries[lead][1]
        if figure.working and figure.value.number < 0 and not rising:  # "the steepest fall, at 22%"
            figure = figure._replace(value=figure.value._replace(number=-figure.value.number))
        stated = [meets(scene, figure if figure.working else scene.figure(figure.cells[0], c) or figure, c) for c in claims]
        held = every(stated)
        check = check._replace(holds=held.holds, miss=held.miss, explain=lambda: explain() + wording.against(claims[0], held.holds))
    return check, winners


def commonest(scene: Scene, view: View, items: Lines, attr: int, subject: Lines, month: bool, fewest: bool) -> Check:
    """Whether the subject's value is the most common one of an attribute, or the rarest."""

    def key(item: int) -> str:
        row, col = view.cell(item, attr)
        value = cell_value(view.table, row, col) if month else None
        return MONTHS[value.date[1] - 1] if value and value.date and value.date[1] else view.table.grid[row][col]

    named = set(subject)
    ours = [item for item in items if item in named]
    others = Counter(key(item) for item in items if item not in named)
    others.pop("", None)
    rival, count = (min if fewest else max)(others.items(), key=lambda pair: pair[1], default=("nothing else", 0))
    holds = bool(ours) and (len(ours) <= count or not others if fewest else len(ours) >= count)
    cells = [view.cell(item, attr) for item in items if item in named or (not holds and key(item) == rival)]

    def explain() -> str:
        return f"{key(ours[0]) if ours else 'it'} occurs {len(ours):,} times in {view.attrs.name(attr)}, and {rival} {count:,}"

    return Check(holds, cells, explain, agreeing=0.5 if len(ours) == count else 1.0)


def counted(cells: Sequence[Cell], count: int, what: str, claims: Sequence[Claim]) -> Check:
    """A plain count, of distinct values or of the table's lines."""
    holds, miss = tally(count, count, claims)
    return Check(holds, cells, lambda: f"the table has {count:,} {what}" + wording.against(claims[0], holds) * (not holds), miss)
