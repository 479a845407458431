"""Find the rows and columns that total or summarise others, by their names and by their arithmetic."""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from tabverify.table import total_names as names
from tabverify.table.hints import is_unit_note
from tabverify.table.layout import Layout
from tabverify.table.sheet import SAMPLE_ROWS, Read, Sheet
from tabverify.table.total_names import Name, name_of
from tabverify.table.written import Written
from tabverify.values import Value

MAX_STATEMENT_LINES = 150  # a longer table is a list, where no line is a difference or a sum of sums
_MAX_ADDENDS = 60
_WRONG = -1.0
_LEAST_RUN = 5  # a sum of so many lines is far larger than each, and seldom chance


def _amount(value: Value | None) -> float:
    return value.number * value.scale if value and value.kind == "number" else 0.0


def _agreement(total: Value | None, amounts: Sequence[float]) -> float | None:
    """How many digits agree if the amounts sum to the total within rounding; None if that shows nothing."""
    return _agreed_digits(total, sum(amounts), len(amounts) - amounts.count(0.0))


def _agreed_digits(total: Value | None, added: float, count: int) -> float | None:
    if total is None or not _amount(total):
        return None
    unit = (total.step or 1.0) * total.scale
    error, size = abs(added - total.amount) / unit, abs(total.amount) / unit
    if not error <= (0.01 if size < 100 else math.sqrt(count) * 0.75):
        return None if total.unit == "%" or not count else _WRONG
    return len(f"{size:.0f}".rstrip("0")) - (error >= 0.01) * len(f"{error:.0f}") if count > 1 else 0.0


def _convincing(digits: list[float | None], name: Name) -> bool:
    """Small figures add up by chance, so the plainer the name, the more digits must agree."""
    agreed = [d for d in digits if d is not None and d >= 0]
    failed = digits.count(_WRONG)
    if name is Name.PLAIN:
        return sum(d > 0 for d in agreed) >= 2 and sum(agreed) >= 6 + 2 * failed and len(agreed) > failed
    return sum(agreed) >= 1 + failed and 2 * len(agreed) >= failed


class _Rows:
    """Walks down the body, keeping the lines that no total has yet gathered."""

    def __init__(self, sheet: Sheet, layout: Layout, written: Written) -> None:
        self.sheet, self.grid, self.layout = sheet, sheet.grid, layout
        self.written, self.read = written, written.read
        self.body = layout.body_rows
        self.is_short = len(self.body) <= MAX_STATEMENT_LINES
        self.stubs = [col for col in layout.columns if col <= layout.label_cols[-1]]
        self.cols = layout.columns[len(self.stubs) :][:SAMPLE_ROWS]
        self.open: list[int] = []
        self.amounts: dict[int, list[float]] = {}  # of the open lines, for columns that have proposed a sum
        self.reach: dict[int, int] = {}
        self.summaries: set[int] = set()

    def walk(self) -> dict[int, int]:
        body, headings = self.body, set(self.layout.heading_rows)
        heading, block = "", 0
        for at in self._candidates() if self.sheet.is_long else range(len(body)):
            row = body[at]
            if row - 1 in headings:
                heading, block = next(filter(None, self.grid[row - 1])), at
            name, label = self._name(row)
            if name is Name.SUMMARY and at - block < 2 and label.lower().startswith(("mean", "median")):
                name = Name.PLAIN  # it opens a list of statistics
            if name is Name.SUMMARY or (
                self.summaries and body[at - 1] in self.summaries and names.is_statistic(label)
            ):
                self.summaries.add(row)
                continue
            if name is Name.PLAIN and not self.is_short:
                continue
            is_last = at + 1 == len(body) or row + 1 in headings
            closes = is_last and bool(heading) and at > block and names.names_section(label, heading)
            gathered = self._gathers(row, Name.LIKELY if closes else name) if self.is_short else 0
            if gathered:
                self.reach[row] = self.reach.get(self.open[-gathered], self.open[-gathered])
                del self.open[-gathered:]
                self.amounts.clear()
            elif name is not Name.PLAIN and label:
                near = body[max(block, at - SAMPLE_ROWS) : at]
                if closes or self._is_named_total(at, name, label, heading, near, is_last):
                    self.reach[row] = row
            self.open.append(row)
        if len(body) > _LEAST_RUN:
            self._long_runs()
        # Where hardly any other rows exist, "Mean" and "Median" are the data.
        if len(body) - len(self.reach) - len(self.summaries) >= 2:
            self.reach.update({row: row for row in self.summaries})
        return self.reach

    def _candidates(self) -> list[int]:
        """The places in a long body that are worth a look: its ends, its sections' and its named totals."""
        sheet, body = self.sheet, self.body
        rows = [*body[:3], *body[-8:], *(row + 1 for row in self.layout.heading_rows)]
        for col in self.stubs:
            if sheet.kind(col):
                continue
            sample = sheet.sample(col, body)
            if 2 * len(set(sample)) <= len(sample):
                rows += sheet.rows_where(
                    col, lambda text: names.bare(text) == "all" or "total" in text.lower()
                )
            else:
                rows += sheet.rows_with("total", col)
        places = ((bisect_left(body, row), row) for row in set(rows))
        return sorted(at for at, row in places if at < len(body) and body[at] == row)

    def _long_runs(self) -> None:
        """Find the sums of many lines, whatever their names: from the last sum on, and of the whole table."""
        body = self.body
        for at, near in ((len(body) - 1, body[-6:-1]), (0, body[1:6])):
            if self.is_short and self.reach.get(body[at], body[at]) != body[at]:
                continue
            col = next((col for col in self.cols[:4] if self._stands_out(body[at], near, col)), None)
            if col is None or body[at] in self.summaries:
                continue
            rows = np.array(body) if len(body) != body[-1] - body[0] + 1 else np.arange(body[0], body[-1] + 1)
            if at and len(body) > _MAX_ADDENDS:
                self._subtotals(rows, col)
            is_line = np.ones(self.sheet.n_rows, dtype=bool)
            is_line[[body[at], *self.reach, *self.summaries]] = False
            if self._confirms_run(body[at], rows[is_line[rows]]):
                self.reach[body[at]] = body[0]

    def _stands_out(self, row: int, near: Sequence[int], col: int) -> bool:
        """Whether a figure is some times larger than most of those near it."""
        third, misses = abs(_amount(self.read(row, col))) / 3, 0
        for other in near if third else ():
            misses += abs(_amount(self.read(other, col))) >= third
            if 2 * misses >= len(near):
                return False
        return bool(third)

    def _subtotals(self, rows: np.ndarray, col: int) -> None:
        amounts = np.nan_to_num(self.written.amounts(col)[rows])
        before = np.cumsum(amounts) - amounts
        last = self.read(self.body[-1], col)
        unit = last.step * last.scale if last else 1.0
        start, at, width = 0, _LEAST_RUN, 256
        while at < len(rows):  # windows that double keep the search linear
            end = min(at + width, len(rows))
            errors = np.abs(before[at:end] - before[start] - amounts[at:end])
            slack = unit * np.sqrt(np.arange(at - start, end - start))
            hits = np.flatnonzero((errors <= slack) & (np.abs(amounts[at:end]) > 10 * slack))[:4] + at
            found = next(
                (hit for hit in hits.tolist() if self._confirms_run(rows[hit], rows[start:hit])), None
            )
            if found is None:
                at, width = end, 2 * width
            else:
                self.reach[self.body[found]] = self.body[start]
                start, at, width = found + 1, found + 1 + _LEAST_RUN, 256

    def _confirms_run(self, row: int, lines: np.ndarray) -> bool:
        digits = []
        for col in self.cols[:8] if len(lines) >= _LEAST_RUN else ():
            total = self.read(int(row), col)
            if _amount(total) and not self._doubles(row, lines, col):
                amounts = self.written.amounts(col)[lines]
                amounts[np.isnan(amounts)] = 0
                digits.append(_agreed_digits(total, float(amounts.sum()), int(np.count_nonzero(amounts))))
            if digits.count(_WRONG) > 3:
                return False
        return sum(d for d in digits if d and d > 0) >= 4 + digits.count(_WRONG)

    def _doubles(self, row: int, lines: Sequence[int] | np.ndarray, col: int) -> bool:
        """In a series that doubles, each line is about the sum of those before it."""
        before, last, this = (_amount(self.read(int(line), col)) for line in (*lines[-2:], row))
        return this == 2 * last == 4 * before

    def _name(self, row: int) -> tuple[Name, str]:
        line = self.grid[row]
        if len(self.stubs) == 1:
            return name_of(line[self.stubs[0]]), line[self.stubs[0]]
        return max(
            ((name_of(line[col]), line[col]) for col in self.stubs if line[col]), default=(Name.LIKELY, "")
        )

    def _is_named_total(
        self, at: int, name: Name, label: str, heading: str, near: Sequence[int], is_last: bool
    ) -> bool:
        """Judge a row whose figures are not the sum of those above."""
        body, words = self.body, names.bare(label)
        row = body[at]
        if name is Name.TOTAL:
            # A firm called Total stands among its peers, and is not the largest of them.
            among_peers = words == "total" and len(self.stubs) == 1 and not heading and 0 < at < len(body) - 2
            return not among_peers or bool(self.reach) or self._dominates(row, near)
        if words in names.WHOLES:
            return self._dominates(row, body[:SAMPLE_ROWS])
        if words.startswith("total "):
            if names.totals_money(words) or names.names_section(label, heading):
                return True
            if at and self._repeats_figures(row, body[at - 1]):  # the total of one line
                return True
            could_close = names.totals_a_count(words) or (is_last and not label.istitle())
            if could_close and len(near) > 1 and self._dominates(row, near):
                return True
        if words.startswith(("all ", "total ", "overall ")):  # "All regions" under "Region"
            topic = " ".join(self.grid[r][col] for r in self.layout.header_rows for col in self.stubs)
            if topic and names.stems(label) <= names.stems(topic):
                return True
        return at == 0 and self.is_short and self._confirms(row, body[1:], Name.LIKELY)

    def _repeats_figures(self, row: int, above: int) -> bool:
        amounts = [_amount(self.read(row, col)) for col in self.cols]
        return any(amounts) and amounts == [_amount(self.read(above, col)) for col in self.cols]

    def _gathers(self, row: int, name: Name) -> int:
        """How many of the open lines this row is the sum or difference of."""
        if len(self.open) < 2:
            return 0
        probes = 1 if name is Name.PLAIN else 4
        tried: set[int] = set()
        for col in self.cols:
            total = self.read(row, col)
            if not total or not (target := _amount(total)):
                continue
            # One column proposes a run of lines, and all columns judge it.
            amounts = self.amounts.setdefault(col, [])
            amounts += [_amount(self.read(line, col)) for line in self.open[len(amounts) :]]
            slack, running = total.step * total.scale * 4, amounts[-1]
            for count, amount in enumerate(amounts[-2 : -_MAX_ADDENDS - 1 : -1], 2):
                subtracts = name is Name.LIKELY and abs(amount - running - target) <= slack
                running += amount
                if (subtracts or abs(running - target) <= slack) and count not in tried and len(tried) < 8:
                    tried.add(count)
                    lines = self.open[-count:]
                    if self._confirms(row, lines, name) or (
                        subtracts and self._confirms(row, lines, name, sign=-1)
                    ):
                        return count
            probes -= 1
            if not probes:
                break
        return 0

    def _confirms(self, row: int, lines: Sequence[int], name: Name, sign: int = 1) -> bool:
        """Whether the row is the first of the lines plus, or with a negative sign minus, the others."""
        digits: list[float | None] = []
        is_multiple = len(lines) == 2  # one, two and three times a price are no sum
        for col in self.cols:
            first, *rest = [_amount(self.read(line, col)) for line in lines]
            digits.append(_agreement(self.read(row, col), [first, *(sign * amount for amount in rest)]))
            is_multiple = is_multiple and (first == rest[0] or math.isclose(2 * first, rest[0], rel_tol=1e-3))
            if name is Name.PLAIN and digits.count(_WRONG) > 1 + len(digits) // 2:
                return False
        if name is Name.PLAIN:
            # One column is enough for a last line that adds up every other, to four digits.
            ends_all = row == self.body[-1] and len(lines) == len(self.open) > 2 and len(digits) == 1
            ends_all = ends_all and not self._doubles(row, lines, self.cols[0])
            return not is_multiple and (_convincing(digits, name) or (ends_all and (digits[0] or 0) >= 4))
        return _convincing(digits, name) and (sign > 0 or sum(d for d in digits if d) >= 2)

    def _dominates(self, row: int, others: Sequence[int]) -> bool:
        """Whether the row holds the largest figure of most columns."""
        sizes = [(col, size) for col in self.cols[:8] if (size := abs(_amount(self.read(row, col))))]
        wins = sum(
            all(abs(_amount(self.read(other, col))) <= size for other in others) for col, size in sizes
        )
        return 2 * wins > len(sizes)


def total_rows(sheet: Sheet, layout: Layout, written: Written) -> dict[int, int]:
    """Each total row, with the first row that it is seen to add up, or else itself."""
    return _Rows(sheet, layout, written).walk() if len(layout.body_rows) > 1 else {}


def total_cols(sheet: Sheet, layout: Layout, paths: Sequence[Sequence[str]], read: Read) -> frozenset[int]:
    cols = [col for col in layout.columns if col > layout.label_cols[-1] and paths[col]]
    rows = layout.body_rows[:12]
    totals: set[int] = set()
    numeric: dict[int, bool] = {}
    for at, col in enumerate(cols if len(cols) > 2 else ()):
        *groups, name = map(name_of, paths[col])
        if name is Name.PLAIN and max(groups, default=name) < Name.SUMMARY:
            continue
        near = cols[max(at - _MAX_ADDENDS, 0) : at + _MAX_ADDENDS]
        numeric.update({other: sheet.holds_figures(other, rows) for other in near if other not in numeric})
        peers = [other for other in near if other != col and numeric[other]]
        if len(peers) < 2:
            continue
        leaf, leaves = paths[col][-1], [paths[other][-1] for other in peers]
        # "Mean" beside "SD" is a statistic of its own; beside three test sets it summarises them.
        is_statistic = names.bare(leaf) in ("mean", "median") and (
            leaf in leaves or any(map(names.is_statistic, leaves))
        )
        is_group = max(groups, default=Name.PLAIN) >= Name.SUMMARY and (
            leaves.count(leaf) > 1 or is_unit_note(leaf)
        )
        if is_group or (name >= Name.SUMMARY and not is_statistic):
            totals.add(col)
            continue
        if len(cols) > MAX_STATEMENT_LINES:
            continue
        left = [other for other in reversed(peers) if other < col and other not in totals]
        if any(
            _sums_across(col, side, rows, read) for side in (left, [other for other in peers if other > col])
        ):
            totals.add(col)
    return frozenset(totals)


def _sums_across(col: int, side: list[int], rows: Sequence[int], read: Read) -> bool:
    """Whether a column is the sum of the nearest few on one side."""
    for size in range(2, len(side) + 1):
        digits: list[float | None] = []
        for row in rows:
            digits.append(_agreement(read(row, col), [_amount(read(row, other)) for other in side[:size]]))
            if digits.count(_WRONG) > min(1, len(rows) // 4):
                break
        else:
            if sum(d for d in digits if d and d > 0) >= 3:
                return True
    return False
