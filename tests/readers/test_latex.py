import pytest

from tabverify.errors import InputError
from tabverify.readers import find_tables, parse_table


def tabular(body):
    return rf"\begin{{tabular}}[t]{{@{{}}l*{{2}}{{c}}}}{body}\end{{tabular}}"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\textbf{71.4}\%", "71.4%"),
        (r"71.4% ", "71.4%"),
        (r"{\bf 3} $\pm$ 0.2", "3 ± 0.2"),
        (r"$-1.5\times10^{-3}$", "-1.5×10⁻³"),
        (r"$12^1$", "12¹"),
        (r"0.31$^{**}$", "0.31**"),
        (r"8\tnote{a}$^\dagger$", "8ᵃ†"),
        (r"$64.2_{\pm 0.3}$", "64.2± 0.3"),
        (r"$64.2_{0.3}$", "64.2 (0.3)"),
        (r"1{,}250", "1,250"),
        (r"\$4--6", "$4–6"),
        (r"\cellcolor[gray]{0.9}\textcolor{red}{5}\phantom{0}", "5"),
        (r"R\&D~\cite[p.~3]{lee}", "R&D"),
        (r"M\"uller, Jos\'{e}", "Müller, José"),
        (r"$\alpha \leq 20^\circ$C", "α ≤ 20°C"),
        (r"\makecell[l]{Top\\speed}", "Top speed"),
        (r"\begin{tabular}[c]{@{}l@{}}Top\\speed\end{tabular}", "Top speed"),
        (r"[0.1, 0.4]", "[0.1, 0.4]"),
        (r"\bf [0.1, 0.4]", "[0.1, 0.4]"),
        (r"\small[0.1, 0.4]", "[0.1, 0.4]"),
        (r"\SI{3}{kg}", "3 kg"),
        (r"$\frac{1}{2}$", "1/2"),
        (r"\Otter", "Otter"),
        ("4 % & 5 \\\\\n", "4"),
    ],
)
def test_cell_text(source, text):
    assert parse_table(tabular(f"x & {source} & y"), "latex").grid == (("x", text, "y"),)


def test_a_float_with_booktabs_spans_macros_and_notes():
    table = (
        r"\begin{table*}[ht]\centering\caption[Short]{Scores of \ours{} (\%)}\label{tab:scores}"
        + r"\begin{threeparttable}\resizebox{\textwidth}{!}{"
        + tabular(
            r"""\toprule \multirow{2}{*}{Model} & \multicolumn{2}{c}{Score} \\ \cmidrule(lr){2-3}
            & Dev & Test \\[2pt] \midrule
            \rowcolor{gray!10} & 1 & 2 \\
            \multirow{-2}*{\ours} & \best{3} & 4 \\ \bottomrule"""
        )
        + r"}\begin{tablenotes}\item[a] One run.\end{tablenotes}\end{threeparttable}\end{table*}"
    )
    text = (
        "\\newcommand{\\ours}{Otter}\\newcommand{\\best}[1]{\\textbf{#1}}\n% "
        + tabular("no")
        + f"\n{table} End."
    )
    (found,) = find_tables(text, "latex")
    assert found.rows == [["Model", "Score", ""], ["", "Dev", "Test"], ["Otter", "1", "2"], ["", "3", "4"]]
    assert found.spans == [(0, 0, 2, 1), (0, 1, 1, 2), (2, 0, 2, 1)]
    assert list(found.header_rows) == [0, 1]
    assert (found.name, found.id, found.caption) == ("Table 1", "tab:scores", "Scores of Otter (%)")
    assert (found.legend, found.line, text[slice(*found.extent)]) == ("ᵃ One run.", 3, table)


@pytest.mark.parametrize(("below", "header"), [(2, range(3)), (1, None)])
def test_a_midrule_ends_the_header_unless_it_only_sets_off_a_total(below, header):
    (found,) = find_tables(tabular(r"a & b \\" * 3 + r"\midrule " + r"c & 1 \\" * below), "latex")
    assert found.header_rows == header


def test_floats_are_numbered_by_their_captions():
    picture = r"\begin{table}\caption{A picture}\end{table}"
    pair = rf"\begin{{table}}{tabular('a')}\caption{{A}}{tabular('b')}\caption{{B}}\end{{table}}"
    tables = find_tables(picture + tabular("bare") + pair, "latex")
    assert [(t.name, t.caption, t.legend) for t in tables] == [
        ("", "", ""),
        ("Table 2", "A", ""),
        ("Table 3", "B", ""),
    ]


def test_a_longtable_s_head_appears_once():
    table = parse_table(
        r"""\begin{longtable}{ll}\caption{Tides}\\ Port & Range \\ \endfirsthead
        \caption{continued}\\ Port & Range \\ \endhead \multicolumn{2}{r}{over} \\ \endfoot
        \hline \endlastfoot Oban & 4 \\ \end{longtable}""",
        "latex",
    )
    assert (table.grid, table.caption) == ((("Port", "Range"), ("Oban", "4")), "Tides")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("\n\\begin{tabular}{l} a", "line 2: .*never ended"), (tabular(r"\textbf{a & b"), "brace")],
)
def test_broken_source_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_table(text, "latex")
