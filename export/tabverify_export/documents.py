"""The filings and research articles of the data folder, and which of them are set aside."""

import hashlib
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from tabverify.readers import Document, read_document
from tabverify.table import Table

Split = Literal["train", "tune", "test"]  # for the network; for the judge and for reading errors; for scores
ARCHIVES = {"filings": ("filings.tar.xz", "html", 10), "articles": ("papers.tar.xz", "xml", 4)}


class Published(NamedTuple):
    name: str
    source: str
    format: str

    def read(self) -> tuple[Document, list[Table]]:
        document = read_document(self.source, self.format)
        return document, [found.table() for found in document.tables]


def split_of(key: str, parts: int) -> Split:
    """One key in `parts` is for testing, and one for tuning."""
    part = int(hashlib.sha256(key.encode()).hexdigest(), 16) % parts
    return "test" if part == 0 else "tune" if part == 1 else "train"


def published(data: Path, kind: str, split: Split) -> Iterator[Published]:
    """A filing's name opens with its company's ticker, and a company is never in two splits."""
    filename, format, parts = ARCHIVES[kind]
    with tarfile.open(data / filename) as archive:
        for member in archive:
            name = Path(member.name).name
            key = name.partition("-")[0] if kind == "filings" else name
            if member.isfile() and split_of(key, parts) == split and (file := archive.extractfile(member)):
                yield Published(name, file.read().decode(), format)
