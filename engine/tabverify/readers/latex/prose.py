"""The prose of LaTeX, with each reference to a table written as its number."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tabverify.readers.document import Document, Passage, Role, in_order
from tabverify.readers.latex.tables import find_latex
from tabverify.readers.latex.text import Macros, blank_comments, closing, plain_text
from tabverify.readers.offsets import Source, blank

_LEVELS = {"title": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_NO_PROSE = re.compile(
    r"\\begin\{(verbatim|comment|lstlisting|minted|thebibliography|tikzpicture|"
    r"(?:figure|equation|align|gather|multline|eqnarray|algorithm)\*?)\}.*?(?:\\end\{\1\}|\Z)"
    r"|(?<!\\)\\\[.*?(?:\\\]|\Z)|\\end\{document\}.*"
    r"|\\(?:maketitle|tableofcontents|newpage|clearpage|appendix)\b"
    r"|\\(?:bibliography(?:style)?|author|date|usepackage|documentclass)\{[^{}]*\}",
    re.S,
)
_INPUT = re.compile(r"\\(?:input|include|subfile)\{[^{}]*\}")
_TITLED = rf"\\(?P<title>{'|'.join(_LEVELS)}|caption)\*?(?:\[[^\[\]]*\])?\{{"
_BREAK = re.compile(rf"{_TITLED}|\\(?P<item>item)\b|\\par\b|\\(?:begin|end)\{{[a-zA-Z*]+\}}(?:\[[^\[\]]*\])?")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_REFERENCE = re.compile(r"\\(auto|[cC]|eq|page)?ref\*?\{([^{}]*)\}")
_MARKUP = re.compile(
    r"\\(?:label|cite[a-z]*|[a-zA-Z]*ref|footnote)\*?\{[^{}]*\}|\\[a-zA-Z]+(?=\{[^}])|\\(?=[%&#_$])|(?<!\\)[{}$~]"
    r"|(?<!\\)%[^\r\n]*"
)


def read_latex(text: str) -> Document:
    source = Source(text, _MARKUP)
    tables = [found for found in find_latex(text) if found.has_text()]
    names = {found.id: found.name for found in tables if found.id}
    code = blank_comments(text)
    macros = Macros(code)
    preamble = max(code.find(r"\begin{document}"), 0)
    code = _NO_PROSE.sub(lambda match: blank(match[0]), blank(code[:preamble]) + code[preamble:])
    unread = [
        f"Line {source.line(match.start())}: {match[0]} is not followed: audit it too, or give it as a table."
        for match in _INPUT.finditer(code)
    ]
    code = _INPUT.sub(lambda match: blank(match[0]), code)

    def written(match: re.Match[str]) -> str:
        name = " and ".join(names.get(label.strip(), "?") for label in match[2].split(","))
        return name if match[1] else name.removeprefix("Table ")

    extents = list(dict.fromkeys(found.extent for found in tables if found.extent))
    edges = [0, *(edge for extent in extents for edge in extent), len(code)]
    passages = []
    for number, (low, high) in enumerate(pairwise(edges)):
        for start, end, role, level in _blocks(text, code, low, high):
            in_table = number % 2
            if role == "caption" or not in_table:
                shown = plain_text(_REFERENCE.sub(written, code[start:end]), macros)
                if shown := re.sub(r" (?=[.,;:](?: |$))", "", shown):  # the gap that a citation leaves
                    passages.append(Passage(shown, start, end, role, level))
    return Document(source, in_order(passages, tables), unread)


def _blocks(text: str, code: str, start: int, end: int) -> Iterator[tuple[int, int, Role, int]]:
    role: Role = "paragraph"
    while True:
        match = _BREAK.search(code, start, end)
        stop = match.start() if match else end
        # Blank lines are sought in the text itself: a line that holds only a comment ends no paragraph.
        for gap in _BLANK_LINE.finditer(text, start, stop):
            yield start, gap.start(), role, 0
            start = gap.end()
        yield start, stop, role, 0
        if not match:
            return
        start, role = match.end(), "item" if match["item"] else "paragraph"
        if match["title"]:
            stop = closing(code, start, end)
            level = _LEVELS.get(match["title"], 0)
            yield start, stop, "heading" if level else "caption", level
            start = min(stop + 1, end)
