"""Word vectors for the cosine and Euclidean matchers, from a transformer's input embeddings."""

from pathlib import Path

import numpy as np

from tabverify.scorers.matching.embedding import VECTORS
from tabverify_export.paper.models import load_embeddings


def write_vectors(source: str, folder: Path) -> None:
    tokenizer, vectors = load_embeddings(source)
    vectors = vectors - vectors.mean(axis=0)  # what all words share would make them all alike
    vectors[tokenizer.all_special_ids] = 0  # two words that the vocabulary lacks are not the same word
    np.save(folder / VECTORS, vectors.astype(np.float16))
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
