"""A sentence and a table to programs, and programs to a verdict. See docs/reasoner.md."""
