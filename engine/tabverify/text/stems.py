"""The shipped word lists: stems and function words."""

from functools import cache
from pathlib import Path

LISTS = Path(__file__).parent / "lists"
STOP_WORDS = frozenset((LISTS / "stop.txt").read_text("utf-8").split())


@cache
def listed_stems() -> dict[str, str]:
    """For common lower-case words, the Porter stem of the lemma: "rose" and "rising" give "rise"."""
    fields = (LISTS / "stems.txt").read_text("utf-8").split()
    return dict(zip(fields[::2], fields[1::2], strict=True))
