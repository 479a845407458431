"""From the beliefs about a sentence's claims to its verdict, with the proof."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tabverify.parse.grammar import LACKS, NAME, OPERAND
from tabverify.parse.judge import Belief, best, is_idle
from tabverify.parse.mentions import Mention, restated
from tabverify.parse.reading import Candidate, Part, Reading
from tabverify.program import nodes as n
from tabverify.program.execute import in_stated_terms
from tabverify.program.explain import calculation, evidence, explain
from tabverify.program.rounding import digits
from tabverify.program.trace import MAX_CELLS
from tabverify.result import CellAt, Evidence, Figure, Label, Reason, Result, Status

NOT_UNDERSTOOD = "The sentence was not understood as a claim about this table."
LOCATING = 0.9  # the relevance of a cell that only locates a deciding one
_NO_CLAIM = Belief(0.0, 0.0, 0.0, 1.0)
_SIGNS = ("neg", "size", "flip")
_SURE = 0.9
_TOLD = 4  # facts that an explanation gives


class Judged(NamedTuple):
    """One claim against one table."""

    part: Part
    belief: Belief
    reading: Reading
    table: int = 0  # its index, where there are several


class Settled(NamedTuple):
    judged: Judged
    status: Status | None  # None for what is no claim
    proof: Candidate | None  # the program that confirms or refutes it; else the likeliest

    def dismissed(self) -> "Settled":
        """The same, as no claim."""
        return Settled(self.judged._replace(belief=_NO_CLAIM), None, Candidate(1.0, [NAME], None, None))


def settle(options: Sequence[Judged], least: Mapping[str, float]) -> Settled:
    """A claim's status, from its reading against each table. One table that confirms it is enough.

    least: the beliefs that "confirmed", "refuted" and "idle" need.
    """
    for status, holds in (("confirmed", True), ("refuted", False)):
        proven = [
            (one.belief[not holds], one, proof) for one in options if (proof := _proof(one.part, holds))
        ]
        if proven:
            belief, one, proof = max(proven, key=lambda found: found[0])
            if belief >= least[status] and (
                holds or not any(_holds_plausibly(other, least) for other in options)
            ):
                return Settled(one, status, proof)  # type: ignore[arg-type]
    one = min(options, key=lambda one: one.belief.open)
    first = next(iter(one.part.candidates), None)
    claims_nothing = first and is_idle(first) and one.belief.idle + one.belief.true >= least["idle"]
    return Settled(one, None if claims_nothing else "untraced", first)


def _proof(part: Part, holds: bool) -> Candidate | None:
    """Matching digits can choose between cells. They cannot choose a sign, and without them the words
    decide.
    """
    proof, rival = best(part, holds), best(part, not holds)
    if proof and proof.steps[-1] == "exists" and proof.chance < _SURE:
        return None  # that a row exists is true of nearly any sentence that names it
    is_picked = proof and proof.trace and isinstance(proof.trace.node, n.Compare) and proof.trace.counted > 1
    if holds and is_picked and part.figure and digits(part.figure.value) < 3:
        return None  # among several cells that fit the words, a short figure matches one by chance
    if proof and rival and rival.chance > proof.chance:
        unsigned = [[step for step in one.steps if step not in _SIGNS] for one in (proof, rival)]
        is_telling = part.figure and proof.steps[0] in ("equals", "about") and digits(part.figure.value) > 1
        if not holds or not is_telling or unsigned[0] == unsigned[1]:
            return None
    return proof


def _holds_plausibly(one: Judged, least: Mapping[str, float]) -> bool:
    return best(one.part, True) is not None and one.belief.true > (1 - least["refuted"]) / 2


def result_of(statement: str, claims: Sequence[Settled], least: Mapping[str, float]) -> tuple[Result, int]:
    """The verdict, and the index of the table that its evidence is in."""
    claims = _with_operands(claims)
    refuted = [one for one in claims if one.status == "refuted"]
    untraced = [one for one in claims if one.status == "untraced"]
    confirmed = [one for one in claims if one.status == "confirmed"]
    chances = _chances(claims)
    label: Label = "refuted" if refuted else "entailed" if confirmed and not untraced else "unknown"
    deciding = sorted(refuted, key=lambda one: -one.judged.belief.false) or confirmed
    reason: Reason | None = None
    facts = [
        explain(one.proof.trace, one.judged.reading.table)
        for one in deciding
        if one.proof and one.proof.trace
    ]
    facts = list(dict.fromkeys(facts))
    text = "; ".join(facts[:_TOLD]) + (f"; and {len(facts) - _TOLD} more" if len(facts) > _TOLD else "")
    if label == "entailed" and chances["entailed"] < least["entailed"]:
        label, reason, text = "unknown", "low_confidence", f"the reading is not sure enough, though {text}"
    elif label == "unknown":
        reason, obstacle = _obstacle(untraced[0]) if untraced else ("not_understood", "")
        text = f"{obstacle}, though {text}" if obstacle and text else obstacle or text
    main = (deciding or untraced or claims)[0].judged
    traces = [
        one.proof.trace
        for one in deciding
        if one.proof and one.proof.trace and one.judged.table == main.table
    ]
    values, headers = evidence(traces, main.reading.table)
    if any(step.counted > MAX_CELLS for trace in traces for step in trace.walk()):
        text += f" (the evidence lists at most {MAX_CELLS} cells)"
    grid, chance = main.reading.table.grid, chances[label]
    cells = [Evidence(row, col, grid[row][col], round(chance, 4)) for row, col in values]
    cells += [
        Evidence(row, col, grid[row][col], round(LOCATING * chance, 4), "header") for row, col in headers
    ]
    programs = tuple(
        dict.fromkeys(one.proof.program for one in claims if one.status and one.proof and one.proof.program)
    )
    result = Result(
        statement,
        label,
        chances,
        tuple(cells),
        _as_sentence(text) if text else NOT_UNDERSTOOD,
        reason=reason,
        table=main.reading.table,
        figures=tuple(figure for one in claims if (figure := _figure(one))),
        mendable=bool(refuted) and all(map(_is_mendable, refuted)),
        program=(programs[0] if len(programs) == 1 else n.And(programs)) if deciding else None,
    )
    return result, main.table


def _as_sentence(text: str) -> str:
    """A name from a database, or one such as "iPhone", keeps its spelling."""
    first = text.partition(" ")[0]
    return f"{text[0].upper() if first.isalpha() and first.islower() else text[0]}{text[1:]}."


def _is_mendable(claim: Settled) -> bool:
    """Whether another figure would make a claim true. None would if its words give the wrong direction or
    place.
    """
    figure, proof = claim.judged.part.figure, claim.proof
    if not (figure and proof and proof.trace and proof.steps[0] in ("equals", "about")):
        return False
    amount = in_stated_terms(proof.trace)
    is_signed = figure.text[0] in "+-−–"
    is_place = isinstance(proof.trace.parts[0].node, n.Rank)
    return amount is not None and not is_place and (is_signed or amount * figure.value.amount >= 0)


def _with_operands(claims: Sequence[Settled]) -> list[Settled]:
    """A threshold stands or falls with the claim that uses it, and is open if none does."""
    users = {
        step: one
        for one in claims
        if one.status and one.proof
        for step in one.proof.steps
        if isinstance(step, Mention)
    }
    found = []
    for one in claims:
        figure = one.judged.part.figure
        if figure and one.status in (None, "untraced") and figure in users:
            user = users[figure]
            judged = user.judged._replace(part=one.judged.part, belief=_NO_CLAIM)
            one = Settled(
                judged,
                None,
                user.proof if user.status == "confirmed" else Candidate(1.0, [OPERAND], None, None),
            )
        elif (
            figure
            and one.status is None
            and one.proof
            and one.proof.steps[0] == OPERAND
            and figure not in users
        ):
            one = one._replace(status="untraced")
        found.append(one)
    return found


def _chances(claims: Sequence[Settled]) -> dict[str, float]:
    """A sentence is entailed if no claim is false or open, and refuted if any is false."""
    sound = unrefuted = silent = 1.0
    for one in claims:
        belief = one.judged.belief
        sound *= belief.true + belief.idle
        silent *= belief.idle
        unrefuted *= 1 - belief.false
    return {
        "entailed": sound - silent,
        "refuted": 1 - unrefuted,
        "unknown": max(unrefuted - sound + silent, 0.0),
    }


def _obstacle(claim: Settled) -> tuple[Reason, str]:
    """What stands in the way of a verdict on a claim."""
    reading, proof, figure = claim.judged.reading, claim.proof, claim.judged.part.figure
    if proof and LACKS in proof.steps:
        said, cut = reading.sentence, min(0.5, max(reading.unbacked) * 0.8)
        marked = [at for at, chance in enumerate(reading.unbacked) if chance >= cut > 0.1]
        if not marked:
            return (
                "not_in_table",
                f"the table does not give {figure.text if figure else 'all that the sentence speaks of'}",
            )
        last = next(at for at in marked if at + 1 not in marked)
        phrase = said.text[said.words[marked[0]].start : said.words[last].end].strip(", ")
        return "not_in_table", f'the table does not speak of "{phrase}"'
    if proof and proof.trace and proof.holds is not None:
        return (
            "low_confidence",
            f"the reading{f' of {figure.text}' if figure else ''} is not sure enough for a verdict",
        )
    if proof and proof.trace and not isinstance(proof.program, n.Open):
        return "not_in_table", proof.trace.obstacle
    return (
        "not_understood",
        f"{figure.text} could not be placed in the table"
        if figure
        else "no calculation expresses all that the sentence claims",
    )


def _figure(claim: Settled) -> Figure | None:
    """Dates, years, list numbers, references and parts of names are no figures."""
    mention, proof, table = claim.judged.part.figure, claim.proof, claim.judged.reading.table
    if mention is None or mention.value.kind == "date":
        return None
    is_name = not proof or proof.steps[0] == NAME
    if claim.status in (None, "untraced") and (
        mention.names_a_year or (is_name and (claim.status is None or not mention.has_digits))
    ):
        return None
    start, end, text = mention[:3]
    status = claim.status or ("confirmed" if proof and proof.holds else "untraced")
    if status == "untraced" or not proof or not proof.trace:
        return Figure(start, end, text, "untraced")
    cells = tuple(CellAt(claim.judged.table, *cell) for cell in proof.trace.deciding_cells()[:MAX_CELLS])
    if claim.status is None:
        return Figure(start, end, text, status, None, cells, explain(proof.trace, table))
    expected = None
    if status == "refuted" and (amount := in_stated_terms(proof.trace)) is not None:
        expected = restated(mention, amount)
    return Figure(start, end, text, status, expected, cells, calculation(proof.trace, table))
