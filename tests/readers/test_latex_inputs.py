import pytest

from tabverify.errors import InputError, LimitError
from tabverify.readers import open_document, parse_table, read_document, read_table

TABULAR = r"\begin{tabular}{lr}Port & Ships\\ \input{parts/rows} \end{tabular}"


def write(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('_', '/')}.tex"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder / "main.tex"


def test_included_files_are_read_in_their_places(tmp_path):
    main = write(
        tmp_path,
        main="\\begin{document}\n\\include{parts/one}\n% \\input{parts/one}\n\nLast words.\n\\end{document}",
        parts_one="\\documentclass{subfiles}\n\\begin{document}\n\\section{Ports}\n"
        f"Oban had \\input count ships.\n\n{TABULAR}\n\\end{{document}}",
        parts_count="4\n",
        parts_rows="Oban & 4 % counted",
    )
    document = open_document(main)
    assert [(p.text, str(document.place(p.start + 1))) for p in document.passages[1:]] == [
        ("Oban had 4 ships.", "parts/one.tex, line 4, “Ports”"),
        ("Last words.", "line 5, “Ports”"),
    ]
    assert document.unread == []
    assert read_table(main).grid == (("Port", "Ships"), ("Oban", "4"))


def test_nothing_outside_the_folder_is_read(tmp_path):
    write(tmp_path, other="Kept out.")
    names = ["../other", (tmp_path / "other").as_posix(), "link", "main", "missing"]
    main = write(tmp_path / "paper", main="Words. " + " ".join(rf"\input{{{name}}}" for name in names))
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "other.tex")
    document = open_document(main)
    assert [passage.text for passage in document.passages] == ["Words."]
    assert ["is not followed" in note for note in document.unread] == [True] * len(names)


def test_text_that_is_not_from_a_file_includes_nothing(tmp_path, monkeypatch):
    write(tmp_path, other="Kept out.", parts_rows="Oban & 4")
    monkeypatch.chdir(tmp_path)
    assert read_document(r"\input{other}", "latex").passages == []
    with pytest.raises(InputError, match=r"parts/rows\} is not followed"):
        parse_table(TABULAR, "latex")


def test_files_that_multiply_are_refused(tmp_path):
    main = write(tmp_path, main=r"\input{a}" * 50, a=r"\input{b}" * 50, b="x")
    with pytest.raises(LimitError, match="includes more files"):
        open_document(main)


def test_lists_and_table_notes():
    document = read_document(
        r"\begin{enumerate}\item One \begin{enumerate}\item Sub\end{enumerate}\item Two\end{enumerate}"
        r"\begin{table}\caption{Ports}"
        r"\begin{tabular}{lr}\toprule Port & Ships\\ \toprule Oban & 4\\ Ely & 3\\"
        r"\midrule All & 7\end{tabular}\begin{tablenotes}\item[a] In May.\end{tablenotes}\end{table}",
        "latex",
    )
    assert [(p.number, p.text, p.role, p.table) for p in document.passages] == [
        ("1.", "One", "item", None),
        ("(a)", "Sub", "item", None),
        ("2.", "Two", "item", None),
        ("", "Ports", "caption", 0),
        ("a", "In May.", "note", 0),
    ]
    assert document.tables[0].table().header_rows == (0,)
