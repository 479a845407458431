"""The reasoner: a network reads what a sentence says, and exact code decides whether that is true.

tag (tagger) -> link (linking, filters) -> propose (proposer) -> execute (quantifiers, measures)
-> rank (ranker) -> opinion (scorer)
"""
