"""Model-labelled programs of public training sentences, stored without any of their text.

Each line of `corpus/standoff/<set>.jsonl` is one sentence: its `source` and `table`, the digest of its
`text`, and its
steps. An operator is its name, a label is `[axis, source, digest]`, and a mention is `[offset, in context]`.
"""

import gzip
import json
import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tabverify.audit.prose import sentences_of
from tabverify.evaluation import load_examples
from tabverify.parse.grammar import NAME, OPERATORS, Step
from tabverify.parse.mentions import Mention, mentions
from tabverify.readers import table_from_json
from tabverify.table import Table
from tabverify.table.index import Index, Label
from tabverify_export.documents import ARCHIVES, published
from tabverify_export.parser.corpus import CORPUS, digest
from tabverify_export.parser.markup import Taught

STANDOFF = CORPUS / "standoff"
_LINES = {
    "fetaqa": ("fetaqa/dev",),
    "tabfact": ("tabfact/train", "tabfact/train_natural", "tabfact/train_programs"),
}
SETS = ("fetaqa", "semtabfact", "tabfact", "filings", "articles")
_LABEL_DIGITS = 6
_log = logging.getLogger(__name__)

Entry = dict[str, Any]


class Source(NamedTuple):
    """A document, or a table with its statements."""

    name: str
    tables: Sequence[Table]
    sentences: Sequence[tuple[str, str]]  # each with its context


def load(data: Path) -> dict[str, list[Taught]]:
    """The sentences of each set. Entries that no longer fit their sentence or table are skipped, and
    counted in the log.
    """
    return {name: _load_set(data, name) for name in SETS}


def entry_of(source: str, table: int, taught: Taught) -> Entry:
    """What is stored of a labelled sentence."""
    figures = [[one.start, _stored(steps)] for one, steps in taught.figures.items() if list(steps) != [NAME]]
    return {
        "source": source,
        "table": table,
        "text": digest(taught.text),
        "context": _short(taught.context),
        "figures": figures,
        "rest": None if taught.rest is None else _stored(taught.rest),
        "unbacked": taught.unbacked,
    }


def sources(data: Path, name: str, wanted: Collection[str]) -> Iterator[Source]:
    """The wanted sources of a set's training part. No other document is read."""
    if name in ARCHIVES:
        for one in published(data, name, "train"):
            if one.name in wanted:
                document, tables = one.read()
                yield Source(one.name, tables, [(x.text, x.context) for x in sentences_of(document)])
    elif name in _LINES:
        for stem in _LINES[name]:
            yield from _from_lines(data / f"{stem}.jsonl.gz", 2 if name == "fetaqa" else 1, wanted)
    else:
        grouped = defaultdict(list)
        for example in load_examples(data / "semtabfact" / "train.zip"):
            grouped[Path(example.table_id).name].append(example)
        for key, examples in grouped.items():
            if key in wanted:
                yield Source(key, [examples[0].table], [(one.statement, "") for one in examples])


def _from_lines(path: Path, stride: int, wanted: Collection[str]) -> Iterator[Source]:
    """A line is named by its file and number. With a stride of 2, the odd lines are kept for validation."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for number, line in enumerate(file):
            key = f"{path.name.partition('.')[0]}:{number}"
            if number % stride == 0 and key in wanted:
                record = json.loads(line)
                yield Source(
                    key, [table_from_json(record["table"])], [(x["text"], "") for x in record["statements"]]
                )


def _load_set(data: Path, name: str) -> list[Taught]:
    entries: dict[str, list[Entry]] = defaultdict(list)
    for line in (STANDOFF / f"{name}.jsonl").read_text("utf-8").splitlines():
        entry = json.loads(line)
        entries[entry["source"]].append(entry)
    found = []
    for source in sources(data, name, entries):
        by_digest = defaultdict(list)
        for text, context in source.sentences:
            by_digest[digest(text)].append((text, context))
        for entry in entries[source.name]:
            try:
                # A document may repeat a sentence under another heading.
                same = by_digest[entry["text"]]
                text, context = (
                    next((one for one in same if _short(one[1]) == entry["context"]), None) or same[0]
                )
                found.append(_taught(entry, source.tables[entry["table"]], text, context))
            except LookupError:
                continue
    total = sum(map(len, entries.values()))
    if len(found) < total:
        _log.warning("%s: %d of %d labelled sentences no longer resolve", name, total - len(found), total)
    return found


def _taught(entry: Entry, table: Table, text: str, context: str) -> Taught:
    """An entry's programs. A label, mention or operator that is gone is a LookupError."""
    own = mentions(text)
    known = {(one.start, False): one for one in own}
    if _short(context) == entry["context"]:
        known |= {(one.start, True): one for one in mentions(context, True)}
    labels = table.cached(_labels_by_digest)

    def step(stored: Any) -> Step:
        match stored:
            case [start, in_context]:
                return known[start, bool(in_context)]
            case [axis, source, short]:
                same = labels[axis, short]
                return next((label for label in same if label.source == source), same[0])
        if stored not in OPERATORS:
            raise KeyError(stored)
        return str(stored)

    figures: dict[Mention, Sequence[Step]] = {one: [NAME] for one in own}
    figures |= {known[at, False]: list(map(step, steps)) for at, steps in entry["figures"]}
    rest = None if entry["rest"] is None else list(map(step, entry["rest"]))
    unbacked = None if entry["unbacked"] is None else list(map(tuple, entry["unbacked"]))
    return Taught(table, text, context, figures, rest, unbacked)


def _labels_by_digest(table: Table) -> dict[tuple[int, str], list[Label]]:
    found = defaultdict(list)
    for label in table.cached(Index).labels:
        found[int(label.axis), _short(label.text)].append(label)
    return dict(found)


def _stored(steps: Sequence[Step]) -> list[Any]:
    stored: list[Any] = []
    for step in steps:
        if isinstance(step, Label):
            stored.append([step.axis, step.source, _short(step.text)])
        else:
            stored.append([step.start, int(step.in_context)] if isinstance(step, Mention) else step)
    return stored


def _short(text: str) -> str:
    return digest(text)[:_LABEL_DIGITS]
