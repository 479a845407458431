"""The reasoner: a network reads what a sentence says, and exact code decides whether that is true.

tagger -> links/ -> plans/ (through proposer) -> algebra/ -> ranker -> scorer
"""
