"""A first and a further statement on tables of 5,000 and 50,000 rows, building the Table included.

python benchmarks/large_tables.py
"""

import time

from tabverify import Table, Verifier

REPEATS = 5
STATEMENTS = {
    "lookup": ("Part 999 has 3004 units.", "Part 1234 has 12 units."),
    "superlative": ("Part 3 has the most units.", "Part 1 has the fewest units."),
    "count": ("120 items have more than 3000 units.", "Ten items have fewer than 40 units."),
    "mean": ("The average price is $40.", "The average price is $46."),
    "another column": ("Part 999 has 3004 units.", "Part 89 has the highest price."),
}


def timed(verifier: Verifier, size: int, statements: tuple[str, str]) -> tuple[float, float]:
    regions = ("North", "South", "East", "West")
    rows = [[f"part {n}", regions[n % 4], str(7 + 3 * n), f"${n % 90 + 1}.50"] for n in range(1, size + 1)]
    began = time.perf_counter()
    table = Table([["Item", "Region", "Units", "Price"], *rows])
    verifier.check(table, statements[0])
    between = time.perf_counter()
    verifier.check(table, statements[1])
    return (between - began) * 1e3, (time.perf_counter() - between) * 1e3


def main() -> None:
    verifier = Verifier()
    verifier.warm_up()
    print("| Statements | 5,000 rows, ms | 50,000 rows, ms | Ratio | Further, ms | Of the first |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, statements in STATEMENTS.items():
        small, large = (
            [timed(verifier, size, statements) for _ in range(REPEATS)] for size in (5_000, 50_000)
        )
        base, (first, further) = min(small)[0], map(min, zip(*large, strict=True))
        times = f"{base:.0f} | {first:.0f} | {first / base:.1f} | {further:.1f} | {further / first:.1%}"
        print(f"| {name} | {times} |")


if __name__ == "__main__":
    main()
