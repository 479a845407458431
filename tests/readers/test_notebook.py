import json

import pandas as pd
import polars as pl
import pytest

from tabverify.errors import InputError
from tabverify.readers import parse_table, read_document

PORTS = {"Port": ["Oban", "Port Ellen"], "Ships": [4, 12]}


def notebook(*outputs):
    cells = [
        {"cell_type": "markdown", "source": ["# Ports\n", "```\n"]},
        {"cell_type": "code", "source": "frame  # Oban has 9 ships.", "outputs": outputs},
        {"cell_type": "markdown", "source": ["Oban has\n", "**4** ships."]},
    ]
    return json.dumps({"nbformat": 4, "cells": cells})


def shown(frame):
    return {
        "output_type": "execute_result",
        "data": {"text/html": frame._repr_html_(), "text/plain": repr(frame)},
    }


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": str(text).splitlines(True)}


@pytest.mark.parametrize(
    "output",
    [
        shown(pd.DataFrame(PORTS)),
        shown(pl.DataFrame(PORTS)),
        printed(pd.DataFrame(PORTS)),
        printed(pd.DataFrame(PORTS).set_index("Port")),
        printed("| Port | Ships |\n|-|-|\n| Oban | 4 |\n| Port Ellen | 12 |"),
    ],
)
def test_output_tables(output):
    grid = parse_table(notebook(output), "ipynb").grid
    assert grid == (("Port", "Ships"), ("Oban", "4"), ("Port Ellen", "12"))


def test_prose_and_tables_are_placed_by_cell():
    document = read_document(
        notebook(printed("Loading\nstep 1\nstep 2"), shown(pd.DataFrame(PORTS))), "ipynb"
    )
    _, passage = document.passages
    ((start, end),) = document.source.locate(passage.text, passage.start, passage.end, [(9, 10)])
    assert (passage.text, document.source.text[start:end]) == ("Oban has 4 ships.", "**4**")
    assert str(document.place(start)) == "cell 3, “Ports”"
    assert [place.cell for place in document.table_places()] == [2]


@pytest.mark.parametrize("show", [shown, printed])
def test_a_frame_shown_without_its_middle_is_left_out_and_said_to_be(show):
    document = read_document(notebook(show(pd.DataFrame({"In": range(500), "Out": range(500)}))), "ipynb")
    assert document.tables == []
    assert document.unread[0].startswith("Cell 2: a table shown without all its rows")


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"cells": [1]}', '{"cells": [{"cell_type": "markdown", "source": 1}]}']
)
def test_a_damaged_notebook_is_refused(text):
    with pytest.raises(InputError, match="notebook"):
        read_document(text, "ipynb")
