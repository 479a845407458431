"""Training and export of the reasoner: the network that writes programs, and the judge that weighs them."""
