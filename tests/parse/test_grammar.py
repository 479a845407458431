"""Whatever the network may write builds, runs and can be told."""

import json
import random

import pytest

from tabverify import Table
from tabverify.parse.grammar import (
    EXPR,
    FIGURE,
    LABEL,
    MENTION,
    OPERATORS,
    SELECTOR,
    TEST,
    after,
    build,
    fits,
)
from tabverify.parse.mentions import mentions
from tabverify.parse.reading import run
from tabverify.parse.schema import schema_of
from tabverify.program import nodes as n
from tabverify.program.explain import calculation, evidence, explain

TABLES = {
    "accounts": [
        ["", "2023", "2024", "Change"],
        ["Sales", "410", "455", "11%"],
        ["Loss", "(72)", "0", "-"],
        ["Total", "338", "455", ""],
    ],
    "orders": [
        ["Date", "Region", "Amount", "Paid", "Weight"],
        ["2024-03-03", "North", "$300", "Yes", "3.1 ± 0.4"],
        ["2024-03-09", "South", "$0", "No", "980 g"],
        ["2024-04-01", "North", "", "Yes", "<2"],
    ],
    "one row": [["Count", "Mean"], ["12", "0.5"]],
    "no rows": [["Item", "Value"]],
}
MENTIONS = mentions(
    "In 2024, on 3 March, two of them made $455 million, 0, -11%, a third and 2.5 kg at 10:30."
)


def written(chance, kind, labels):
    """Random steps that the decoder's masks allow. Past a length, it takes those that end the program."""
    steps, wanted, length = [], kind, chance.randint(1, 12)
    while wanted:
        names = [name for name, operator in OPERATORS.items() if fits(operator, wanted[0])]
        if len(steps) > length:
            names = [name for name in names if not OPERATORS[name].takes]
        if wanted[0] == MENTION:
            step = chance.choice(MENTIONS)
        elif wanted[0] == LABEL or (wanted[0] in (TEST, EXPR, SELECTOR) and chance.random() < 0.45):
            step = chance.choice(labels)
        else:
            step = chance.choice(names)
        steps.append(step)
        wanted = after(wanted, step)
    return steps


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", TABLES)
def test_any_well_typed_steps_run_to_a_trace(name, seed):
    table, chance = Table(TABLES[name], header_rows=1), random.Random(seed)
    labels = [entry.label for entry in schema_of(table).entries]
    outcomes = set()
    for _ in range(600):
        figure = chance.choice([None, chance.choice(MENTIONS)])
        steps = written(chance, FIGURE if figure else TEST, labels)
        try:
            found = run(table, figure, steps)
            if found.program is None:
                assert found.trace is None
                continue
            outcomes.add(found.holds)
            json.dumps(found.program.to_dict(), allow_nan=False)
            if found.holds is not None:
                assert explain(found.trace, table)
                if figure:
                    calculation(found.trace, table)
                cells = [cell for part in evidence([found.trace], table) for cell in part]
                assert all(0 <= row < table.n_rows and 0 <= col < len(table.grid[0]) for row, col in cells)
        except Exception as error:
            error.add_note(f"{figure and figure.text}: {[getattr(step, 'text', step) for step in steps]}")
            raise
    assert outcomes == {True, False, None}


def test_selectors_open_an_expression_and_the_figure_is_its_other_side():
    table = Table(TABLES["accounts"])
    labels = {entry.label.text: entry.label for entry in schema_of(table).entries}
    (figure,) = mentions("455")
    steps = ["equals", labels["Sales"], labels["2024"], "."]
    cell = n.At((n.Named(labels["Sales"]), n.Named(labels["2024"])), n.Cell())
    assert build(steps, figure) == n.Compare("eq", cell, n.Stated(figure.value, "455"))
    assert run(table, figure, steps).holds is True


@pytest.mark.parametrize("step", ["name", "operand", "nothing"])
def test_what_claims_nothing_has_no_program(step):
    assert build([step], None if step == "nothing" else MENTIONS[0]) is None


def test_a_program_that_is_cut_short_is_refused():
    with pytest.raises(ValueError, match="not complete"):
        build(["gt", "."], None)
