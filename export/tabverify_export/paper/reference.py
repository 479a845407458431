"""A table as transformers' TapasTokenizer takes it, for parity checks and benchmarks. Needs pandas."""

from collections.abc import Sequence
from typing import Any

import pandas as pd


def tapas_frame(texts: Sequence[Sequence[str]]) -> Any:
    """`texts` is the header, then the rows.

    The tokenizer indexes rows by position and stores objects in cells, and pandas 3 allows neither in a
    frame of strings. So the columns are numbered, and only iterating the frame gives their names.
    """
    frame = _Frame(list(texts[1:]), columns=range(len(texts[0])), dtype=object)
    frame.attrs["header"] = tuple(texts[0])
    return frame


class _Frame(pd.DataFrame):
    def __iter__(self) -> Any:
        return iter(self.attrs["header"])
