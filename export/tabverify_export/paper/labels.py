"""What a checkpoint's outputs mean."""

import re
from typing import Any

VERDICTS = ("refuted", "entailed", "unknown")
RELEVANCE = ("irrelevant", "relevant")

_NO = "false|no|negative|0|not[ _-]?entail(ed|ment)"
_YES = "true|yes|positive|1|entail(s|ed|ment)?"
_NAMES = {
    "refuted": f"{_NO}|refut(e|es|ed)|contradict(s|ed|ion)?",
    "entailed": f"{_YES}|support(s|ed)?",
    "unknown": "unknown|neutral|nei|not[ _-]?enough[ _-]?info(rmation)?",
    "irrelevant": f"{_NO}|irrelevant|not[ _-]?relevant",
    "relevant": f"{_YES}|relevant",
}


def output_labels(config: Any, labels: tuple[str, ...]) -> list[str] | None:
    """Which of `labels` each output stands for, or None if the checkpoint does not say."""
    names = [str(config.id2label[place]).strip().lower() for place in range(config.num_labels)]
    if names == ["label_0", "label_1"]:
        return list(labels[:2])
    found = [label for name in names for label in labels if re.fullmatch(_NAMES[label], name)]
    return found if len(set(found)) == len(names) and set(labels[:2]) <= set(found) else None
