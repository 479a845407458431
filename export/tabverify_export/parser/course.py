"""Gather the lessons and the stock that variations draw on."""

import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from tabverify.parse.schema import NAME
from tabverify.table import name_words
from tabverify.table.index import Index
from tabverify.values.periods import period_in
from tabverify_export.documents import ARCHIVES, published
from tabverify_export.parser import corpus, standoff
from tabverify_export.parser.inventions import Inventor, Quality
from tabverify_export.parser.lessons import Lesson, lesson_of
from tabverify_export.parser.markup import Taught
from tabverify_export.parser.mining import mined
from tabverify_export.parser.patterns import patterned
from tabverify_export.parser.training import Course
from tabverify_export.parser.variation import Stock, Topic

SHARES = {
    **{"written": 0.45, "patterns": 0.27, "mined filings": 0.13, "mined articles": 0.004},
    **{"filings": 0.04, "articles": 0.008, "fetaqa": 0.012, "semtabfact": 0.035, "tabfact": 0.04},
}
_NAME = re.compile(r"(?!True|False)[A-Za-z][A-Za-z -]{2,24}")
PATTERNED = 170_000
HELD_OUT = 16  # one table in this many is kept from the network, so that the judge learns from real mistakes


def is_held_out(one: Taught) -> bool:
    return int(corpus.digest(" ".join(one.table.grid[-1])), 16) % HELD_OUT == 0


def written() -> Iterator[Taught]:
    """The corpus, less the statements whose labels the table's reading no longer has."""
    for path in sorted((corpus.CORPUS / "written").glob("*.txt")):
        for line in corpus.lines(path):
            with suppress(ValueError):
                yield line.taught()


def labelled(data: Path) -> dict[str, list[Taught]]:
    return {"written": list(written()), **standoff.load(data)}


def mined_lessons(data: Path) -> dict[str, list[Lesson]]:
    chance = random.Random(0)
    return {
        f"mined {kind}": [
            lesson_of(one)
            for document in tqdm(published(data, kind, "train"), kind)
            for one in mined(*document.read(), chance=chance)
        ]
        for kind in ARCHIVES
    }


def pattern_lessons(taught: Sequence[Taught]) -> dict[str, list[Lesson]]:
    """The names in the invented tables are those of the written ones, under their own headers."""
    kinds = []
    for table in {id(one.table): one.table for one in taught if not is_held_out(one)}.values():
        index = table.cached(Index)
        for col in table.columns:
            header = name_words(" ".join(table.header_path(col))).removesuffix(" name")
            names = [
                x.text
                for x in index.cells(col)
                if _NAME.fullmatch(x.text)
                and not period_in(x.text)
                and index.lines(x)[0] not in table.total_rows
            ]
            kinds += [(header, names)] * (
                header.isalpha() and len(header) > 2 and len(names) > 1 and "yes" not in map(str.lower, names)
            )
    qualities = [
        Quality(*(part.split(", ") for part in line.split(" | "))) for line in _lines("qualities.txt")[1:]
    ]
    chance = random.Random(0)
    return {
        "patterns": [
            lesson_of(one)
            for one in patterned(Inventor(_measures(), kinds, qualities, chance), PATTERNED, chance)
        ]
    }


def course_of(data: Path, taught: dict[str, list[Taught]], found: dict[str, list[Lesson]]) -> Course:
    lessons = {name: [lesson_of(one) for one in own if not is_held_out(one)] for name, own in taught.items()}
    unseen = {name: [lesson_of(one) for one in own if is_held_out(one)] for name, own in taught.items()}
    names = {
        entry.label.text
        for source in ("written", "fetaqa", "semtabfact")
        for schema in {id(x.schema): x.schema for x in lessons.get(source, ())}.values()
        for entry in schema.entries
        if entry.role == NAME and entry.label.text.istitle() and entry.label.text.replace(" ", "").isalpha()
        if len(entry.words) < 4 and not entry.period and not entry.total and len(entry.label.text) > 3
    }
    lookalikes = [line.split(", ") for line in _lines("names.txt") if ", " in line]
    names |= {name for group in lookalikes for name in group}
    stock = Stock(
        _phrases("harmless.txt"),
        _phrases("meaningful.txt"),
        lookalikes,
        _measures(),
        _headings(data),
        sorted(names),
    )
    return Course(lessons | found, SHARES, unseen, stock)


def _lines(name: str) -> list[str]:
    return [
        line for line in (corpus.CORPUS / "phrases" / name).read_text("utf-8").splitlines() if line.strip()
    ]


def _phrases(name: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for slot, _, phrase in (line.partition("\t") for line in _lines(name)):
        found[slot].append(phrase.strip())
    return dict(found)


def _measures() -> list[Topic]:
    files = sorted((corpus.CORPUS / "topics").glob("*.txt"))
    blocks = (block for path in files for block in path.read_text("utf-8").split("\n\n"))
    topics: list[Topic] = [[line.split(", ") for line in block.splitlines() if line] for block in blocks]
    return [topic for topic in topics if topic] + [[line.split(", ")] for line in _lines("synonyms.txt")]


def _headings(data: Path) -> list[Topic]:
    """HiTab's headers, by table and axis, each with the short phrases that were linked to it."""
    found: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
    with gzip.open(data / "hitab" / "links.jsonl.gz", "rt", encoding="utf-8") as file:
        for entry in map(json.loads, file):
            for link in entry["links"]:
                label, phrase = link["label"], link["phrase"]
                if (
                    len(phrase.split()) <= 5
                    and "total" not in label
                    and not any(map(str.isdigit, label + phrase))
                ):
                    own = found[entry["table"], link["axis"]].setdefault(label, [label])
                    own += [phrase] * (phrase not in own)
    return [
        list(groups.values()) for groups in found.values() if any(len(group) > 1 for group in groups.values())
    ]
