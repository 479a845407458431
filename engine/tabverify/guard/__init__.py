"""Check an LLM's answer against the tables that it was written from. See docs/guard.md."""

from tabverify.guard.guarding import guard
from tabverify.guard.verdict import Verdict

__all__ = ["Verdict", "guard"]
