"""tabverify show"""

import json
import sys

import click

from tabverify.cli.options import Reading, json_option, reading_options


@click.command()
@click.argument("path", metavar="TABLE")
@json_option
@click.option("--all", "everything", is_flag=True, help="List every row of a long table.")
@reading_options
def show(path: str, as_json: bool, everything: bool, reading: Reading) -> None:
    """Show how a table was understood.

    That is its headers, sections and totals, and the figures, units and scales of its cells. The options
    correct a misreading, here and in `check`.
    """
    table = reading.read(path)
    if as_json:
        from tabverify.table import describe_row, describe_structure

        # In pieces: as Python objects, a large table's cells would take gigabytes.
        sys.stdout.write(json.dumps(describe_structure(table))[:-1] + ', "cells": [')
        for row in range(table.n_rows):
            sys.stdout.write((", " if row else "") + json.dumps(describe_row(table, row))[1:-1])
        sys.stdout.write("]}\n")
    else:
        from tabverify.output.overview import print_overview
        from tabverify.output.terminal import console

        print_overview(console(), table, everything)
