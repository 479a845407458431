"""Text to words, and words to stems, with no data download."""

import builtins
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

WORDS = Path(__file__).parent / "words"
LONGEST_WORD = 40  # anything longer is a code or a sequence: not stemmed, and not worth caching

# A number with its separators, or a run of letters with any digits after it ("co2", "q4").
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SUPERSCRIPTS = re.compile(
    "[\u00b2\u00b3\u00b9\u02b0-\u02b8\u02e1-\u02e3\u1d2c-\u1d61\u1d9c-\u1dbf\u2070-\u207f]+"
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")

STOP_WORDS = frozenset((WORDS / "stop.txt").read_text("utf-8").split())


def tokenize(text: str) -> list[str]:
    """The words and numbers of a text, in lower case and without accents."""
    if not text.isascii():
        # A footnote mark must not become a digit of the number before it.
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", _SUPERSCRIPTS.sub(r" \g<0> ", text)))
    return TOKEN.findall(text.lower())


def terms(text: str) -> list[str]:
    """What the paper matches on: the stems of a text's tokens, stop words left out."""
    return [stem(word) for word in tokenize(text) if word not in STOP_WORDS]


def stem(word: str) -> str:
    """The Porter stem of a lower-case word's lemma ("rose", "rising": "rise"), or a number's plain form."""
    if known := _stems().get(word):
        return known
    if word.isalpha():
        return _unlisted_stem(word) if len(word) <= LONGEST_WORD else word
    if "," in word and _GROUPED.fullmatch(word):
        word = word.replace(",", "")
    return word.rstrip("0").rstrip(".") if word.count(".") == 1 else word


@cache
def _stems() -> dict[str, str]:
    fields = (WORDS / "stems.txt").read_text("utf-8").split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


@lru_cache(maxsize=20_000)
def _unlisted_stem(word: str) -> str:
    return porter()(word)


@cache
def porter() -> Callable[[str], str]:
    """nltk's Porter stemmer, loaded without the rest of nltk.

    `import nltk` takes over a second where scipy is installed. The stemmer's module needs nothing of its
    package but an empty base class, so it is run alone, and sys.modules is left as it was.
    """

    class Absent:
        def __getattr__(self, name: str) -> type:
            return object

    def import_(name: str, *args: Any) -> Any:
        return Absent() if name.partition(".")[0] == "nltk" else __import__(name, *args)

    package: Any = find_spec("nltk")
    spec: Any = spec_from_file_location("porter", Path(package.origin).parent / "stem" / "porter.py")
    module = module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_}
    spec.loader.exec_module(module)
    return module.PorterStemmer().stem
