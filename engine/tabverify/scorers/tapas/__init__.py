"""TAPAS (Herzig et al. 2020; Eisenschlos et al. 2020): BERT with embeddings for a table's structure."""

from collections.abc import Sequence

from tabverify.runtime.bundle import Member
from tabverify.scorers.base import Opinion, Query
from tabverify.scorers.network import Network, load_tokenizer
from tabverify.scorers.tapas.encoder import TapasEncoder


class TapasScorer:
    """Verdict probabilities from a TAPAS classifier."""

    def __init__(self, member: Member) -> None:
        options = member.options
        self.encoder = TapasEncoder(
            load_tokenizer(member.path("tokenizer.json")),
            options["max_length"],
            options["type_sizes"],
            options["cell_positions"],
        )
        self.network = Network(member)

    def score(self, queries: Sequence[Query]) -> list[Opinion]:
        encoded = [self.encoder.encode(query) for query in queries]
        answers = self.network.probabilities([features for features, _ in encoded])
        return [Opinion(answer, pruned=pruned) for answer, (_, pruned) in zip(answers, encoded, strict=True)]
