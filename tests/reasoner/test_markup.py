import pytest

from tabverify.reasoner.syntax import Head
from tabverify_export.reasoner import corpus
from tabverify_export.reasoner.markup import parse, render


def test_markup_gives_the_sentence_its_clauses_and_their_spans():
    line = "<top pct up> [S Ash] grew most, <is not> but not by [V~ 5%]."
    marked = parse(line)
    assert marked.text == "Ash grew most, but not by 5%."
    assert [clause.heads[0][0] for clause in marked.clauses] == [
        Head("pct", "top", "up"),
        Head("is", negated=True),
    ]
    assert marked.clauses[1].spans[0][:5] == ("V", "~", 26, 28, "5%")
    assert render(marked.text, marked.clauses) == line


@pytest.mark.parametrize("line", ["[M No] head.", "<is> An [M open bracket.", "<is> A [Q strange] role."])
def test_malformed_markup_is_refused(line):
    with pytest.raises(ValueError, match=r"markup|role"):
        parse(line)


def test_the_whole_corpus_parses_and_is_split_by_table():
    examples = [one.example for one in corpus.written()]
    held = {example.table_id for example in examples if corpus.is_held_out(example)}
    assert {example.label for example in examples} == {"entailed", "refuted", "unknown"}
    assert 0 < len(held) < len({example.table_id for example in examples}) / 2
