"""The steps that build the default bundle's reasoner. Each is skipped if its file is already there."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from tabverify.evaluation import Example
from tabverify.reasoner.reader import Reader
from tabverify.reasoner.scorer import run
from tabverify.reasoner.tagger import WordEncoder
from tabverify.scorers.network import load_tokenizer
from tabverify_export import datasets, graphs
from tabverify_export.bundling import Credit, open_member, write_member
from tabverify_export.default.job import Job
from tabverify_export.reasoner import corpus, tagger
from tabverify_export.reasoner.ranker import Case, Ran, train_ranker
from tabverify_export.reasoner.variation import to_words
from tabverify_export.reasoner.vectors import train_vectors
from tabverify_export.vocabulary import write_pruned_tokenizer

VOCABULARY = 19_000


def build_reader(job: Job, folder: Path) -> dict[str, float]:
    """The tokenizer, the tagger and the word vectors."""
    own = corpus.written()
    taught = [one for one in own if not corpus.is_held_out(one.example)]
    public = [
        corpus.standoff("semtabfact", job.load("manual")),
        corpus.standoff("tabfact", job.load("tabfact") + job.load("tabfact_natural")),
    ]
    examples = [one.example for source in (taught, *public) for one in source]
    kept = write_pruned_tokenizer(tagger.BASE, [one.statement for one in examples], VOCABULARY, folder / "tokenizer.json")
    encoder = WordEncoder(load_tokenizer(folder / "tokenizer.json"))
    sources = [[to_words(one, encoder, source is taught) for one in source] for source in (taught, *public)]
    model = tagger.train_tagger(sources, encoder, kept, job.work / "checkpoints" / "tagger.pt")
    model.save_pretrained(job.work / "checkpoints" / "tagger")
    unseen = [tagger.features(to_words(one, encoder, True), encoder) for one in own if corpus.is_held_out(one.example)]
    return tagger.export_tagger(model, folder, unseen[::5])


def build_vectors(job: Job, folder: Path) -> None:
    tokenizer = load_tokenizer(folder / "tokenizer.json")
    taught = [one for one in corpus.written() if not corpus.is_held_out(one.example)]
    tables = {id(one.table): one.table for one in (*(x.example for x in taught), *job.load("manual"))}.values()
    labels = {text for table in tables for text in (*table.grid[0], *(row[0] for row in table.grid[:12]))}
    labels |= {span.text for one in taught for clause in one.marked.clauses for span in clause.spans if span.role == "M"}
    pairs = sorted({pair for one in taught for pair in one.marked.paraphrases})
    pieces = [tokenizer.id_to_token(n) for n in range(tokenizer.get_vocab_size())]
    train_vectors(tagger.BASE, pieces, labels, [*corpus.synonyms(), *pairs], WordEncoder(tokenizer), folder / "vectors.npz")


def run_readings(reader: Reader, example: Example) -> list[list[Ran]]:
    table, statement = example.query
    found = []
    for readings in reader.readings(table, statement, reader.clauses(table, statement)):
        checks, notes, outcomes = run(readings)
        found.append([Ran(*ran, check.holds) for *ran, check in zip(notes, outcomes, checks, strict=True)])
    return found


def ranker_examples(
    own: Sequence[corpus.Annotated], manual: Sequence[Example], tabfact: Sequence[Example]
) -> Iterator[tuple[Example, float, bool]]:
    """Each statement with its weight, and whether its set lacks the label unknown.

    Statements that the tagger was trained on weigh little: it is too sure of them.
    """
    tagged = {id(one.example) for one in corpus.standoff("semtabfact", manual)}
    for one in own:
        unknown = 2 if one.example.label == "unknown" else 1  # the decided ones come in pairs
        yield one.example, unknown * (3.0 if corpus.is_held_out(one.example) else 0.5), False
    for example in datasets.with_unknown(manual, 0.15):
        yield example, 0.7 if id(example) in tagged else 1.5, False
    for example in tabfact:
        yield example, 0.6, True
