"""Names from databases and programs, as words."""

import re
from collections.abc import Sequence

from tabverify.values.words import word_set

_CALL = re.compile(r"([A-Za-z_]{3,20})\((.*)\)")
_IDENTIFIER = re.compile(r"\w+(?:\(.*\))?")
_FUNCTIONS = word_set(
    "sum avg mean median count count_star min max round abs coalesce cast total stddev variance lower upper"
)
_NOISE = re.compile(r"\b[a-z][a-z0-9]?\.(?=[A-Za-z_]{2})|, ?[0-9]+$|^\*$|^1$|[`\"]")  # alias, ", 2", "*"
_PIECE = re.compile(r"[A-Z]o[A-Z](?![a-z])|[QH][1-4](?![0-9])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_WHOLE_PIECE = re.compile(r"[A-Za-z]{3,}|[A-Z]{2}|[QH][1-4]|(?:19|20)[0-9][0-9]")
_SHORT_WORDS = word_set("id is of to by at on in no up ms kg km cm mm mb gb")


def name_words(text: str) -> str:
    """A name such as NetProfit, net_profit or SUM(amount) as words. Other text stays as it is."""
    call = _CALL.fullmatch(text) if text.endswith(")") else None
    if call and call[1].lower() in _FUNCTIONS and len(text) < 200:
        function, inner = call[1].lower().removesuffix("_star"), name_words(_NOISE.sub("", call[2]).strip())
        if function in ("round", "cast", "coalesce"):  # they change the form, not the meaning
            return inner
        return f"{function} {inner}".strip()
    if " " in text and "_" not in text:
        return text
    return " ".join(map(_split_case, text.replace("_", " ").split())) or text


def are_database_names(headings: Sequence[str]) -> bool:
    """Whether a header is a query's or a program's, whose rows are all records."""
    if not all(_IDENTIFIER.fullmatch(heading) for heading in headings):
        return False
    return all(map(str.islower, headings)) or any("_" in heading for heading in headings)


def _split_case(name: str) -> str:
    """Split only where every piece could be a word, which "McDonald", "iPhone" and "mAh" fail."""
    pieces = _PIECE.findall(name)
    if len(pieces) < 2 or "".join(pieces) != name or pieces[0] in ("Mac", "Van", "Fitz"):
        return name
    if pieces[-1].isdigit() and name.isupper():  # a code, such as "PX2024"
        return name
    is_words = all(_WHOLE_PIECE.fullmatch(piece) or piece.lower() in _SHORT_WORDS for piece in pieces)
    return " ".join(pieces) if is_words else name
