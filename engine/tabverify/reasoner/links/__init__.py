"""Tie the words of a statement to the rows and columns of a table."""
