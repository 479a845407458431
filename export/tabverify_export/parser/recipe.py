"""The default bundle's reasoner: lessons, the network, and then the judges on what it writes."""

import random
import shutil
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from tabverify.migration import INTERFACE
from tabverify.parse.pieces import Pieces
from tabverify.parse.reading import Parser
from tabverify_export import datasets
from tabverify_export.bundling import Credit, open_member, write_member
from tabverify_export.default.job import Job
from tabverify_export.documents import ARCHIVES, published
from tabverify_export.parser import base, course, training
from tabverify_export.parser.cases import Case, document_cases, in_a_short_document, statement_cases
from tabverify_export.parser.export import export_parser
from tabverify_export.parser.judges import train_judge
from tabverify_export.parser.lessons import lesson_of
from tabverify_export.parser.markup import Taught
from tabverify_export.parser.variation import Stock, Variations
from tabverify_export.parser.vectors import train_vectors

STEPS = 4_400
VARIATIONS = 2  # of each unseen statement, for the judge
DOCUMENTS = 10  # of each kind, for the judge
ERRORS = 0.1  # the weight of a planted error beside a published figure
# The beliefs that a status needs, and that "entailed" needs of a whole sentence.
LEAST = {
    "statements": {"confirmed": 0.68, "refuted": 0.6, "idle": 0.55, "entailed": 0.62},
    "answers": {"confirmed": 0.68, "refuted": 0.85, "idle": 0.55, "entailed": 0.55},
    "documents": {"confirmed": 0.6, "refuted": 0.7, "idle": 0.5, "entailed": 0.6},
}
CREDITS = [
    Credit(f"{base.BASE} at {base.REVISION[:7]}", "Apache-2.0", "base model"),
    Credit("tabverify's own model-written, model-labelled statements and phrases", "the project's"),
    *(datasets.CREDITS[name] for name in ("manual", "tabfact", "tabfact_natural")),
    Credit("FeTaQA, half of its development set (Nan et al. 2022)", "CC BY-SA 4.0"),
    Credit(
        "HiTab, its links from phrases to headers (Cheng et al. 2022)",
        "Computational Use of Data Agreement 1.0",
    ),
    Credit(
        "10-K and 10-Q filings, as collected for FinDVer (Zhao et al. 2024)", "public records of the US SEC"
    ),
    Credit("Research articles, by PLOS and their authors", "the Creative Commons terms of each"),
]


def build(job: Job, folder: Path) -> None:
    """Each of the files in the work folder's `parser` is made only if it is not there."""
    work = job.work / "parser"
    work.mkdir(parents=True, exist_ok=True)
    lessons, tokenizer, first, trained = (
        work / name for name in ("course.xz", "tokenizer.json", "base.pt", "trained.pt")
    )
    taught = course.labelled(job.data)
    if not lessons.exists():
        course.course_of(
            job.data, taught, course.mined_lessons(job.data) | course.pattern_lessons(taught["written"])
        ).save(lessons)
    plan = training.load_course(lessons)
    if not first.exists():
        base.write_base(plan.texts(), tokenizer, first)
    if not (work / "vectors.npz").exists():
        train_vectors(plan.headers(), plan.stock.measures, Pieces(tokenizer), work / "vectors.npz")
    if not trained.exists():
        model = training.load_parser(first)
        training.train(model, plan, work, STEPS)
        training.save_parser(model, trained)
    for name in ("tokenizer.json", "vectors.npz"):
        shutil.copyfile(work / name, folder / name)
    checks = export_parser(
        training.load_parser(trained), folder, [x for own in plan.unseen.values() for x in own[::12]]
    )
    write_member(folder, "reasoner", weights={})  # the network runs from a member that has no judge yet
    parser = Parser(open_member(folder))
    unseen = [one for own in taught.values() for one in own if course.is_held_out(one)]
    cases = list(statements(parser, unseen, plan.stock))
    train_judge(cases, folder / "statements.npz")
    train_judge(list(documents(parser, job.data, cases)), folder / "documents.npz")
    describe(folder, checks)


def describe(folder: Path, checks: dict[str, float]) -> None:
    write_member(
        folder,
        "reasoner",
        options={"interface": INTERFACE, "least": LEAST},
        weights={"lead": 1},
        description="A six-layer BERT in int8 reads the sentence and the table's labels, a small "
        "decoder writes programs, exact code runs them, and a judge weighs their outcomes.",
        credits=CREDITS,
        scores=checks,
    )


def statements(parser: Parser, unseen: Sequence[Taught], stock: Stock) -> Iterator[Case]:
    chance = random.Random(0)
    lessons = [lesson_of(one) for one in unseen]
    variations = Variations(stock, lessons, chance)
    for one, lesson in zip(tqdm(unseen, "statements"), lessons, strict=True):
        for varied in (lesson.copy(), *(variations.vary(lesson) for _ in range(VARIATIONS - 1))):
            if varied.schema.entries is lesson.schema.entries:  # not moved to another table
                yield from statement_cases(parser, varied, one.table, chance)


def documents(parser: Parser, data: Path, alone: Sequence[Case]) -> Iterator[Case]:
    chance = random.Random(0)
    yield from (in_a_short_document(case, chance) for case in alone)
    for kind in ARCHIVES:
        for document in tqdm(islice(published(data, kind, "tune"), DOCUMENTS), kind):
            read, tables = document.read()
            yield from document_cases(parser, read, tables, chance, ERRORS)
