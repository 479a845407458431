"""Markdown, and plain text."""
