"""Training data, training and export for the reasoner."""
