"""Labelled statements, from SEM-TAB-FACTS XML or JSON Lines."""

import gzip
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from tabverify import limits
from tabverify.errors import InputError
from tabverify.readers import read_table, table_from_json
from tabverify.readers.semtabfact import read_document
from tabverify.readers.source import decode, naming, read_bytes
from tabverify.result import LABELS
from tabverify.scorers.base import Query
from tabverify.table import Table


@dataclass(frozen=True, slots=True)
class Example:
    table: Table
    statement: str
    label: str
    file: str = ""  # what folds are split by: the tables of one paper share it
    table_id: str = ""  # what the official metrics average over
    kind: str = ""
    evidence: tuple[frozenset[tuple[int, int]], ...] = ()  # the relevant cells in each gold version
    cell_texts: tuple[str, ...] = ()  # texts that the evidence must hold

    @property
    def query(self) -> Query:
        return Query(self.table, self.statement)


def load_examples(source: str | os.PathLike[str], **reading: Any) -> list[Example]:
    """The labelled statements of an XML file, a folder or zip of them, or a JSON Lines file (or .gz).

    A line is a table with its "statements", or one "statement" with its "label" and a "table" that is
    inline or a path from the file's folder. `reading` is passed to `read_table` for such a path.
    """
    path = Path(source)
    if path.is_dir():
        examples = [one for file in sorted(path.rglob("*.xml")) for one in _from_file(file, reading)]
    else:
        examples = _from_file(path, reading)
    if not examples:
        raise InputError(f"{path} holds no labelled statement")
    return examples


def _from_file(path: Path, reading: dict[str, Any]) -> list[Example]:
    with naming(path):
        suffix = path.suffix.lower()
        try:
            if suffix == ".xml":
                return list(_from_xml(read_bytes(path), str(path)))
            if suffix == ".zip" and path.is_file():
                return list(_from_zip(path))
            if suffix == ".gz" and path.is_file():
                with gzip.open(path) as file:
                    data = file.read(limits.MAX_BYTES + 1)
                limits.check_bytes(len(data))
            else:
                data = read_bytes(path)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise InputError(f"damaged archive: {error}") from None
        return list(_from_lines(decode(data, reading.get("encoding", "utf-8")), path.parent, reading))


def _from_zip(path: Path) -> Iterator[Example]:
    with zipfile.ZipFile(path) as archive:
        # macOS adds a hidden twin of every file.
        names = sorted(
            n for n in archive.namelist() if n.endswith(".xml") and not Path(n).name.startswith(".")
        )
        limits.check_bytes(sum(archive.getinfo(name).file_size for name in names))
        for name in names:
            with naming(name):
                yield from _from_xml(archive.read(name), name)


def _from_xml(data: bytes, file: str) -> Iterator[Example]:
    for number, annotated in enumerate(read_document(data).tables):
        for statement in annotated.statements:
            if statement.label and statement.text:
                evidence = tuple(cells for cells in statement.evidence if cells)
                id = f"{file}#{number}"
                yield Example(annotated.table, statement.text, statement.label, file, id, evidence=evidence)


def _from_lines(text: str, folder: Path, reading: dict[str, Any]) -> Iterator[Example]:
    @lru_cache(maxsize=256)
    def build(spec: str) -> Table:
        table = json.loads(spec)
        if not isinstance(table, str):
            return table_from_json(table)
        beside, below = folder / table, folder / "tables" / table
        return read_table(below if below.exists() and not beside.exists() else beside, **reading)

    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with naming(f"line {number}"):
                try:
                    yield from _from_record(json.loads(line), build)
                except json.JSONDecodeError as error:
                    raise InputError(f"not JSON: {error.msg}") from None
                except KeyError as error:
                    raise InputError(f'it has no "{error.args[0]}"') from None
                except (TypeError, AttributeError):
                    raise InputError('not an object with a "table" and labelled statements') from None


def _from_record(record: dict[str, Any], build: Callable[[str], Table]) -> Iterator[Example]:
    spec = json.dumps(record["table"])
    table = build(spec)
    grouped = "statements" in record
    id = str(record["id"]) if grouped and "id" in record else spec
    for item in record["statements"] if grouped else [record]:
        if item["label"] not in LABELS:
            raise InputError(f"the label {item['label']!r} is not entailed, refuted or unknown")
        cells = frozenset(map(tuple, item.get("evidence") or ()))
        yield Example(
            table,
            limits.check_statement(item["text" if grouped else "statement"]),
            item["label"],
            file=id if id is spec else id.partition("/")[0],
            table_id=id,
            kind=str(item.get("kind", "")),
            evidence=(cells,) if cells else (),
            cell_texts=tuple(item.get("cells", ())),
        )
