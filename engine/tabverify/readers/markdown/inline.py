"""Inline Markdown as a reader sees it. Signs that were typed as arithmetic are not taken for markup."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tabverify.readers.scripts import superscript

# In "x<y and y>z", CommonMark sees a tag y. The attributes of a real one have values.
_ATTRIBUTE = r"""[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++)|hidden|open"""
TAG = rf"</?([a-zA-Z][\w:-]*+)(?:\s++(?:{_ATTRIBUTE}))*+\s*+/?>"
_TAG = re.compile(TAG)
_LONE_TAGS = {
    "br",
    "hr",
    "wbr",
    "p",
    "li",
    "div",
    "span",
    "b",
    "i",
    "sup",
    "sub",
    "center",
    "details",
    "ul",
    "ol",
}
_MARKUP = re.compile(r"[*_`\[<&\\^]|~~")
_MATH = re.compile(r"\$(?![\s$])([^$]{1,200})(?<![\s\\])\$(?!\d)|\\\((.{1,200}?)\\\)")
_RAISED = re.compile(
    r"\[\^(\w{1,12})\](?::(?= ))?|\^([^\s^+*/=]{1,12})\^"
)  # a footnote; Pandoc's superscript
_TIMES = re.compile(r"(?<=[^\W_]|[)%])\*(?=[^\W_]|[($€£])|(?<=\d)\*\*(?=\d)")


def plain_text(source: str) -> str:
    if not _MARKUP.search(source):
        return source
    source = _RAISED.sub(lambda match: superscript(match[1] or match[2]), _MATH.sub(_math, source))
    tokens: list[Token] = []
    closed = set(re.findall(r"</([\w:-]+)", source.lower()))
    _parser().inline.parse(source, _parser(), {"closed": closed}, tokens)
    if any(token.type in ("html_inline", "s_open", "link_open") for token in tokens):
        from tabverify.readers.markup.elements import text_of
        from tabverify.readers.source import parse_html

        for token in tokens:
            token.type = token.type.replace("text_special", "text")
        return text_of(parse_html(_parser().renderer.renderInline(tokens, _parser().options, {})))  # type: ignore[attr-defined]
    return "".join(" " if token.type.endswith("break") else token.content for token in tokens)


def _math(match: re.Match[str]) -> str:
    if match[1] and not re.search(r"[\\^_]", match[1]):  # "$5 or 6$" is money
        return match[0]
    from tabverify.readers.latex.text import plain_text as from_latex

    return re.sub(r"[*_`\[<&\\]", r"\\\g<0>", from_latex(f"${match[1] or match[2]}$"))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("strikethrough")
    parser.inline.ruler.before("strikethrough", "typed_sign", _typed_sign)
    parser.inline.parse(
        "a", parser, {}, []
    )  # the rule chains are built on first use, which is not thread-safe
    return parser


def _typed_sign(state: StateInline, silent: bool) -> bool:
    """An inline rule that keeps the * of "2*3" and the < of "x<y" or "<LOD>" as text."""
    if times := _TIMES.match(state.src, state.pos):
        sign = times[0]
    elif state.src[state.pos] == "<" and not _opens_markup(state):
        sign = "<"
    else:
        return False
    if not silent:
        state.pending += sign
    state.pos += len(sign)
    return True


def _opens_markup(state: StateInline) -> bool:
    if not (tag := _TAG.match(state.src, state.pos)):
        return state.src.startswith(("<!", "<?", "<http", "<mailto:"), state.pos)
    name = tag[1].lower()
    return name in _LONE_TAGS or name in state.env["closed"] or "=" in tag[0] or tag[0].endswith("/>")
