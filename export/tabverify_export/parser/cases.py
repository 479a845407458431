"""What the judges learn from: the network's programs on text that it never saw, with what was really so."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tabverify.audit.prose import Sentence, sentences_of
from tabverify.audit.tracing import Tracer, amounts
from tabverify.parse.grammar import Step
from tabverify.parse.judge import IDLE, Features, Surroundings, best, by_document, features
from tabverify.parse.mentions import Mention, restated
from tabverify.parse.reading import Candidate, Parser, Part, Reading, reading_of, run, run_part
from tabverify.parse.texts import read_text
from tabverify.program.execute import in_stated_terms
from tabverify.program.rounding import digits
from tabverify.readers import Document
from tabverify.table import Table
from tabverify_export.parser.lessons import REST, Lesson, Pointer
from tabverify_export.parser.mining import labelled
from tabverify_export.parser.slips import KINDS, rewritten, shuffled, wrong

TRUE, FALSE, OPEN, NO_CLAIM = range(4)  # as in Belief


class Case(NamedTuple):
    features: Features
    outcome: int
    weight: float = 1.0


def _outcome(gold: Candidate, part: Part) -> int:
    """A claim counts as true or false only if the program that would be shown for it rests on the right
    cells.

    So the judge learns how far a proof can be trusted, and not how often these writers told the truth.
    """
    if gold.steps[0] in IDLE:
        return NO_CLAIM
    shown = best(part, gold.holds) if gold.holds is not None else None
    if not (shown and shown.trace and gold.trace):
        return OPEN
    ours, theirs = (set(trace.deciding_cells()) for trace in (shown.trace, gold.trace))
    is_same = ours == theirs or len(ours & theirs) > 0.6 * len(ours | theirs)
    is_same |= not gold.holds and not ours.isdisjoint(theirs)  # one counterexample is as good as another
    return OPEN if not is_same else TRUE if gold.holds else FALSE


def _right_figure(figure: Mention, candidate: Candidate | None) -> Mention | None:
    """The figure rewritten as the value of a program."""
    if not (
        candidate
        and candidate.trace
        and candidate.holds is not None
        and candidate.steps[0] in ("equals", "about")
    ):
        return None
    amount = in_stated_terms(candidate.trace)
    if amount is None or (amount < 0 and figure.text[0] not in "+-−"):
        return None
    return figure if candidate.holds else rewritten(figure, restated(figure, amount))


def statement_cases(parser: Parser, lesson: Lesson, table: Table, chance: random.Random) -> Iterator[Case]:
    """The network sees no digits, so one run serves the sentence with right figures, and with a wrong one."""
    sentence, context = read_text(lesson.text), read_text(lesson.context, True)
    if not sentence.words or not parser.encoder.fits(sentence):
        return
    drafted = parser.draft(lesson.schema._replace(entries=lesson.entries), sentence, context)
    known = {Pointer(one.start, one.in_context): one for one in (*sentence.mentions, *context.mentions)}
    golds: dict[int, list[Step]] = {
        key: [known[x] if isinstance(x, Pointer) else x for x in steps]
        for key, steps in lesson.programs.items()
        if all(x in known for x in steps if isinstance(x, Pointer))
    }

    def cases(
        figures: Sequence[Mention | None], only: int | None = None, table: Table = table
    ) -> Iterator[Case]:
        parts = [
            run_part(table, figure, drafts)
            for figure, (_, drafts) in zip(figures, drafted.drafts, strict=True)
        ]
        reading = reading_of(table, sentence, drafted, parts)
        rows = features(reading)
        for at, (figure, row) in enumerate(zip(figures, rows, strict=True)):
            if (steps := golds.get(figure.start if figure else REST)) and only in (None, at):
                yield Case(row, _outcome(run(table, figure, steps), reading.parts[at]))

    right: list[Mention | None] = []
    cells = {}
    for at, (figure, drafts) in enumerate(drafted.drafts):
        if figure and (steps := golds.get(figure.start)):
            gold = run(table, figure, steps)
            if gold.trace and gold.holds is not None:
                cells[at] = gold.trace.deciding_cells()
            elif steps[0] not in IDLE and chance.random() < 0.7:
                # An unsupported claim often borrows a figure that the table has for something else.
                gold = next(
                    (x for x in run_part(table, figure, drafts).candidates if x.holds is not None), gold
                )
            figure = _right_figure(figure, gold) or figure
        right.append(figure)
    yield from cases(right)
    # Writers mostly say what is true. On other figures, the same words are as often false.
    if any(len(draft.steps) > 1 for draft in drafted.drafts[-1][1]):
        yield from cases(right, len(right) - 1, shuffled(table, chance))
    for at in chance.sample(list(cells), min(len(cells), 2)):
        figure = right[at]
        assert figure
        rivals = [x for x in run_part(table, figure, drafted.drafts[at][1]).candidates if x.holds is False]
        changed = _right_figure(figure, chance.choice(rivals)) if rivals and chance.random() < 0.3 else None
        text = wrong(figure, chance.choice((*KINDS, "guess", "guess", "slip")), table, cells[at], chance)
        if changed := changed or (
            rewritten(figure, text) if text and figure.value.kind == "number" else None
        ):
            yield from cases([*right[:at], changed, *right[at + 1 :]], at)


def in_a_short_document(case: Case, chance: random.Random) -> Case:
    """A statement's case, as a sentence of a brief report beside its table."""
    around = Surroundings(
        0, False, chance.randint(1, 40), chance.choice((0, 0, 1, 3)), frozenset(), frozenset()
    )
    own = by_document(None, around) | {
        "in some table": float(case.features["digits matched"] > 0.7 or chance.random() < 0.15)
    }
    return case._replace(features=case.features | own)


def document_cases(
    parser: Parser, document: Document, tables: Sequence[Table], chance: random.Random, errors: float
) -> Iterator[Case]:
    """Published figures are taken as right. Each that a table gives is also tried with an error planted.

    errors: the weight of such a twin, which sets how common the judge takes errors to be.
    """
    sentences = list(sentences_of(document))
    texts = [read_text(sentence.text) for sentence in sentences]
    tracer = Tracer(parser, tables, len(tables), texts)
    for sentence, text in zip(sentences, texts, strict=True):
        if not text.words or not parser.encoder.fits(text) or not (amounts(text) or chance.random() < 0.3):
            continue
        tried = [one for one in tracer.tried(sentence, text) if one.route.table >= 0]
        truths = [_published(sentence, one.reading) for one in tried]
        for one, truth in zip(tried, truths, strict=True):
            yield from map(Case, features(one.reading, one.surroundings), truth)
        for at, figure in enumerate(text.mentions):
            source = next((one for one, truth in zip(tried, truths, strict=True) if truth[at] == TRUE), None)
            proof = source and best(source.reading.parts[at], True)
            if source and proof and proof.trace and figure.has_digits and figure.value.kind == "number":
                changed = wrong(
                    figure,
                    chance.choice(("slip", "slip", "slip", *KINDS)),
                    source.reading.table,
                    proof.trace.deciding_cells(),
                    chance,
                )
                if not (planted := rewritten(figure, changed) if changed else None):
                    continue
                for one, truth in zip(tried, truths, strict=True):
                    parts = list(one.reading.parts)
                    scale = tracer.scales.get(one.route.table)
                    parts[at] = Part(
                        planted,
                        [
                            run(one.reading.table, planted, x.steps, x.chance, scale)
                            for x in parts[at].candidates
                        ],
                    )
                    row = features(
                        one.reading._replace(parts=parts),
                        tracer.surroundings(one.route, [planted], one.surroundings.confirmed_before, 0),
                    )[at]
                    yield Case(row, FALSE if truth[at] == TRUE else OPEN, errors)


def _published(sentence: Sentence, reading: Reading) -> list[int]:
    """Each part's outcome, as far as the document itself shows it."""
    mined, outcomes = labelled(sentence, reading.table).figures, []
    for part in reading.parts:
        steps, true = mined.get(part.figure, ()) if part.figure else (), best(part, True)
        first = next(iter(part.candidates), None)
        is_telling = (
            part.figure is not None
            and true is not None
            and digits(part.figure.value) + 3 * true.chance >= 3.2
        )
        if len(steps) > 1 or is_telling or (true and true.chance > 0.6):
            outcomes.append(TRUE)
        else:
            outcomes.append(NO_CLAIM if first and first.steps[0] in IDLE and first.chance > 0.5 else OPEN)
    return outcomes
