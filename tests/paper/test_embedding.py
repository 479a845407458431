import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from tabverify import Table
from tabverify.scorers.matching.embedding import EmbeddingMatcher
from tabverify.scorers.matching.similarity import cell_similarity

VECTORS = {
    "[UNK]": (0, 0),
    "rain": (3, 4),
    "drizzle": (4, 3),
    "storm": (12, 16),
    "city": (-4, 3),
    "12": (3, 4),
}


def matcher(metric):
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(VECTORS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return EmbeddingMatcher(tokenizer, np.array(list(VECTORS.values()), np.float16), metric)


@pytest.mark.parametrize(
    ("metric", "drizzle", "storm"), [("cosine", 0.96, 1), ("euclidean", 1 - 2**0.5 / 10, 0)]
)
def test_near_words_match_in_part(metric, drizzle, storm):
    found = matcher(metric)(["rain"], ["rains", "drizzle", "storm", "city"])
    assert found[0] == pytest.approx([1, drizzle, storm, 0], abs=1e-6)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_figures_and_words_without_a_vector_match_only_themselves(metric):
    words = ["12", "oslo", "rome", "rain"]
    assert (matcher(metric)(words, words) == np.eye(4)).all()
    assert matcher(metric)(["12"], ["13"]) == 0


def test_cells_are_scored_by_their_nearest_word():
    table = Table([["City", "Drizzle"], ["Oslo", "12"]])
    scores = cell_similarity(table, "The rain in Oslo", matcher("cosine"))
    assert scores == pytest.approx(np.array([[0, 0.96], [1, 0]]))
