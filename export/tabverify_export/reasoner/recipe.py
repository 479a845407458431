"""The default bundle's reasoner: tokenizer, word vectors, tagger, and then the ranker on what they make."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from tabverify.evaluation import Example
from tabverify.reasoner.links.paraphrase import WordVectors
from tabverify.reasoner.reader import Reader
from tabverify.reasoner.scorer import run
from tabverify.reasoner.tagger import WordEncoder
from tabverify.scorers.network import load_tokenizer
from tabverify_export import datasets
from tabverify_export.bundling import Credit, open_member, write_member
from tabverify_export.default.job import Job
from tabverify_export.reasoner import corpus, tagger
from tabverify_export.reasoner.ablation import ablated
from tabverify_export.reasoner.corpus import Annotated, is_held_out
from tabverify_export.reasoner.ranker import Case, Ran, train_ranker
from tabverify_export.reasoner.variation import to_words
from tabverify_export.reasoner.vectors import train_vectors
from tabverify_export.vocabulary import write_pruned_tokenizer

VOCABULARY = 18_000
TABFACT = {"tabfact": 18_000, "tabfact_natural": 4_000}  # statements drawn for the ranker
CREDITS = [
    Credit(tagger.BASE, "Apache-2.0", "base model"),
    Credit("tabverify's own model-written, model-labelled statements and paraphrases", "the project's"),
    *(datasets.CREDITS[name] for name in ("manual", *TABFACT)),
]


def build(job: Job, folder: Path) -> None:
    own = corpus.written()
    public = [
        corpus.standoff("semtabfact", job.load("manual")),
        corpus.standoff("tabfact", job.load("tabfact") + job.load("tabfact_natural")),
    ]
    taught = [one for one in own if not is_held_out(one.example)]
    texts = [one.marked.text for source in (taught, *public) for one in source]
    kept = write_pruned_tokenizer(tagger.BASE, texts, VOCABULARY, folder / "tokenizer.json")
    build_vectors(job, taught, folder)
    own += unknowns(own, folder)
    checks = build_tagger(job, own, public, kept, folder)
    tabfact = [one for name, n in TABFACT.items() for one in datasets.sample(job.load(name), n)]
    build_ranker(ranker_examples(own, job.load("manual"), tabfact), folder, checks)


def _encoder(folder: Path) -> WordEncoder:
    return WordEncoder(load_tokenizer(folder / "tokenizer.json"))


def build_vectors(job: Job, taught: Sequence[Annotated], folder: Path) -> None:
    tokenizer = load_tokenizer(folder / "tokenizer.json")
    pieces = [tokenizer.id_to_token(n) for n in range(tokenizer.get_vocab_size())]
    tables = {
        id(one.table): one.table for one in (*(x.example for x in taught), *job.load("manual"))
    }.values()
    labels = {text for table in tables for text in (*table.grid[0], *(row[0] for row in table.grid[:12]))}
    # A written table is a topic too: its headers are different things, each with its marked paraphrases.
    names: dict[str, dict[str, list[str]]] = {}
    for one in taught:
        headers = names.setdefault(one.example.table_id, {text: [text] for text in one.example.table.grid[0]})
        for said, label in one.marked.paraphrases:
            headers.setdefault(label, [label]).append(said)
    topics = corpus.topics() + [list(headers.values()) for headers in names.values()]
    train_vectors(tagger.BASE, pieces, labels, topics, _encoder(folder), folder / "vectors.npz")


def unknowns(own: Sequence[Annotated], folder: Path) -> list[Annotated]:
    """Each true statement again, beside its table less a line that it needs."""
    vectors, chance = WordVectors(folder / "vectors.npz", _encoder(folder).pieces), random.Random(0)
    true = (
        one
        for one in own
        if one.example.label == "entailed" and chance.random() < (1.0 if is_held_out(one.example) else 0.35)
    )
    return [less for one in true if (less := ablated(one, vectors, chance))]


def build_tagger(
    job: Job, own: Sequence[Annotated], public: Sequence[Sequence[Annotated]], kept: list[int], folder: Path
) -> dict[str, float]:
    encoder = _encoder(folder)
    sources = [[to_words(one, encoder, marks_absence=False) for one in source] for source in public]
    sources.append(
        [to_words(one, encoder, marks_absence=True) for one in own if not is_held_out(one.example)]
    )
    model = tagger.train_tagger(sources, encoder, kept, job.work / "checkpoints" / f"{folder.name}.pt")
    unseen = [to_words(one, encoder, marks_absence=True) for one in own if is_held_out(one.example)]
    return tagger.export_tagger(
        model, folder, job.work / "fp32" / folder.name, [tagger.features(one, encoder) for one in unseen[::7]]
    )


def ranker_examples(
    own: Sequence[Annotated], manual: Sequence[Example], tabfact: Sequence[Example]
) -> Iterator[tuple[Example, float, bool]]:
    """Each statement with its weight, and whether its set lacks the label unknown.

    Statements that the tagger was trained on weigh less: it is too sure of them.
    """
    tagged = {id(one.example) for one in corpus.standoff("semtabfact", manual)}
    for one in own:
        yield one.example, 2.5 if is_held_out(one.example) else 0.7, False
    for example in datasets.with_unknown(manual, 0.15):
        yield example, 0.7 if id(example) in tagged else 1.5, False
    for example in tabfact:
        yield example, 0.6, True


def build_ranker(
    examples: Iterator[tuple[Example, float, bool]], folder: Path, checks: dict[str, float]
) -> None:
    write_member(folder, "reasoner", weights={})  # the reader runs from a member that has no ranker yet
    reader = Reader(open_member(folder))
    cases = [
        Case(clauses, example.label, weight, two_way)
        for example, weight, two_way in tqdm(list(examples), "reading")
        if (clauses := run_readings(reader, example))
    ]
    write_member(
        folder,
        "reasoner",
        options=train_ranker(cases, folder / "ranker.onnx"),
        weights={"lead": 1},
        description="A six-layer BERT in int8 tags what the sentence says, small networks rank its readings, "
        "and exact code runs them on the table.",
        credits=CREDITS,
        scores=checks,
    )


def run_readings(reader: Reader, example: Example) -> list[list[Ran]]:
    table, statement = example.query
    found = []
    for readings in reader.readings(table, statement, reader.clauses(table, statement)):
        checks, notes, outcomes = run(readings)
        found.append(
            [
                Ran(own, outcome, check.holds)
                for own, outcome, check in zip(notes, outcomes, checks, strict=True)
            ]
        )
    return found
