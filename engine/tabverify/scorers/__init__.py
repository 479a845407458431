"""The members that a bundle can hold. Each is imported only when it is first needed."""

from importlib import import_module
from typing import TYPE_CHECKING

from tabverify.errors import BundleError

if TYPE_CHECKING:
    from tabverify.runtime.bundle import Member
    from tabverify.scorers.base import Scorer

# A manifest's "kind", and the class that takes its Member. A bundle can name no other code.
KINDS = {
    "cell_bert": "tabverify.scorers.cell_bert:CellBertScorer",
    "cell_trees": "tabverify.scorers.cell_trees:CellTrees",
    "learned_gate": "tabverify.scorers.learned_gate:LearnedGate",
    "match_trees": "tabverify.scorers.match_trees:MatchTrees",
    "reasoner": "tabverify.parse.reasoner:Reasoner",
    "similarity": "tabverify.scorers.similarity:Similarity",
    "table_bert": "tabverify.scorers.table_bert:TableBert",
    "tapas": "tabverify.scorers.tapas:TapasScorer",
}


def load_scorer(member: "Member") -> "Scorer":
    module, _, name = KINDS[member.kind].partition(":")
    scorer = getattr(import_module(module), name)
    try:
        return scorer(member)
    except KeyError as error:
        raise BundleError(f"damaged bundle: the options of {member.name} lack or misname {error}") from error
