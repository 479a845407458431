"""Put the files that a LaTeX document includes in their places. Only its own folder is read."""

import os
import re
from pathlib import Path

from tabverify.errors import LimitError
from tabverify.limits import check_bytes
from tabverify.readers.document import Place, Region
from tabverify.readers.latex.text import INPUT, typeset_only
from tabverify.readers.offsets import blank
from tabverify.readers.source import StrPath, decode, naming, read_bytes

MAX_INCLUSIONS = 2_000  # files that include each other twice over grow without end
MAX_NESTING = 15  # TeX's own
_WRAPPING = re.compile(r"\\documentclass.*?\\begin\{document\}|\\end\{document\}.*", re.S)
_NEWLINE = re.compile(r"\r\n?|\n")


def with_inputs(path: StrPath, text: str, encoding: str) -> tuple[str, list[Region]]:
    """The whole text, and where each stretch of it comes from. What cannot be followed stays as written."""
    main = Path(path).absolute()
    expansion = _Expansion(main.parent.resolve(), encoding)
    expansion.add(text, "", (main.resolve(),))
    return "".join(expansion.pieces), expansion.regions


class _Expansion:
    def __init__(self, folder: Path, encoding: str) -> None:
        self.pieces: list[str] = []
        self.regions: list[Region] = []
        self._folder = folder
        self._encoding = encoding
        self._size = self._n_included = 0

    def add(self, text: str, name: str, opened: tuple[Path, ...]) -> None:
        done, line = 0, 1
        for match in INPUT.finditer(typeset_only(text)):
            file = self._find(match["folder"] or "", match["name"] or match["bare"], opened[-1].parent)
            if file and file not in opened and len(opened) <= MAX_NESTING:
                self._append(text[done : match.start()], Place(name, line=line))
                self._include(file, opened)
                line += len(_NEWLINE.findall(text, done, match.end()))
                done = match.end()
        self._append(text[done:], Place(name, line=line))

    def _append(self, text: str, place: Place) -> None:
        self.regions.append((self._size, place))
        self.pieces.append(text)
        self._size += len(text)
        check_bytes(self._size, "the document, with the files that it includes,")

    def _include(self, file: Path, opened: tuple[Path, ...]) -> None:
        self._n_included += 1
        if self._n_included > MAX_INCLUSIONS:
            raise LimitError(f"the document includes more files than the limit of {MAX_INCLUSIONS:,}")
        name = file.relative_to(self._folder).as_posix()
        with naming(name):
            text = decode(read_bytes(file), self._encoding).rstrip()
        for match in _WRAPPING.finditer(typeset_only(text)):  # a subfile is a document of its own
            text = text[: match.start()] + blank(match[0]) + text[match.end() :]
        # A comment on its last line must not run on into the text after it.
        self.add(text + ("\n" if "%" in text.rpartition("\n")[2] else " "), name, (*opened, file))

    def _find(self, folder: str, name: str, beside: Path) -> Path | None:
        name = os.path.join(folder, name.strip().strip('"'))
        for base in (self._folder, beside):
            for written in (f"{name}.tex", name):
                # Checked as written first: even to look at a path elsewhere may reach a network share.
                if Path(os.path.normpath(base / written)).is_relative_to(self._folder):
                    file = Path(os.path.realpath(base / written))
                    if file.is_relative_to(self._folder) and os.path.isfile(file):
                        return file
        return None
