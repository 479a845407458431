"""LaTeX source as a tree of tokens, and that tree as the text that a reader sees."""

import re
from functools import cache, lru_cache
from typing import Any

from tabverify.errors import LimitError
from tabverify.limits import check_depth
from tabverify.readers.offsets import blank
from tabverify.readers.scripts import fraction, root, subscript, superscript

Node = str | list[Any]  # a token, or the nodes between a pair of braces

_TOKEN = re.compile(r"\\[a-zA-Z@]+\*?|\\.|[{}&$^_~\[\]()]|[^\\{}&$^_~\[\]()]+", re.S)
_COMMENT = re.compile(
    r"\\.|(?<=\d)%(?=[^\n%]{0,200}(?:&|\\\\))|(%[^\r\n]*)", re.S
)  # "5% &" is a slip for "5\% &"
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand\*?|providecommand|def) ?\{?(\\[a-zA-Z]+)\}?(?:\[(\d)\])?\{")
_NOT_TYPESET = re.compile(
    r"\\begin\{(verbatim|comment|lstlisting|minted)\}.*?(?:\\end\{\1\}|\Z)"
    r"|(?<![a-zA-Z{=])\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)",
    re.S,
)
INPUT = re.compile(
    r"\\(?:(?:expandable)?input|include|subfile|(?:sub)?import\*?\{(?P<folder>[^{}\0]*)\})"
    r" ?\{(?P<name>[^{}#\0]+)\}"
    r"|\\input +(?P<bare>[\w./-]+)"
)
BRACE = re.compile(r"\\.|[{}]", re.S)
_LONGEST_MACRO = 300  # a longer one is layout, not text for a cell


def _macros(*groups: tuple[str, Any]) -> dict[str, Any]:
    return {f"\\{name}": meaning for names, meaning in groups for name in names.split()}


# How many leading arguments are layout or references, not text. Optional ones are passed over too.
_UNPRINTED = _macros(
    ("toprule midrule bottomrule hline hdashline addlinespace morecmidrules endhead endfirsthead", 0),
    ("endfoot endlastfoot centering raggedright raggedleft arraybackslash noindent hfill strut relax", 0),
    ("tiny scriptsize footnotesize small normalsize large Large bf it em rm sf tt sc sl boldmath", 0),
    ("bfseries itshape mdseries upshape scshape rmfamily sffamily ttfamily normalfont selectfont", 0),
    ("makecell thead shortstack left right xspace protect displaystyle smallskip medskip bigskip", 0),
    ("bigstrut footnotemark nobreak ignorespaces unskip", 0),
    ("label cline cdashline hhline cmidrule noalign Xhline arrayrulecolor rowcolor cellcolor color", 1),
    ("textcolor colorbox hspace vspace phantom hphantom vphantom rotatebox scalebox parbox", 1),
    ("href cite citep citet citealp parencite includegraphics caption captionsetup footnote", 1),
    ("SetCell SetRow adjustbox end", 1),
    ("sout st xout cancel deleted DIFdel DIFdelFL todo", 1),
    ("rule setlength addtolength renewcommand newcommand resizebox fontsize captionof Xcline", 2),
    ("multicolumn multirow", 2),
    ("specialrule", 3),
)
_TAKE_OPTIONS = _macros(
    ("toprule midrule bottomrule hdashline addlinespace makecell thead shortstack bigstrut footnotemark", "")
)
_SYMBOLS = _macros(
    ("\\ newline linebreak par quad qquad enspace ; : >", " "),
    ("! - /", ""),
    (", thinspace", "\u2009"),
    ("percent", "%"),
    ("cmark checkmark", "✓"),
    ("xmark", "✗"),
    ("sim textasciitilde", "~"),
    ("ast", "*"),
    ("pm textpm", "±"),
    ("times texttimes", "×"),
) | {f"\\{character}": character for character in "%$&#_{} \n"}
_SPECIAL = {"$": "", "~": " ", "&": " "}
_LITERAL = "\0"  # opens a token that is text already, whatever characters it has
_BEGIN_ARGUMENTS = {"tabular": 1, "array": 1, "minipage": 1, "tabularx": 2, "tabular*": 2}
_ACCENTS = frozenset(_macros(("' ` ^ \" ~ = . c v u H r k bar hat tilde", "")))


class Macros:
    """A document's own short macros, such as a name for its method or a style for its best results."""

    def __init__(self, source: str = "") -> None:
        self.definitions: dict[str, tuple[int, str]] = {}  # the number of arguments, and the body
        for match in _DEFINITION.finditer(source):
            end = closing(source, match.end(), match.end() + _LONGEST_MACRO)
            if end < match.end() + _LONGEST_MACRO:
                self.definitions[match[1]] = (int(match[2] or 0), source[match.end() : end])
        self._limit = self._left = 200_000 + 10 * len(source)

    def spend(self, n_chars: int) -> None:
        """Macros that call each other can grow without end."""
        self._left -= n_chars
        if self._left < 0:
            raise LimitError(f"the document's macros expand past the limit of {self._limit:,} characters")


def closing(source: str, start: int, end: int) -> int:
    """Where the group that opens just before `start` closes; `end` if not before."""
    depth = 1
    for match in BRACE.finditer(source, start, end):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if not depth:
            return match.start()
    return end


def typeset_only(source: str) -> str:
    """Comments and listings become spaces, so that offsets hold."""
    source = _COMMENT.sub(lambda match: " " * len(match[1]) if match[1] else match[0], source)
    return _NOT_TYPESET.sub(lambda match: blank(match[0]), source)


def parse(source: str) -> list[Node]:
    """Braces that are not paired are tolerated, since callers cut passages out of documents."""
    stack: list[list[Node]] = [[]]
    for token in _TOKEN.findall(source):
        if token == "{":
            stack.append([])
            stack[-2].append(stack[-1])
            check_depth(len(stack))
        elif token != "}":
            stack[-1].append(token)
        elif len(stack) > 1:
            stack.pop()
    return stack[0]


class Stream:
    """Nodes, taken from the front as TeX takes them."""

    def __init__(self, nodes: list[Node]) -> None:
        self._rest = nodes[::-1]

    def __bool__(self) -> bool:
        return bool(self._rest)

    def take(self) -> Node:
        return self._rest.pop()

    def peek(self) -> Node:
        """The next node that is not white space."""
        while self._rest and isinstance(self._rest[-1], str) and self._rest[-1].isspace():
            self._rest.pop()
        return self._rest[-1] if self._rest else ""

    def group_follows(self) -> bool:
        return bool(self._rest) and isinstance(self._rest[-1], list)

    def option(self, brackets: str = "[]") -> list[Node]:
        """An option that follows at once. After a space, "[0.1, 0.4]" is a cell's text."""
        nodes: list[Node] = []
        if self._rest and self._rest[-1] == brackets[0] and brackets[1] in self._rest[-30:]:
            while (node := self._rest.pop()) != brackets[1]:
                nodes.append(node)
        return nodes[1:]

    def skip_options(self, brackets: str = "[]") -> None:
        while self.option(brackets):
            pass

    def argument(self) -> list[Node]:
        """A group, or else one macro or character."""
        self.skip_options()
        if self.peek() == "":
            return []
        node = self.take()
        if isinstance(node, list):
            return node
        if not node.startswith("\\") and len(node := node.lstrip()) > 1:
            self._rest.append(node[1:])
            return [node[0]]
        return [node]


def plain_text(source: str, macros: Macros | None = None) -> str:
    return render(parse(source), macros)


def render(nodes: list[Node], macros: Macros | None = None) -> str:
    text = _Renderer(macros or Macros()).text(nodes, 0)
    return " ".join(text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”").split())


class _Renderer:
    def __init__(self, macros: Macros) -> None:
        self._macros = macros

    def text(self, nodes: list[Node], depth: int) -> str:
        check_depth(depth)
        stream = Stream(nodes)
        parts = [""]
        while stream:
            node = stream.take()
            if isinstance(node, list):
                part = self.text(node, depth + 1)
            elif node in ("^", "\\textsuperscript", "\\tnote"):
                part = superscript(self.text(stream.argument(), depth + 1))
            elif node in ("_", "\\textsubscript"):
                part = subscript(self.text(stream.argument(), depth + 1), parts[-1])
            elif node.startswith("\\"):
                part = self._macro(node.removesuffix("*"), stream, depth + 1)
            else:
                part = _SPECIAL.get(node, node).removeprefix(_LITERAL)
            if part:
                parts.append(part)
        return "".join(parts)

    def _macro(self, name: str, stream: Stream, depth: int) -> str:
        def argument() -> str:
            return self.text(stream.argument(), depth + 1)

        if name in _UNPRINTED:
            if _UNPRINTED[name] or name in _TAKE_OPTIONS:
                stream.skip_options()
            if name == "\\cmidrule":
                stream.skip_options("()")
            for _ in range(_UNPRINTED[name]):
                stream.argument()
            if name == "\\multirow":
                stream.skip_options()
            return ""
        if name in _SYMBOLS:
            if name == "\\\\":
                stream.skip_options()
            return _SYMBOLS[name]
        if name in self._macros.definitions:
            return self._expand(name, stream, depth)
        match name:
            case "\\(" | "\\)":
                return ""
            case "\\begin":
                for _ in range(_BEGIN_ARGUMENTS.get(argument(), 0)):
                    stream.argument()
                stream.skip_options()
                return " "
            case "\\frac" | "\\dfrac" | "\\tfrac" | "\\nicefrac" | "\\sfrac":
                return fraction(argument(), argument())
            case "\\SI" | "\\qty" | "\\diagbox" | "\\backslashbox":
                return f"{argument()} {argument()}"
            case "\\item":  # a note under a table, with its mark
                return f" {superscript(self.text(stream.option(), depth + 1))} "
            case "\\sqrt":
                degree = self.text(stream.option(), depth + 1)
                return root(argument(), degree)
            case "\\replaced":  # the new text, then the old
                return [argument(), argument()][0]
            case "\\raisebox":
                rise, text = argument(), argument()
                return superscript(text) if _is_mark(rise, text) else text
            case "\\num" | "\\si" | "\\unit":
                return argument().replace("+-", "±")
        if name in _ACCENTS:
            letter = argument()
            return _accented(name, letter) if len(letter) == 1 and letter.isalpha() else letter
        # \textbf{...} and its like leave their argument. A bare macro from elsewhere is best shown by name.
        return _symbol(name) or ("" if stream.group_follows() and stream.peek() else name[1:])

    def _expand(self, name: str, stream: Stream, depth: int) -> str:
        n_arguments, body = self._macros.definitions[name]
        self._macros.spend(len(body) + 1)
        arguments = [self.text(stream.argument(), depth) for _ in range(n_arguments)]
        self._macros.spend(body.count("#") * max(map(len, arguments), default=0))
        return self.text(_substitute(parse(body), arguments), depth + 1)


def _is_mark(rise: str, text: str) -> bool:
    """A box is also raised to centre a whole cell, and lowered by a negative length."""
    return not rise.startswith(("-", "–")) and len(text) < 3


def _substitute(body: list[Node], arguments: list[str]) -> list[Node]:
    nodes: list[Node] = []
    for node in body:
        if isinstance(node, list):
            nodes.append(_substitute(node, arguments))
        elif "#" in node and not node.startswith("\\"):
            for piece in filter(None, re.split(r"(#[1-9])", node)):
                is_parameter = re.fullmatch(r"#[1-9]", piece) and int(piece[1]) <= len(arguments)
                nodes.append([_LITERAL + arguments[int(piece[1]) - 1]] if is_parameter else piece)
        else:
            nodes.append(node)
    return nodes


def _symbol(name: str) -> str:
    spec = _converter().latex_context.get_macro_spec(name[1:])
    text = spec and spec.simplify_repl
    return text if isinstance(text, str) and "%" not in text else ""


@lru_cache(maxsize=1024)
def _accented(accent: str, letter: str) -> str:
    return _converter().latex_to_text(f"{accent}{{{letter}}}")


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
