"""The prose of LaTeX, with each reference to a table written as its number."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tabverify.readers.document import Document, Passage, Place, Region, Role, in_order
from tabverify.readers.latex.tables import NOT_FOLLOWED, find_latex
from tabverify.readers.latex.text import INPUT, Macros, closing, plain_text, typeset_only
from tabverify.readers.numbering import numeral
from tabverify.readers.offsets import Source, blank, with_line_feeds

_LEVELS = {"title": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_NO_PROSE = re.compile(
    r"\\begin\{(thebibliography|tikzpicture|"
    r"(?:figure|equation|align|gather|multline|eqnarray|algorithm)\*?)\}.*?(?:\\end\{\1\}|\Z)"
    r"|(?<!\\)\\\[.*?(?:\\\]|\Z)|\\end\{document\}.*"
    r"|\\(?:maketitle|tableofcontents|newpage|clearpage|appendix)\b"
    r"|\\(?:bibliography(?:style)?|author|date|usepackage|documentclass)\{[^{}]*\}",
    re.S,
)
_TITLED = rf"\\(?P<title>{'|'.join(_LEVELS)}|caption)\*?(?:\[[^\[\]]*\])?\{{"
_BREAK = re.compile(
    rf"{_TITLED}|\\(?P<item>item)\b(?:\[(?P<mark>[^\[\]]{{1,12}}(?<![a-z]{{3}})(?<![a-z]{{3}}[:.])(?<!\d\d\d))\])?|\\par\b"
    r"|\\(?P<edge>begin|end)\{(?P<name>[a-zA-Z*]+)\}(?:\[[^\[\]]*\])?"
)
_LISTS = ("enumerate", "itemize", "description", "tablenotes")
_NUMBERING = (("1", "{}."), ("a", "({})"), ("i", "{}."), ("A", "{}."))  # by depth, as in the standard classes
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_REFERENCE = re.compile(r"\\(auto|[cC]|eq|page)?ref\*?\{([^{}]*)\}")
_MARKUP = re.compile(
    r"\\(?:label|cite[a-z]*|[a-zA-Z]*ref|footnote|sout|st|deleted|DIFdel)\*?\{[^{}]*\}|\\[a-zA-Z]+(?=\{[^}])|\\(?=[%&#_$])|(?<!\\)[{}$~]"
    r"|(?<!\\)%[^\r\n]*"
)


def read_latex(text: str, regions: Sequence[Region] = ((0, Place(line=1)),)) -> Document:
    text = with_line_feeds(text)
    source = Source(text, _MARKUP)
    tables = [found for found in find_latex(text) if found.has_text()]
    names = {found.id: found.name for found in tables if found.id}
    code = typeset_only(text)
    macros = Macros(code)
    preamble = max(code.find(r"\begin{document}"), 0)
    code = _NO_PROSE.sub(lambda match: blank(match[0]), blank(code[:preamble]) + code[preamble:])
    unfollowed = list(INPUT.finditer(code))
    code = INPUT.sub(lambda match: blank(match[0]), code)

    def written(match: re.Match[str]) -> str:
        name = " and ".join(names.get(label.strip(), "?") for label in match[2].split(","))
        return name if match[1] else name.removeprefix("Table ")

    legends: dict[tuple[int, int], str] = {}  # by the extent of each float
    for found in tables:
        if found.extent:
            legends[found.extent] = f"{legends.get(found.extent, '')} {found.legend}"
    edges = [0, *(edge for extent in legends for edge in extent), len(code)]
    lists = _Lists()
    passages = []
    for stretch in pairwise(edges):
        legend = legends.get(stretch)  # None between floats
        for block in _blocks(text, code, *stretch, lists):
            is_note = legend is not None and block.role != "caption"
            if is_note and not (legend and legend.strip()):
                continue
            shown = plain_text(_REFERENCE.sub(written, code[block.start : block.end]), macros)
            if shown and (not is_note or shown in (legend or "")):
                shown = re.sub(r" (?=[.,;:](?: |$))", "", shown)  # the gap that a citation leaves
                passages.append(block._replace(text=shown, role="note" if is_note else block.role))
    document = Document(source, in_order(passages, tables), regions=regions)
    for match in unfollowed:
        place = document.place(match.start())
        document.unread.append(
            f"{place.file or 'The document'}, line {place.line}: {match[0]} {NOT_FOLLOWED}."
        )
    return document


class _Lists:
    """Counts the items of the lists that are open."""

    def __init__(self) -> None:
        self._open: list[int | None] = []  # None for a list without numbers

    def number(self, match: re.Match[str]) -> str:
        """The number that this break shows before the text after it."""
        if match["name"] in _LISTS and match["edge"] == "begin":
            self._open.append(0 if match["name"] == "enumerate" else None)
        elif match["name"] in _LISTS:
            del self._open[-1:]
        elif match["mark"]:
            return plain_text(match["mark"])
        elif match["item"] and self._open and (last := self._open[-1]) is not None:
            self._open[-1] = last + 1
            style, form = _NUMBERING[(len(self._open) - self._open.count(None) - 1) % len(_NUMBERING)]
            return form.format(numeral(last + 1, style))
        return ""


def _blocks(text: str, code: str, start: int, end: int, lists: _Lists) -> Iterator[Passage]:
    """Passages, as yet without their text."""
    role: Role = "paragraph"
    number = ""
    while True:
        match = _BREAK.search(code, start, end)
        stop = match.start() if match else end
        # Blank lines are sought in the text itself: a line that holds only a comment ends no paragraph.
        for gap in _BLANK_LINE.finditer(text, start, stop):
            yield Passage("", start, gap.start(), role, number=number)
            start, number = gap.end(), ""
        yield Passage("", start, stop, role, number=number)
        if not match:
            return
        start, role, number = match.end(), "item" if match["item"] else "paragraph", lists.number(match)
        if match["title"]:
            stop = closing(code, start, end)
            level = _LEVELS.get(match["title"], 0)
            yield Passage("", start, stop, "heading" if level else "caption", level)
            start = min(stop + 1, end)
