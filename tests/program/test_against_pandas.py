"""Generated programs on generated tables. Short tables are read cell by cell, and longer ones as arrays."""

import operator
import random

import numpy as np
import pandas as pd
import pytest

from tabverify.program import Undecided, arrays, evaluate, execute, summaries
from tabverify.program import nodes as n
from tabverify.program.explain import evidence, explain
from tabverify.table import Table
from tabverify.table.index import COLS, ROWS, Label
from tabverify.values import parse_value
from tabverify.values.periods import period_in

NAMES = {"team": ["Ash", "Birch", "Cedar", "Elm", "Oak"], "channel": ["web", "shop", "phone"]}
HEADS = ["order", "team", "channel", "order_date", "amount", "qty"]
AGGREGATES = ["sum", "mean", "median", "max", "min", "range"]
ORDERS = {"gt": operator.gt, "lt": operator.lt, "ge": operator.ge, "le": operator.le}
EACH_ROW = n.Lines(ROWS)


def orders(seed, size, nulls=False):
    chance = np.random.default_rng(seed)
    frame = pd.DataFrame({"order": [f"No{at}x" for at in range(size)]})
    for head, names in NAMES.items():
        frame[head] = chance.choice(names, size)
    frame["order_date"] = pd.Timestamp("2023-11-01") + pd.to_timedelta(chance.integers(0, 200, size), "D")
    frame["amount"] = chance.integers(100, 90_000, size) / 100
    frame["qty"] = chance.integers(1, 6, size)
    if nulls:
        frame.loc[chance.random(size) < 0.1, "amount"] = np.nan
    return frame


def header(name):
    return Label(COLS, 0, name)


def named(head, text):
    return n.Named(Label(ROWS, HEADS.index(head), text))


def column(name, *selectors):
    return n.At((n.Named(header(name)), *selectors), n.Cell())


def stated(figure):
    return n.Stated(parse_value(str(figure)), str(figure))


def day(moment):
    return n.During(period_in(f"{moment:%Y-%m-%d}"), f"{moment:%d %B %Y}")


def aggregated(series, op):
    return series.max() - series.min() if op == "range" else getattr(series, op)()


def some_filters(chance, frame):
    """Selectors, and the rows that they leave."""
    first, second = chance.sample(NAMES["team"], 2)
    start, end = sorted(chance.sample(list(frame.order_date), 2))
    least, channel = chance.randint(1, 3), chance.choice(NAMES["channel"])
    by_team = [
        ([n.AnyOf((named("team", first), named("team", second)))], frame.team.isin([first, second])),
        ([n.Except(named("team", first))], frame.team != first),
    ]
    by_date = [
        ([n.Stretch("from", day(start)), n.Stretch("to", day(end))], frame.order_date.between(start, end)),
        ([n.Stretch("after", day(start))], frame.order_date > start),
        ([n.During(period_in(f"{end:%B %Y}"), "then")], frame.order_date.dt.month == end.month),
    ]
    options = [
        chance.choice(by_team),
        chance.choice(by_date),
        ([named("channel", channel)], frame.channel == channel),
        ([n.Filter(EACH_ROW, n.Compare("gt", column("qty"), stated(least)))], frame.qty > least),
    ]
    chosen = chance.sample(options, chance.randint(0, 3))
    kept = np.all([np.ones(len(frame), bool), *(mask for _, mask in chosen)], axis=0)
    return tuple(one for selectors, _ in chosen for one in selectors), frame[kept]


def cases(chance, frame):
    """Programs, each with its value or its verdict."""
    selectors, rows = some_filters(chance, frame)
    op, relation = chance.choice(AGGREGATES), chance.choice(list(ORDERS))
    limit, amount = chance.randint(50, 850), column("amount")
    known = rows.dropna()

    def within(body):
        return n.At(selectors, body)

    yield within(n.Count(EACH_ROW)), len(rows)
    yield within(n.Exists()), bool(len(rows))
    yield within(n.Count(n.GroupBy(header("team")))), rows.team.nunique()
    if len(known) < 4:
        return
    summary, passes = n.Aggregate(op, None, amount), ORDERS[relation](known.amount, limit)
    test, many = n.Compare(relation, amount, stated(limit)), n.Compare("ge", column("qty"), stated(3))
    yield within(summary), aggregated(known.amount, op)
    yield within(n.Count(EACH_ROW, test)), passes.sum()
    yield within(n.Count(EACH_ROW, n.Not(test))), (~passes).sum()
    yield (
        within(n.Count(EACH_ROW, n.And((test, n.Is(named("channel", "web")))))),
        (passes & (known.channel == "web")).sum(),
    )
    yield (
        within(n.Count(EACH_ROW, n.Or((test, many)))),
        (ORDERS[relation](rows.amount, limit) | (rows.qty >= 3)).sum(),
    )
    yield within(n.Count(EACH_ROW, many, as_share=True)), 100 * (rows.qty >= 3).mean()
    late = n.Compare("gt", column("order_date"), stated("January 2024"))
    yield within(n.Count(EACH_ROW, late)), (rows.order_date >= "2024-02-01").sum()
    yield (
        within(
            n.Compare(
                "eq", n.Aggregate("max", None, column("order_date")), stated(rows.order_date.max().date())
            )
        ),
        True,
    )
    above = n.Compare("gt", amount, n.Overall(n.Aggregate("mean", None, amount)))
    yield within(n.Count(EACH_ROW, above)), (known.amount > known.amount.mean()).sum()
    product = n.Binary("mul", amount, column("qty"))
    yield within(n.Aggregate(op, EACH_ROW, product)), aggregated(known.amount * known.qty, op)
    for how_many, expected in {
        "all": (rows.qty >= 3).all(),
        "any": (rows.qty >= 3).any(),
        "none": (rows.qty < 3).all(),
        "most": (rows.qty >= 3).mean() > 0.5,
    }.items():
        yield within(n.Quantify(how_many, EACH_ROW, many)), bool(expected)

    total = n.Aggregate("sum", None, amount)
    top_three = n.At((n.Extreme(EACH_ROW, amount, True, 3),), total)
    yield within(n.Binary("div", top_three, total)), known.amount.nlargest(3).sum() / known.amount.sum()
    ratios = (known.amount / known.qty).round(9)
    order = chance.choice(list(known.order[:20]))
    place = n.Rank(named("order", order), n.Binary("div", amount, column("qty")), True)
    yield within(place), ratios.rank(ascending=False, method="min")[known.order == order].item()

    groups = aggregated(known.groupby("team").amount, op).round(9)
    if len(groups) < 2:
        return
    team, teams = chance.choice(list(groups.index)), n.GroupBy(header("team"))
    own, others = named("team", team), groups.drop(team)
    yield within(n.Rank(own, summary, False)), groups.rank(method="min")[team]
    yield within(n.Top(own, summary, True)), bool(groups[team] >= others.max())
    yield within(n.Aggregate("mean", teams, summary)), groups.mean()
    yield (
        within(n.Count(teams, n.Compare(relation, summary, stated(limit)))),
        ORDERS[relation](groups, limit).sum(),
    )
    only = n.Only(own, n.Compare("gt", summary, stated(limit)))
    yield within(only), bool(groups[team] > limit and (others <= limit).all())
    rest = n.At((n.Filter(teams, n.Not(n.Is(own))),), n.Aggregate("max", teams, summary))
    yield within(n.Binary("diff", n.At((own,), summary), rest)), groups[team] - others.max()
    web = n.At((named("channel", "web"),), n.Exists())
    yield within(n.Count(EACH_ROW, web)), (rows.channel == "web").sum()
    large = (rows.qty >= 3).groupby(rows.team).sum()
    yield within(n.Top(own, n.Count(EACH_ROW, many), True)), bool(large[team] == large.max())
    sizes = rows.groupby("team").size()
    for alone, beats in ((False, operator.ge), (True, operator.gt)):
        yield (
            within(n.Top(own, n.Count(EACH_ROW), True, alone)),
            bool(beats(sizes[team], sizes.drop(team).max())),
        )
    months = rows.groupby(rows.order_date.dt.to_period("M")).qty.sum()
    units = n.Aggregate("sum", None, column("qty"))
    if len(months) > 1:
        yield within(n.Trend(n.Periods(1), units, True)), bool((months.diff().dropna() > 0).all())
        yield within(n.Aggregate("max", n.Periods(1), units)), months.max()


def outcome(program, expected, table):
    if not isinstance(expected, bool):
        return evaluate(program, table)[0].value.amount
    trace = execute(program, table)
    assert explain(trace, table)
    assert evidence([trace], table)[0] or not trace.parts
    return trace.holds


@pytest.mark.parametrize("nulls", [False, True])
@pytest.mark.parametrize(("size", "seeds"), [(12, 6), (45, 3), (450, 1), (2500, 2)])
def test_programs_agree_with_pandas(size, seeds, nulls):
    for seed in range(seeds):
        frame, chance = orders(seed, size, nulls), random.Random(seed + size)
        table = Table(frame)
        for _ in range(2):
            for program, expected in cases(chance, frame):
                assert outcome(program, expected, table) == pytest.approx(expected, abs=1e-6), program


@pytest.mark.parametrize("seed", range(8))
def test_arrays_agree_with_single_cells(seed, monkeypatch):
    """Here on tables with what pandas has no word for: blanks that are no nulls, dashes, limits, units."""
    frame, chance = orders(seed, 25), random.Random(seed)
    rows = [
        ["Order", "team", "channel", "order_date", "amount", "qty"],
        *frame.astype(str).to_numpy().tolist(),
    ]
    rows[0][0] = "order no."
    rows[chance.randint(1, 25)][4] = ["", "-", "<5", "#DIV/0!", "0", "-3.5", "n/a", "12 kg"][seed]
    table = Table(rows)
    programs = [case for _ in range(3) for case in cases(chance, frame)]

    def outcomes():
        for program, expected in programs:
            try:
                yield outcome(program, expected, table)
            except Undecided:
                yield None

    singly = list(outcomes())
    for module in (arrays, summaries):
        monkeypatch.setattr(module, "MANY", 0)
    for (program, _), first, second in zip(programs, singly, outcomes(), strict=True):
        assert first == (second if second is None else pytest.approx(second)), program


@pytest.mark.parametrize("dates", ["typed", "timestamps", "text", "text with times"])
def test_dates_of_a_long_table_are_read_in_any_form(dates):
    frame = orders(1, 1500)
    expected = frame.amount[frame.order_date.between("2023-12-30", "2024-02-10")].sum()
    if "time" in dates:
        frame["order_date"] += pd.to_timedelta(np.arange(1500) * 57, "s")
    if "text" in dates:
        frame["order_date"] = frame.order_date.astype(str)
    ends = (
        n.Stretch("from", day(pd.Timestamp("2023-12-30"))),
        n.Stretch("to", day(pd.Timestamp("2024-02-10"))),
    )
    (found,) = evaluate(n.At(ends, n.Aggregate("sum", None, column("amount"))), Table(frame))
    assert found.value.amount == pytest.approx(expected)


def laid_out(figures, layout):
    """A table of figures by (region, city, year, quarter), in one of the shapes that reports use."""
    cities, periods = list(dict.fromkeys(key[:2] for key in figures)), sorted({key[2:] for key in figures})

    def line(name, places, times=periods):
        return [name, *(str(sum(figures[*place, *time] for place in places)) for time in times)]

    head = [["City", *(f"{quarter} {year}" for year, quarter in periods)]]
    body = [line(city[1], [city]) for city in cities]
    match layout:
        case "total":
            return Table([*head, *body, line("Total", cities)])
        case "across":
            return Table(list(zip(["Quarter", *head[0][1:]], *body, strict=True)))
        case "newest first":
            return Table([[row[0], *row[:0:-1]] for row in [*head, *body]])
        case "sections":
            rows = head
            for region in ("North", "South"):
                own = [city for city in cities if city[0] == region]
                rows += [[region], *(line(city[1], [city]) for city in own), line(f"Total {region}", own)]
            return Table([*rows, line("Total", cities)])
        case "two levels":
            return Table([["City", *level] for level in zip(*periods, strict=True)] + body, header_rows=2)
    records = [[key[1], key[2], key[3], str(figure)] for key, figure in figures.items()]
    random.Random(0).shuffle(records)
    return Table([["city", "year", "quarter", "sales"], *records])


@pytest.mark.parametrize("layout", ["total", "across", "newest first", "sections", "two levels", "long"])
@pytest.mark.parametrize("seed", range(3))
def test_the_layout_of_a_table_changes_no_verdict(claims, layout, seed):
    chance = random.Random(seed)
    cities = [("North", "Oslo"), ("North", "Riga"), ("North", "Turku"), ("South", "Rome"), ("South", "Porto")]
    periods = [(year, f"Q{quarter}") for year in ("2023", "2024") for quarter in range(1, 5)]
    keys = [(*city, *period) for city in cities for period in periods]
    figures = dict(zip(keys, chance.sample(range(100, 999), len(keys)), strict=True))
    frame = pd.Series(figures).droplevel(0).unstack([1, 2]).sort_index(axis=1)
    table, city = laid_out(figures, layout), chance.choice(frame.index)
    own, last = frame.loc[city], frame["2024", "Q4"]
    figures_claimed = {
        f"{city} & in(`2024`) & sum(.)": own["2024"].sum(),
        f"except({city}) & in(`Q4 2024`) & sum(.)": last.drop(city).sum(),
        f"{city} & from(`Q3 2023`) & to(`Q1 2024`) & sum(.)": own.iloc[2:5].sum(),
        f"in(`Q4 2024`) & rank({city}, .)": last.rank(ascending=False)[city],
        f"{city} & count(periods, gt(., prev))": (own.diff() > 0).sum(),
        f"{city} & in(`Q1 2024`) & diff(., prev)": own.iloc[4] - own.iloc[3],
        f"{city} & max(years, sum(.))": own.groupby(level=0).sum().max(),
        f"in(`Q4 2024`) & highest(like({city}), ., `two`) & sum(.)": last.nlargest(2).sum(),
        f"count(like({city}), gt(in(`Q4 2024`), in(`Q4 2023`)))": (last > frame["2023", "Q4"]).sum(),
    }
    for expression, figure in figures_claimed.items():
        quoted = "; ".join(expression.split("`")[1::2])
        for slip in (0, 1):
            markup = f"With {quoted}; it is [{figure + slip:,.0f}: {expression}]."
            assert claims.holds(table, markup) is (not slip), markup
    assert claims.holds(table, f"top({frame.sum(axis=1).idxmax()}, sum(.))") is True
    assert claims.holds(table, f"top({frame.sum(axis=1).idxmin()}, sum(.))") is False
    assert claims.holds(table, f"{city} & rising(periods, .)") is bool((own.diff().dropna() > 0).all())
