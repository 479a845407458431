import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify.text.sentences import sentences

WORDS = ["It", "was", "3.5", ".", ";", ",", "and", "(", ")", "Fig.", "al.", "?", "rose,", "a", "A."]


@pytest.mark.parametrize(
    "expected",
    [
        ["See Fig. 2 for more.", "It rose 3.5%.", "Lee et al. (2020) agree."],
        ["Lee et al. Report is a name.", "As in Lee et al.", "The rest follows Kim et al..", "Sales rose."],
        ["U.S. GAAP sales rose, e.g. In Ohio.", "They fell in the U.S.", "That hurt."],
        ["Dr. J. Smith ranked No. 1 in Jan. 2024.", "We said no.", "Acme Inc. grew."],
        ["It took 5 ms.", "Plan B won in arm C.", "Heat reached 30 °C.", "Rain fell."],
        ['She said "it rose."', "Did it?", "Yes!", "It did.²", "iPhone sales rose.[3]", "2024 was good."],
        ["It was 26.4 vs. 26.9 in all.", "(So it fell.)", "It cost $4.", "mRNA did not."],
    ],
)
def test_sentence_ends(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1))
def test_sentences_lose_nothing(words):
    text = " ".join(words)
    assert " ".join(text[start:end] for start, end in sentences(text)) == text
