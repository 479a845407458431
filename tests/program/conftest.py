import pytest

from tabverify.parse.grammar import build
from tabverify.program import execute
from tabverify.table import Table
from tabverify_export.parser.markup import taught, unmark


class Claims:
    """Runs statements in the markup of docs/markup.md, each with one figure or with tests alone."""

    @staticmethod
    def table(source, **options):
        """A table as it is, or from "a|b // 1|2"."""
        if not isinstance(source, str):
            return source if isinstance(source, Table) else Table(source, **options)
        rows = [[cell.strip() for cell in line.split("|")] for line in source.split("//")]
        return Table(rows, **{"header_rows": 1, **options})

    def program(self, table, markup):
        """Bare tests may stand for a statement, whose text is then their quoted figures."""
        if "[" not in markup and "=>" not in markup:
            markup = f"It has {'; '.join(markup.split('`')[1::2])}. => {markup}"
        steps = taught(table, unmark(markup))
        programs = (build(own, figure) for figure, own in [*steps.figures.items(), (None, steps.rest)])
        (program,) = filter(None, programs)
        return program

    def trace(self, source, markup, **options):
        table = self.table(source, **options)
        return execute(self.program(table, markup), table)

    def holds(self, source, markup, **options):
        return self.trace(source, markup, **options).holds


@pytest.fixture(scope="session")
def claims():
    return Claims()
