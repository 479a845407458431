"""Pipe tables and HTML tables in Markdown, with the caption before and the notes after."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from tabverify.limits import check_cells
from tabverify.readers import captions
from tabverify.readers.found import Found, within_limit
from tabverify.readers.markdown.inline import plain_text

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[|+: \t]*[-–—=][-–—=|+: \t]*")
_TABLE_TAG = re.compile(r"<(/?)table\b[^<>]*>", re.I)


class _Block(NamedTuple):
    lines: tuple[int, int]
    source: str = ""  # of a paragraph or heading
    heading: bool = False
    tables: tuple[Found, ...] = ()


def find_markdown(text: str) -> list[Found]:
    starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text)), len(text)]
    tokens = _parser().parse(text)
    blocks = list(_blocks(tokens, text, starts))
    numbers = [index for index, block in enumerate(blocks) for _ in block.tables]
    tables = [found for block in blocks for found in block.tables]
    settings = [
        captions.Setting(
            found,
            partial(
                _texts, blocks, range(index - 1, -1, -1) if found is blocks[index].tables[0] else range(0)
            ),
            partial(
                _texts,
                blocks,
                range(index + 1, len(blocks)) if found is blocks[index].tables[-1] else range(0),
            ),
        )
        for index, found in zip(numbers, tables, strict=True)
    ]
    for index, found, taken in zip(numbers, tables, captions.describe(settings), strict=True):
        covered = [index, *(block.origin for block in taken)]
        found.extent = (starts[blocks[min(covered)].lines[0]], starts[blocks[max(covered)].lines[1]])
    return within_limit(tables)


@cache
def _parser() -> MarkdownIt:
    # An indented table is a table that was pasted, not code. Inline markup is parsed only where needed.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).disable(["code", "reference"])
    parser.core.ruler.disable(["inline", "text_join"])
    parser.block.ruler.before("table", "pipe_table", _pipe_table, {"alt": ["paragraph"]})
    parser.parse("a")  # the rule chains are built on first use, which is not safe across threads
    return parser


def _pipe_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A block rule in place of GFM's, which drops the cells of a row past the header's width."""

    def line(number: int) -> str:
        if number >= end or state.sCount[number] < state.blkIndent:
            return ""
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].strip()

    first = line(start)
    if _is_rule(first) and line(start + 1).startswith("|"):  # the top border, as terminals print tables
        start += 1
        first = line(start)
    if "|" not in first or first.startswith(("# ", "## ", "### ", "> ", "- ", "* ")):
        return False
    second = line(start + 1)
    ruled = ("|" in second or "+" in second) and bool(_RULE.fullmatch(second))
    if not (ruled or (first.startswith("|") and second.startswith("|"))):
        return False
    if silent:
        return True
    rows = [_split(first)]
    width = len(rows[0])
    number = start + 1 + ruled
    while _PIPE.search(text := line(number)) or _is_rule(text):
        if not _is_rule(text):
            rows.append(_split(text))
            width = max(width, len(rows[-1]))
            check_cells(len(rows), width)
        number += 1
    token = state.push("pipe_table", "table", 0)
    token.map = [start, number]
    token.meta = {"found": Found(rows, header_rows=_header(rows[0]) if ruled else None, line=start + 1)}
    state.line = number
    return True


def _is_rule(line: str) -> bool:
    """A border between rows. "| - | - |" is a row of nils."""
    return ("+" in line or "|" in line) and ("---" in line or "===" in line) and bool(_RULE.fullmatch(line))


def _split(line: str) -> list[str]:
    cells = _PIPE.split(line)
    cells = cells[cells[0] == "" : len(cells) - (cells[-1] == "")]
    return [plain_text(cell.strip().replace("\\|", "|")) for cell in cells]


def _header(first: list[str]) -> list[int] | None:
    """Markdown allows one header row. Blank or repeated headings show that it needed none, or more."""
    headings = first[1:] or first
    return [0] if all(headings) and len(set(headings)) == len(headings) else None


def _blocks(tokens: list[Token], text: str, starts: list[int]) -> Iterator[_Block]:
    done = 0  # lines before this one belong to an HTML table
    for index, token in enumerate(tokens):
        if token.map is None or token.map[0] < done or token.nesting:
            continue
        lines = (token.map[0], token.map[1])
        if token.type == "pipe_table":
            yield _Block(lines, tables=(token.meta["found"],))
        elif token.type == "html_block" and _TABLE_TAG.search(token.content):
            # A blank line ends an HTML block, but not the table in it.
            done = max(lines[1], bisect_right(starts, _table_end(text, starts[lines[0]]) - 1))
            yield _Block(
                (lines[0], done), tables=_html_tables(text[starts[lines[0]] : starts[done]], lines[0])
            )
        elif token.type == "fence" and token.info.strip() in ("markdown", "md"):  # as chat models answer
            yield _Block(lines, tables=_fenced_tables(token.content, lines[0] + 1))
        elif token.type == "inline":
            opening = tokens[index - 1]
            lines = (lines[0], opening.map[1] if opening.map else lines[1])
            yield _Block(lines, token.content, heading=opening.type == "heading_open")
        elif not token.content.startswith("<!--"):
            yield _Block(lines)


def _table_end(text: str, start: int) -> int:
    depth = 0
    for match in _TABLE_TAG.finditer(text, start):
        depth += -1 if match[1] else 1
        if depth <= 0:
            return match.end()
    return len(text)


def _html_tables(html: str, lines_before: int) -> tuple[Found, ...]:
    from tabverify.readers.markup.tables import find_html

    tables = find_html(html)
    for found in tables:
        found.line = lines_before + (found.line or 1)
    return tuple(tables)


def _fenced_tables(content: str, lines_before: int) -> tuple[Found, ...]:
    tables = [] if "```" in content or "~~~" in content else find_markdown(content)
    for found in tables:
        found.line = lines_before + (found.line or 1)
    return tuple(tables)


def _texts(blocks: list[_Block], numbers: range) -> Iterator[captions.Block]:
    for number in numbers:
        source = blocks[number].source
        if not source:
            return
        emphasised = source[0] in "*_" and source[-1] == source[0]
        text = " ".join(plain_text(source).split())
        yield captions.Block(text, blocks[number].heading, emphasised, number)
