"""Damaged input gives a Table or a one-line InputError, never another exception."""

import io
import os
import random
import zipfile

import pytest
from openpyxl.utils.datetime import WINDOWS_EPOCH

from tabverify.errors import InputError
from tabverify.readers import find_tables
from tabverify.readers.number_formats import display

ROUNDS = int(os.environ.get("TABVERIFY_FUZZ_ROUNDS", "150"))
ROWS = [
    ["Shop", "Spring", ""],
    ["", "Sales", "Cost"],
    ["Elm, East", "1,250", "12.5%"],
    ["Zoë", "(4)", "$3.50"],
]
SPANS = [(0, 0, 2, 1), (0, 1, 1, 2)]
SIGNS = [*"\n\r\t ,;|\"'{}[]()<>&\\$^_%#*-=:/.019a²\0\ud800", "-1", "99999999999", "\n\n"]
PIECES = {
    "tex": r"""\multirow{-3}{*} \multicolumn{2} \\ \midrule \endhead \endfoot \caption{
        \begin{tabular} \end{tabular}
        \begin{table} \end{table} \newcommand{\a}[2]{#2\a} \a \frac \item[ \" \cmidrule( \begin \end \sqrt""",
    "md": "<table> </table> <td> <sup> ```md ``` |---| Table ** [^1] $^$ \\( > # +---+ ![a](b)",
    "json": '{"columns": "data": "index": {"0": [[ ]] {} [] null NaN {"a":{"b":1}}, "rows":',
    "html": """<table> </table> <tr> <td> <th> <thead> <tfoot> <caption> <sup> <sub> <math><msup> <figure> &x;
        <tgroup> <colspec/> <entry/> <sub/> <alternatives/> <tex-math>{^</tex-math> <!----> <label/>""",
}


def damage(text, rng, pieces):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 0, 1, 3, 20])
        copy = text[rng.randrange(len(text) + 1) :][:30]
        text = text[:start] + rng.choice([rng.choice(SIGNS), rng.choice(pieces), copy, ""]) + text[end:]
    return text


def outcome(content, format):
    try:
        for found in find_tables(content, format):
            table = found.table()
            assert all(len(row) == table.n_cols for row in table.grid)
    except InputError as error:
        assert "\n" not in str(error)
        return "refused"
    except Exception as error:
        pytest.fail(f"{error!r} on {content!r}")
    return "read"


def test_text_formats(writers):
    for name, (write, has_spans) in writers.items():
        format = name.partition(".")[2]
        if format != "xlsx":
            rng = random.Random(name)
            text = write(ROWS, SPANS, 2) if has_spans else write(ROWS[1:], [], 1)
            pieces = PIECES.get(format.replace("jsonl", "json"), PIECES["html"]).split()
            assert "read" in {outcome(damage(text, rng, pieces), format) for _ in range(ROUNDS)}, name


def test_workbooks(writers):
    rng = random.Random(0)
    data = writers["table.xlsx"][0](ROWS, SPANS, 2)
    source = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: source.read(name).decode() for name in source.namelist() if "theme" not in name}
    outcomes = set()
    for _ in range(ROUNDS):
        target = rng.choice([*parts, *["xl/worksheets/sheet1.xml"] * 8])
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, text in parts.items():
                text = damage(text, rng, ["<c/>", "<row/>", "<f/>", "A0"]) if name == target else text
                archive.writestr(name, text.encode("utf-8", "replace"))
        at = rng.randrange(len(data))
        outcomes |= {outcome(file.getvalue(), "xlsx"), outcome(data[:at] + b"\xff" + data[at + 1 :], "xlsx")}
    assert outcomes == {"read", "refused"}


def test_number_formats():
    rng = random.Random(0)
    pieces = [*'0#?.,%/;@ ymdhs"\\_*[]-(8', "E+", "[h]", "[<1]", "[$€-1]", "AM/PM", "General"]
    for _ in range(ROUNDS * 10):
        code = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        number = rng.choice([0, 0.5, -1, 59.999, 45355.25, 1e300, -1e-300])
        assert isinstance(display(number, code, WINDOWS_EPOCH), str)
