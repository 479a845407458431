import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabverify.audit.sentences import facts, sentences
from tabverify.audit.wording import bare, references, word_set

WORDS = sorted(word_set("It was 3.5 . ; , and but ( ) Fig. al. ? because rose, a A."))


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sales rose 5%, while costs fell 2%.", ["Sales rose 5%", "costs fell 2%."]),
        ("Sales were 5 (n = 3; p = 0.1); costs were 6.", ["Sales were 5 (n = 3; p = 0.1)", "costs were 6."]),
        ("Sales rose 5%, mainly because of price, and costs fell.", ["Sales rose 5%", "costs fell."]),
        ("Sales rose 5%, underscoring strong demand.", ["Sales rose 5%"]),
        ("Sales rose to 5, a threefold increase.", None),
        ("Research and development costs were 5 and 6.", None),
        ("Sales were 5 and rose by 6.", ["Sales were 5", "rose by 6."]),
    ],
)
def test_facts(text, expected):
    assert [text[start:end] for start, end in facts(text, 0, len(text))] == (expected or [text])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1))
def test_spans_are_ordered_and_sentences_lose_nothing(words):
    text = " ".join(words)
    spans = sentences(text)
    assert " ".join(text[start:end] for start, end in spans) == text
    edges = [edge for span in spans for fact in facts(text, *span) for edge in fact]
    assert edges == sorted(edges)
    assert all(start < end for start, end in zip(edges[::2], edges[1::2], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "sales rose 5% (Table 2).",
        "As shown in Table 2, sales rose 5%.",
        "Table S1 shows that sales rose 5% [3, 4].",
        "However, sales rose 5% (Lee et al., 2020).",
        "sales rose 5% (see Fig. 2 and Table 3).",
        "sales rose 5%.¹²",
    ],
)
def test_pointers_are_not_figures(text):
    assert bare(text) == "sales rose 5%."


def test_references():
    assert references("Tables 2 and 3, table S1, Tab. IV, but not a stable 5") == ["2", "3", "s1", "iv"]
