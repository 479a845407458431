"""Find the rows and columns that total or summarise others, by their names and by their arithmetic."""

import math
import re
from collections.abc import Callable, Sequence
from enum import IntEnum

from tabverify.table.hints import MONEY_WORDS, is_unit_note
from tabverify.table.layout import Layout
from tabverify.table.sheet import SAMPLE_ROWS, Sheet
from tabverify.values import Value

Read = Callable[[int, int], Value | None]

MAX_STATEMENT_ROWS = 150  # a longer table is a list: only its name makes a row a total there
_MAX_ADDENDS = 60
_ASIDE = re.compile(r" ?\([^()]*\)|[^\w %&/-]|[⁰¹²³⁴-⁹ᵃ-ᶻ]")
_CUE = re.compile(
    r"total|sum|all|aver|avg|mean|median|net|gross|operating|balance|combined|consolidated|group|company|world|"
    r"nation|global|full|whole|annual|year|fy|ytd|before|profit|ebit|end|closing|pooled|entire"
).search
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?totals?|sum|.+[ -](?:sub-?)?totals?|(?:grand |sub-? ?)totals? .*|totals? (?:for|of|all|-) .*"
)
_SUMMARY = re.compile(
    r"(?:\w+[ -])?(?:average|avg|mean|median|overall)|all|combined|pooled|(?:overall|average|mean) (?:of|for|across|all) .*"
    r"|(?:all|whole|entire|full|overall) (?:patients|participants|subjects|respondents|adults|ages|sample|cohort|groups|years|study)"
)
_LIKELY = re.compile(
    r"(?:net|gross|all|operating|overall|balance|closing|ending|full|whole|annual|fy|ytd|ebit\w*|world\w*|global|"
    r"national|consolidated|combined|sum)(?![a-z])|(?:group|company|year)$|.*\b(?:totals?|net|before|profit|end)\b"
)
_SUMMED = re.compile(
    r"number|count|employees|staff|headcount|obligation|payment|operating|current|other|shares|units|votes|cases"
)
_STATISTIC = re.compile(
    r"s\.?[de]|std\.?(?: ?dev)?|standard (?:deviation|error)|min(?:imum)?|max(?:imum)?|range|variance"
)
_SMALL_WORDS = frozenset({"and", "of", "the", "from", "in", "for", "total", "net", "to", "by"})


class Name(IntEnum):
    """How strongly a label says that its line is a total."""

    PLAIN = 0
    LIKELY = 1  # "Net cash from operations", "Total Recall", a blank: the figures decide
    SUMMARY = 2
    TOTAL = 3


def _bare(label: str) -> str:
    return _ASIDE.sub("", label[:200].lower().replace("_", " ")).strip()


def _name(label: str) -> Name:
    if not label:
        return Name.LIKELY
    if not _CUE(label.lower()):
        return Name.PLAIN
    bare = _bare(label)
    if _TOTAL.fullmatch(bare) and not re.search(r"%|percent|(?:share|of|to) total", bare):
        return Name.TOTAL
    if _SUMMARY.fullmatch(bare) and not re.match(r"(?:above|below|batting|bowling|moving) ", bare):
        return Name.SUMMARY
    return Name.LIKELY if _LIKELY.match(bare) else Name.PLAIN


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _bare(text).split() if word not in _SMALL_WORDS}


def names_section(label: str, heading: str) -> bool:
    """Whether a total's label names this heading, as "Total current assets" does "Current assets:"."""
    wanted, stems = _stems(heading), _stems(label)
    return bool(wanted) and (wanted == stems or (wanted < stems and label.lower().startswith("net")))


def _adds_up(total: Value | None, parts: Sequence[Value | None], signs: Sequence[int] = ()) -> float | None:
    """How many digits agree if the parts sum to the total, within rounding; -1 if not; None if nothing shows."""
    if total is None or total.kind != "number" or not total.number:
        return None
    amounts = [part.number * part.scale if part and part.kind == "number" else 0.0 for part in parts]
    if signs:
        amounts = [amount * sign for amount, sign in zip(amounts, signs, strict=True)]
    count = len(amounts) - amounts.count(0.0)
    unit = (total.step or 1.0) * total.scale
    error = abs(math.fsum(amounts) - total.amount) / unit
    size = abs(total.amount) / unit
    if error > (0.01 if size < 100 else math.sqrt(count) * 0.75):
        return None if total.unit == "%" or not count else -1.0
    if count < 2:
        return 0.0
    return len(f"{size:.0f}".rstrip("0")) - (0.0 if error < 0.01 else 1.0)


def _convincing(digits: list[float | None], name: Name) -> bool:
    """Small figures add up by chance, so the plainer the name, the more digits must agree."""
    agreed = [d for d in digits if d is not None and d >= 0]
    failed = digits.count(-1.0)
    if name is Name.PLAIN:
        return sum(d > 0 for d in agreed) >= 2 and sum(agreed) >= 6 + 2 * failed and len(agreed) > failed
    return sum(agreed) >= 1 + failed and 2 * len(agreed) >= failed


class _Rows:
    """Walks down the body, keeping the lines that no total has yet gathered."""

    def __init__(self, sheet: Sheet, layout: Layout, read: Read) -> None:
        self.sheet, self.layout, self.read = sheet, layout, read
        self.cols = [col for col in layout.columns if col > layout.label_cols[-1]][:SAMPLE_ROWS]
        self.open: list[int] = []

    def gathers(self, row: int, name: Name) -> int:
        """How many of the open lines this row is the sum or difference of."""
        read, lines = self.read, self.open[-_MAX_ADDENDS:]
        if len(lines) < 2:
            return 0
        tried: set[int] = set()
        probes = 1 if name is Name.PLAIN else 4
        for col in self.cols:
            total = read(row, col)
            if total is None or total.kind != "number" or not total.number:
                continue
            # One column proposes a run of lines, and all columns judge it.
            target, slack, running = total.number * total.scale, total.step * total.scale * 4, 0.0
            for count, line in enumerate(reversed(lines), 1):
                part = read(line, col)
                amount = part.number * part.scale if part and part.kind == "number" else 0.0
                for signs, result in (((), running + amount), ((1,) + (-1,) * (count - 1), amount - running)):
                    if count > 1 and abs(result - target) <= slack and (not signs or name is Name.LIKELY):
                        key = -count if signs else count
                        if key not in tried and self._confirms(row, lines[-count:], name, signs):
                            return count
                        tried.add(key)
                running += amount
            probes -= 1
            if not probes:
                break
        return 0

    def _confirms(self, row: int, lines: list[int], name: Name, signs: Sequence[int]) -> bool:
        parts = [[self.read(line, col) for line in lines] for col in self.cols]
        if name is Name.PLAIN and len(lines) == 2:  # one, two and three times a price are no sum
            pairs = [(a.number, b.number) for a, b in parts if a and b]
            if all(a == b or math.isclose(2 * a, b) for a, b in pairs):
                return False
        digits = [
            _adds_up(self.read(row, col), part, signs) for col, part in zip(self.cols, parts, strict=True)
        ]
        return _convincing(digits, Name.PLAIN if signs and len(self.cols) > 1 else name)

    def dominates(self, row: int, others: Sequence[int]) -> bool:
        """Whether the row holds the largest figure of most columns."""
        wins = []
        for col in self.cols:
            if (value := self.read(row, col)) and value.kind == "number":
                rest = (self.read(other, col) for other in others if other != row)
                wins.append(all(abs(v.amount) <= abs(value.amount) for v in rest if v and v.kind == "number"))
        return 2 * sum(wins) > len(wins)

    def leads(self, row: int, below: Sequence[int]) -> bool:
        """Whether a first row is the sum of all those under it."""
        digits = [_adds_up(self.read(row, col), [self.read(r, col) for r in below]) for col in self.cols]
        return _convincing(digits, Name.LIKELY)


def total_rows(sheet: Sheet, layout: Layout, read: Read) -> frozenset[int]:
    grid, body = sheet.grid, layout.body_rows
    if len(body) < 2:
        return frozenset()
    walk = _Rows(sheet, layout, read)
    stubs = [col for col in layout.columns if col <= layout.label_cols[-1]]
    headings = set(layout.heading_rows)
    is_short = len(body) <= MAX_STATEMENT_ROWS
    topic = _stems(" ".join(grid[row][col] for row in layout.header_rows for col in stubs))
    totals: dict[int, Name] = {}
    heading, block = "", 0
    for at, row in enumerate(body):
        if row - 1 in headings:
            heading, block = next(filter(None, grid[row - 1])), at
        if len(stubs) == 1:
            label = grid[row][stubs[0]]
            name = _name(label)
        else:
            name, label = max(
                ((_name(grid[row][c]), grid[row][c]) for c in stubs if grid[row][c]),
                default=(Name.LIKELY, ""),
            )
        is_last = at + 1 == len(body) or row + 1 in headings
        if (
            name is Name.PLAIN
            and at
            and totals.get(body[at - 1]) is Name.SUMMARY
            and _STATISTIC.fullmatch(_bare(label))
        ):
            name = Name.SUMMARY
        if name is Name.PLAIN and not is_short:
            continue
        closes = is_last and bool(heading) and names_section(label, heading)
        gathered = (
            walk.gathers(row, Name.LIKELY if closes else name) if is_short and name is not Name.SUMMARY else 0
        )
        is_total = bool(gathered) or name >= Name.SUMMARY
        if not gathered and name in (Name.LIKELY, Name.TOTAL) and label:
            bare, near = _bare(label), body[max(block, at - SAMPLE_ROWS) : at + 1]
            if name is Name.TOTAL:
                # A firm called Total stands among its peers, and is not the largest of them.
                among_peers = bare == "total" and len(stubs) == 1 and not headings and 0 < at < len(body) - 2
                is_total = not (among_peers and not totals and is_short and not walk.dominates(row, near))
            elif bare.startswith("total "):
                is_total = bool(MONEY_WORDS.search(bare) or _SUMMED.search(bare)) or names_section(
                    label, heading
                )
                is_total = is_total or (
                    is_last and not label.istitle() and len(near) > 2 and walk.dominates(row, near)
                )
            else:
                is_total = closes or bare in ("world", "worldwide", "consolidated", "global", "national")
                is_total = is_total and (closes or walk.dominates(row, body[:SAMPLE_ROWS]))
            if not is_total and bare.startswith(("all ", "total ", "overall ")):
                is_total = bool(topic) and _stems(label) - {"all", "overall"} <= topic | {
                    f"{t[:-1]}ie" for t in topic
                }
            if not is_total and at == 0 and is_short:
                is_total = walk.leads(row, body[1:])
        if is_total:
            totals[row] = name
        if gathered:
            del walk.open[-gathered:]
        if is_short and name is not Name.SUMMARY:
            walk.open.append(row)
    # Where hardly any other rows exist, "Mean" and "Median" are the data.
    if len(body) - len(totals) < 2:
        return frozenset(row for row, name in totals.items() if name is not Name.SUMMARY)
    return frozenset(totals)


def total_cols(sheet: Sheet, layout: Layout, paths: Sequence[Sequence[str]], read: Read) -> frozenset[int]:
    cols = [col for col in layout.columns if col > layout.label_cols[-1] and paths[col]]
    if len(cols) < 3:
        return frozenset()
    rows = layout.body_rows[:12]
    leaves = [paths[col][-1] for col in cols]
    totals = set()
    for at, col in enumerate(cols):
        names = [_name(text) for text in paths[col]]
        if max(names) is Name.PLAIN:
            continue
        near = cols[max(at - _MAX_ADDENDS, 0) : at + _MAX_ADDENDS]
        peers = [other for other in near if other != col and sheet.holds_figures(other, rows)]
        if len(peers) < 2:
            continue
        bare = _bare(paths[col][-1])
        # "Mean" beside "SD" is a statistic of its own; beside three test sets it summarises them.
        is_statistic = bare in ("mean", "median") and any(
            _STATISTIC.fullmatch(_bare(paths[other][-1])) or paths[other][-1] == paths[col][-1]
            for other in peers
        )
        is_group = max(names[:-1], default=Name.PLAIN) >= Name.SUMMARY and (
            leaves[max(at - _MAX_ADDENDS, 0) : at + _MAX_ADDENDS].count(leaves[at]) > 2
            or is_unit_note(leaves[at])
        )
        if (names[-1] >= Name.SUMMARY and not is_statistic) or is_group:
            totals.add(col)
            continue
        left = [other for other in peers if other < col and other not in totals]
        right = [other for other in peers if other > col]
        runs = [left[-size:] for size in range(2, len(left) + 1)] + [
            right[:size] for size in range(2, len(right) + 1)
        ]
        if any(_sums_across(col, run, rows, read) for run in runs):
            totals.add(col)
    return frozenset(totals)


def _sums_across(col: int, run: list[int], rows: Sequence[int], read: Read) -> bool:
    digits: list[float | None] = []
    for row in rows:
        digits.append(_adds_up(read(row, col), [read(row, other) for other in run]))
        if digits.count(-1.0) > 1 + len(rows) // 6:
            return False
    return sum(d for d in digits if d and d > 0) >= 3 and 2 * digits.count(-1.0) < len(digits)
