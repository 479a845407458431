"""Made-up queries, to check an export on when there is no data folder."""

import random

from tabverify.scorers.base import Query
from tabverify.table import Table

_PLACES = ("North", "South", "East", "West", "Coast", "Valley", "Harbour", "Airport", "Old town", "Campus")
_MEASURES = ("Sales", "Staff", "Visits", "Costs", "Returns")
_WORDINGS = (
    "{place} has {figure} {measure}.",
    "The value of {measure} for {place} is {figure}",
    "{place} has the highest {measure} in the table.",
    "There are more {measure} in {place} than in {other}.",
)


def probe_queries(count: int) -> list[Query]:
    chance = random.Random(0)
    queries = []
    for _ in range(count):
        measures = chance.sample(_MEASURES, chance.randint(1, len(_MEASURES)))
        places = chance.sample(_PLACES, chance.randint(2, len(_PLACES)))
        rows = [[place, *(str(chance.randint(1, 999)) for _ in measures)] for place in places]
        row, col = chance.choice(rows), chance.randrange(len(measures))
        statement = chance.choice(_WORDINGS).format(
            place=row[0],
            other=chance.choice(places),
            measure=measures[col].lower(),
            figure=chance.choice([row[col + 1], str(chance.randint(1, 999))]),
        )
        queries.append(Query(Table([["Place", *measures], *rows], header_rows=1), statement))
    return queries
