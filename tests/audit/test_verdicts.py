"""Figures, their statuses and their places."""

import pytest

from tabverify.audit import audit_file
from tabverify.errors import InputError

SENTENCE = "Revenue was {} in 2024, and costs were {} in 2024."
PIPES = "| | 2023 | 2024 |\n|-|-|-|\n| Revenue | 4,125 | 4,646 |\n| Costs | 3,052 | 3,391 |\n"
CELLS = "<tr><th><th>2023<th>2024<tr><td>Revenue<td>4,125<td>4,646<tr><td>Costs<td>3,052<td>3,391"
TABULAR = r"\begin{tabular}{lrr} & 2023 & 2024\\ Revenue & 4,125 & 4,646\\ Costs & 3,052 & 3,391\end{tabular}"
HTML = SENTENCE.format("<b>4,646</b>", "<i>3,319</i>")
LATEX = SENTENCE.format(r"\textbf{4,646}", "$3,319$")
SOURCES = {
    "markdown": f"# Année 🙂\n\n{SENTENCE.format('**4,646**', '[3,319](#3,319)')}\n\n{PIPES}",
    "html": f"<h1>Ann&eacute;e 🙂</h1>\n\n<p title='3,319'>{HTML}<table>{CELLS}</table>",
    "latex": f"\\section{{Année 🙂}}\n% 3,319\n{LATEX}\n\n{TABULAR}",
}


def assert_traced(claim, source):
    assert claim.label == "refuted"
    assert [(source[one.start : one.end], one.status, one.expected, one.cells) for one in claim.figures] == [
        ("4,646", "confirmed", None, ((0, 1, 2),)),
        ("3,319", "refuted", "3,391", ((0, 2, 2),)),
    ]
    assert all(claim.start <= one.start < one.end <= claim.end for one in claim.figures)
    assert [claim.text[one.start : one.end] for one in claim.result.figures] == ["4,646", "3,319"]
    assert claim.to_dict()["figures"] == [one.to_dict() for one in claim.figures]


@pytest.mark.parametrize("format", SOURCES)
def test_figures_have_offsets_into_the_source(found, format):
    (claim,) = found(SOURCES[format], format=format).claims
    assert_traced(claim, SOURCES[format])
    # HTML is often minified, so its place is a section and paragraph.
    assert (claim.line, claim.place.line, claim.place.section) == (
        3,
        None if format == "html" else 3,
        "Année 🙂",
    )
    assert claim.to_dict()["place"] == (
        "“Année 🙂”, paragraph 1" if format == "html" else "line 3, “Année 🙂”"
    )


def test_a_figure_in_an_included_file_has_that_files_place(verifier, tmp_path):
    (tmp_path / "main.tex").write_text("\\begin{document}\n\\input{results}\n\\input{table}\n\\end{document}")
    (tmp_path / "results.tex").write_text(f"\\section{{Results}}\n\n\n\n{LATEX}\n")
    (tmp_path / "table.tex").write_text(TABULAR)
    report = audit_file(verifier, tmp_path / "main.tex")
    (claim,) = report.claims
    assert_traced(claim, report.source)
    assert (claim.place.file, claim.place.line, claim.place.section) == ("results.tex", 5, "Results")


def test_an_open_figure_does_not_hide_a_wrong_one(found, results):
    (claim,) = found("Revenue was 4,664 in 2024, and we had 870 employees.", tables=[results]).claims
    assert (claim.label, [one.status for one in claim.figures]) == ("refuted", ["refuted", "untraced"])


def test_dates_list_numbers_and_references_are_no_figures(found, results):
    text = "1. As Figure 2 shows, revenue was 4,646 in 2024.\n"
    text += "2. On 3 March 2025 we reported costs of 3,391 for 2024 [12]."
    assert [[one.text for one in claim.figures] for claim in found(text, tables=[results]).claims] == [
        ["4,646"],
        ["3,391"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Asia will have 120 stores next year.",
        "Our nearest competitor has 60 stores in Asia.",
        "Franchised stores in Asia were 35.",
        "Asia had sales of $0.09 million.",
    ],
)
def test_a_refutation_must_be_about_the_sentence(found, regions, text):
    assert [claim.label for claim in found(text, tables=[regions]).claims] == ["unknown"]


@pytest.mark.parametrize(
    ("flag_at", "label", "reason"), [(None, "refuted", None), (1, "unknown", "low_confidence")]
)
def test_flag_at_sets_how_sure_a_flag_must_be(found, results, flag_at, label, reason):
    (claim,) = found("Revenue was 4,664 in 2024.", tables=[results], flag_at=flag_at).claims
    assert (claim.label, claim.result.reason) == (label, reason)


@pytest.mark.parametrize("flag_at", [-0.1, 2, "high"])
def test_a_bad_flag_at_is_refused(found, results, flag_at):
    with pytest.raises(InputError, match="flag_at"):
        found("Revenue was 4,664 in 2024.", tables=[results], flag_at=flag_at)


@pytest.mark.parametrize(
    "place", ["Table 1: Results. {claim}\n\n{table}", "Table 1: Results\n\n{table}\nNote: {claim}"]
)
def test_a_caption_or_note_is_checked_and_does_not_confirm_itself(found, place):
    report = found(place.format(claim="Revenue was 4,664 in 2024.", table=PIPES))
    assert [claim.label for claim in report.claims] == ["refuted"]


def test_a_figure_rounded_to_thousands_is_not_flagged(found):
    table = (
        "| | 2023 | 2024 |\n|-|-|-|\n| Revenue | $1,307,757 | $2,631,443 |\n| Costs | $305,675 | $637,697 |"
    )
    text = "Revenue was $1,308,000 in 2023.\n\nRevenue was $1,408,000 in 2023."
    assert [claim.label for claim in found(f"{text}\n\n{table}").claims] == ["unknown", "refuted"]
