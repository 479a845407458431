"""Two sides compared: which is larger, their difference, their ratio, or the change from one to the other."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tabverify.reasoner import lexicon
from tabverify.reasoner.algebra import wording
from tabverify.reasoner.algebra.aggregates import aggregate
from tabverify.reasoner.algebra.checks import every, meets
from tabverify.reasoner.algebra.rounding import Claim
from tabverify.reasoner.scene import Check, Figure, Scene, untold
from tabverify.reasoner.terms import terms
from tabverify.reasoner.view import Cell, Lines, View
from tabverify.values import Value


class Side(NamedTuple):
    """Some cells and how they become one figure. Without items of its own, a side takes each item in turn."""

    items: Lines | None
    attrs: Lines
    how: str = "sum"
    earlier: Mapping[int, Lines] | None = None  # the side is the period before each item


@dataclass(slots=True)
class Pair:
    scene: Scene
    view: View
    measure: str
    direction: str
    sides: Sequence[tuple[Side, Side]]
    fold: Callable[[Iterable[Check]], Check] = every

    def figure(self, items: Lines) -> Figure | None:
        """The signed change from B to A, or their ratio."""
        a, b = (self._side(side, items, None) for side in self.sides[0])
        if a is None or b is None:
            return None
        return _ratio(a, b, "x") if self.measure == "ratio" else _GAPS.get(self.measure, _difference)(a, b)

    def check(self, items: Lines) -> Check:
        return self.fold(self._check(a, b, items) for a, b in self.sides)

    def field(self, items: Lines) -> Lines:
        """The items that can be compared: not those that a side names, nor a first period."""
        named = {item for pair in self.sides for side in pair for item in side.items or ()}
        earlier = self.sides[0][1].earlier
        return [item for item in items if item not in named and (earlier is None or item in earlier)]

    def _cells(self, side: Side, items: Lines) -> list[Cell]:
        own = side.items or items if side.earlier is None else side.earlier.get(items[0], ())
        return [self.view.cell(item, attr) for item in own for attr in side.attrs]

    def _side(self, side: Side, items: Lines, claim: Claim | None) -> Figure | None:
        scene = self.scene
        claims = scene.claims("V")
        # "30 (25%)": the rate is what is compared, unless the clause counts.
        share = (
            claims[0].value.unit == "pp"
            if claims
            else self.measure == "cmp" and not scene.said & lexicon.COUNTING
        )
        return aggregate(scene, side.how, self._cells(side, items), claim, share and claim is None)

    def _check(self, first: Side, second: Side, items: Lines) -> Check:
        scene = self.scene
        a, b = self._side(first, items, None), self._side(second, items, None)
        both = self._cells(first, items) + self._cells(second, items) if self.direction == "same" else []
        if len(both) == 2 and not _bare(scene, both):
            return same_text(scene, both)
        if a is None or b is None:
            return untold("one of the two sides has no figure in the table")
        if a.cells == b.cells or (a.value.kind == "date") != (b.value.kind == "date"):
            return untold("the table has only one of the two sides")
        claims = scene.claims("V") if self.measure != "cmp" else ()
        if self.measure != "cmp" and not claims and (unread := scene.spans("V")):
            return untold(f'"{unread[0].text}" was not understood as a figure')
        checks = [self._gap(a, b, claim) for claim in claims] or [self._order(a, b)]
        if not claims and (to_loss := scene.swing()) is not None:  # "from a profit to a loss"
            signs = a.value.number < 0, b.value.number < 0
            checks = [checks[0]._replace(holds=signs == (to_loss, not to_loss))]
        for side, role in ((first, "VA"), (second, "VB")):
            for claim in scene.claims(role):
                checks.append(meets(scene, self._side(side, items, claim) or a, claim))
        return every(checks)

    def _order(self, a: Figure, b: Figure) -> Check:
        table = self.scene.table
        ours, theirs = a.value.amount, b.amount_in(a.value.unit)
        sign = 0 if abs(ours - theirs) <= 1e-12 * abs(ours) else 1 if ours > theirs else -1
        limits = [{"<": -1, ">": 1}.get(figure.value.bound[:1], 0) for figure in (a, b)]
        sign = sign or limits[0] - limits[1]
        wanted = 0 if self.direction == "same" else 1 if self.scene.rising(self.direction, a.cells[0]) else -1
        holds = (
            None if limits[0] and limits[0] == limits[1] else sign == wanted if self.direction else bool(sign)
        )

        def explain() -> str:
            relation = (
                ("equals", "is above", "is below")
                if a.value.kind == "number"
                else ("equals", "is after", "is before")
            )
            text = f"{wording.stated(table, a)} {relation[sign]} {wording.stated(table, b)}"
            lower = self.direction in ("better", "worse") and self.scene.lower_is_better(a.cells[0])
            return text + " (lower is better)" * lower

        return Check(
            holds, (*a.cells, *b.cells), explain, abs(ours - theirs) / (max(abs(ours), abs(theirs)) or 1)
        )

    def _gap(self, a: Figure, b: Figure, claim: Claim) -> Check:
        directed = self.direction not in ("", "same") and claim.value.number >= 0
        falling = directed and not self.scene.rising(self.direction, a.cells[0])
        unit = claim.value.unit
        if self.measure == "ratio" and a.value.kind == "nil" and claim.value.number:
            return untold(f"{wording.place(self.scene.table, a.cells[0])} gives no value", a.cells)
        if unit in ("x", "fraction") and (self.measure == "ratio" or unit == "x"):
            # "Three times smaller" and "halved" both speak of a fall.
            figure = _ratio(b, a, "x") if falling and claim.value.amount > 1 else _ratio(a, b, "x")
        elif self.measure == "ratio":
            if a.value.number < 0 < min(b.value.number, claim.value.number) and not self.scene.is_gain(
                a.cells[0]
            ):
                a = a._replace(value=a.value._replace(number=-a.value.number))  # an outlay's share
            figure = _ratio(a, b, "%" if unit == "%" else "")
        else:
            # A percent is relative and a percentage point absolute, whichever head the tagger chose.
            gap = (
                _change
                if unit in ("%", "fraction") or (self.measure == "pct" and unit != "pp")
                else _difference
            )
            undirected_fall = (
                not directed and claim.value.number >= 0 and a.value.amount < b.amount_in(a.value.unit)
            )
            figure = gap(a, b, falling or undirected_fall)
            if figure and directed and figure.value.number <= 0 < claim.value.number:
                return self._order(a, b)  # "rose by under 5%" is false of a fall
        return (
            meets(self.scene, figure, claim) if figure else untold("the base is zero", (*a.cells, *b.cells))
        )


def same_text(scene: Scene, cells: Sequence[Cell]) -> Check:
    """Whether some cells all say the same."""
    table = scene.table
    keys = [terms(text) or text for text in (table.grid[row][col] for row, col in cells)]
    odd = next((cell for cell, key in zip(cells, keys, strict=True) if key != keys[0]), None)
    shown = cells if odd is None else (cells[0], odd)
    return Check(
        odd is None, shown, lambda: f"the cells {'differ' if odd else 'agree'}{wording.sources(table, shown)}"
    )


def all_different(scene: Scene, cells: Sequence[Cell], named: Collection[Cell]) -> Check:
    """Whether no cell, or none of the named ones, says what another does."""
    table = scene.table
    by_text: dict[str, list[Cell]] = {}
    for row, col in cells:
        by_text.setdefault(table.grid[row][col].lower(), []).append((row, col))
    repeated = (same for same in by_text.values() if len(same) > 1)
    twins = next((same for same in repeated if not named or any(cell in named for cell in same)), None)
    return Check(
        not twins,
        twins or cells,
        lambda: f"the cells {'agree' if twins else 'all differ'}{wording.sources(table, twins or cells)}",
    )


def _bare(scene: Scene, cells: Sequence[Cell]) -> bool:
    """Whether cells are figures, perhaps with a spread or a share; a score or a range compares as text."""
    values = [(scene.table.value(row, col), scene.table.grid[row][col]) for row, col in cells]
    return all(
        value is not None and (not value.extras or "±" in text or "(" in text) for value, text in values
    )


def _text(figure: Figure, like: Value) -> str:
    return f"({figure.working()})" if figure.working else wording.operand(figure, like)


def _difference(a: Figure, b: Figure, falling: bool = False) -> Figure:
    a, b = (b, a) if falling else (a, b)
    like = b.value if a.value.kind == "nil" else a.value
    unit = {"date": "day", "time": "min"}.get(like.kind) or {"%": "pp"}.get(like.unit, like.unit)
    gap = a.amount_in(like.unit) - b.amount_in(like.unit)
    value = Value("number", gap / like.scale, like.scale, unit=unit, scaled=like.scaled)
    if like.kind != "number":
        return Figure(value, (*a.cells, *b.cells), lambda: "the time between them")
    return Figure(value, (*a.cells, *b.cells), lambda: f"{_text(a, like)} - {_text(b, like)}")


def _change(a: Figure, b: Figure, falling: bool = False) -> Figure | None:
    like = b.value
    if not like.amount:
        return None
    change = (a.amount_in(like.unit) - like.amount) / abs(like.amount) * (-100 if falling else 100)

    def working() -> str:
        new, old = _text(a, like), _text(b, like)
        if like.amount < 0:
            return f"({old} - {new}) / |{old}|" if falling else f"({new} - {old}) / |{old}|"
        return f"1 - {new} / {old}" if falling else f"{new} / {old} - 1"

    return Figure(Value("number", change, unit="%"), (*a.cells, *b.cells), working)


def _ratio(a: Figure, b: Figure, unit: str) -> Figure | None:
    like = b.value
    if not like.amount:
        return None
    ratio = a.amount_in(like.unit) / like.amount * (100 if unit == "%" else 1)
    return Figure(
        Value("number", ratio, unit=unit),
        (*a.cells, *b.cells),
        lambda: f"{_text(a, like)} / {_text(b, like)}",
    )


_GAPS: dict[str, Callable[[Figure, Figure], Figure | None]] = {"pct": _change, "diff": _difference}
