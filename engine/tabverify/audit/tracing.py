"""Trace every figure of a text to the tables, sentence by sentence."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tabverify.audit.prose import Sentence
from tabverify.audit.routing import Route, Router
from tabverify.parse.judge import Surroundings, best
from tabverify.parse.mentions import Mention
from tabverify.parse.reading import Parser, Reading
from tabverify.parse.reasoner import Reasoner
from tabverify.parse.texts import Text, read_text
from tabverify.parse.verdict import Settled, settle
from tabverify.program.execute import in_stated_terms
from tabverify.program.rounding import digits
from tabverify.table import Table

# Against it, the network still tells a sentence's figures from its dates, references and names.
_NO_TABLE = Table([["Item", "Value"]], header_rows=1)


class Tried(NamedTuple):
    route: Route
    reading: Reading
    surroundings: Surroundings


class Tracer:
    """Reads the sentences of one document, in order."""

    def __init__(self, parser: Parser, tables: Sequence[Table], n_own: int, texts: Sequence[Text]) -> None:
        self._parser, self._tables, self._sentences = parser, tables, len(texts)
        self.router = Router(tables, n_own)
        figures = [one for text in texts for one in amounts(text)]
        self.scales = self.router.scales(figures)
        self._said = Counter(abs(one.value.amount) for one in figures if digits(one.value) > 1)
        self._paragraph, self._confirmed = -1, Counter[int]()

    def tried(self, sentence: Sentence, text: Text) -> list[Tried]:
        """The sentence against each table that it may speak of."""
        if sentence.part != self._paragraph:
            self._paragraph, self._confirmed = sentence.part, Counter()
        figures = amounts(text)
        routes = self.router.routes(sentence, figures) or [Route(-1)] * bool(figures)
        context = read_text(sentence.context if routes else "", True)
        found = []
        for route in routes:
            table = self._tables[route.table] if route.table >= 0 else _NO_TABLE
            reading = self._parser.read(table, text, context, self.scales.get(route.table))
            around = self.surroundings(route, figures, self._confirmed[route.table])
            self._confirmed[route.table] += sum(
                _is_sure(part.figure) and bool(best(part, True)) for part in reading.parts
            )
            found.append(Tried(route, reading, around))
        return found

    def surroundings(
        self, route: Route, figures: Sequence[Mention], confirmed: int, own: int = 1
    ) -> Surroundings:
        """own: how often the sentence's figures are themselves among those that the document says."""
        tabled = frozenset(one for one in figures if self.router.holding(one))
        repeated = frozenset(one for one in figures if self._said[abs(one.value.amount)] > own)
        return Surroundings(route.distance, route.cited, self._sentences, confirmed, tabled, repeated)


def _is_sure(figure: Mention | None) -> bool:
    return figure is not None and digits(figure.value) > 1


def amounts(text: Text) -> list[Mention]:
    """The mentions in digits that are no dates or years."""
    return [
        one for one in text.mentions if one.has_digits and one.value.kind != "date" and not one.names_a_year
    ]


def settled(
    reasoner: Reasoner, tried: Sequence[Tried], kind: str, least: Mapping[str, float]
) -> Iterator[Settled]:
    """Each claim of a sentence, by a cited table that has a reading of it, or else the one that says most
    of it.
    """
    judged = [
        reasoner.judged(one.reading, one.route.table, one.surroundings if kind == "documents" else None)
        for one in tried
    ]
    cited = {one.route.table for one in tried if one.route.cited}
    for options in zip(*judged, strict=True):
        own = [
            x
            for x in options
            if x.table in cited and x.part.candidates and x.part.candidates[0].holds is not None
        ]
        claim = settle(own or options, least)
        yield claim._replace(status="untraced") if claim.status == "refuted" and _is_rounded(claim) else claim


def _is_rounded(claim: Settled) -> bool:
    """Prose writes 1,307,757 as "$1,308,000" without saying "about"."""
    figure, proof = claim.judged.part.figure, claim.proof
    if not (figure and figure.text.endswith(",000") and proof and proof.trace and proof.steps[0] == "equals"):
        return False
    amount = in_stated_terms(proof.trace)
    return amount is not None and abs(amount - figure.value.amount) <= 500
