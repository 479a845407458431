"""What a sentence is read with: the question or heading, and the text before it."""

from collections.abc import Sequence

SEPARATOR = " ¶ "
_LONGEST = 260  # characters of each part


def context_of(topic: str, before: Sequence[str]) -> str:
    """The topic, the nearest line that opens a list or a section, and the sentence before."""
    opening = next(
        (
            text
            for text in reversed(before[-40:-1])
            if not text.endswith((".", "!", "?"))
            and (text.endswith(":") or (":" not in text and not any(map(str.isdigit, text[:2]))))
        ),
        "",
    )
    opening = opening or (before[-2] if len(before) > 1 else "")
    return SEPARATOR.join(part[:_LONGEST] for part in (topic, opening, *before[-1:]) if part)
