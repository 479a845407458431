"""How long the audit command takes on 2,000 sentences and 50 tables, and how that grows.

python benchmarks/audit_speed.py
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEASURES = (
    "Revenue",
    "Payroll",
    "Rent",
    "Freight",
    "Marketing",
    "Insurance",
    "Repairs",
    "Utilities",
    "Travel",
)
YEARS = (2022, 2023, 2024)
# Four sentences in five are claims, which is far more than in real prose.
FILLER = "The management thanks everyone who worked on this."


def section(number: int, n_sentences: int, rng: random.Random) -> str:
    """Every table has the same labels, the worst case for the index. One figure in ten is wrong."""
    cells = {name: {year: rng.randint(200, 9000) for year in YEARS} for name in MEASURES}
    sentences = []
    while len(sentences) < n_sentences:
        name, other = rng.sample(MEASURES, 2)
        year = rng.choice(YEARS[1:])
        now, before = cells[name][year], cells[name][year - 1]
        verb = "rose" if now > before else "fell"
        stated = now + rng.choices([0, 70], [9, 1])[0]
        largest = max(MEASURES, key=lambda measure: cells[measure][year])
        sentences += [
            f"{name} was ${stated:,} thousand in {year}.",
            f"It {verb} by {abs(now / before - 1):.1%} from {year - 1}.",
            f"{other} came to ${cells[other][year]:,} thousand, and {name.lower()} {verb} that year.",
            f"{largest} was the largest item in {year} (Table {number}).",
            FILLER,
        ]
    rows = [f"| {name} | {' | '.join(f'{cell:,}' for cell in cells[name].values())} |" for name in MEASURES]
    table = "\n".join([f"| Item | {' | '.join(map(str, YEARS))} |", "|---|---|---|---|", *rows])
    paragraphs = [" ".join(sentences[first : first + 5]) for first in range(0, n_sentences, 5)]
    return "\n\n".join(
        [f"## Division {number}", *paragraphs, f"Table {number}: In thousands of dollars", table]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one small document")
    args = parser.parse_args()
    for n_sentences, n_tables in [(80, 2)] if args.quick else [(2000, 50), (2000, 200), (8000, 200)]:
        rng = random.Random(0)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "report.md"
            path.write_text(
                "\n\n".join(section(n + 1, n_sentences // n_tables, rng) for n in range(n_tables))
            )
            command = [sys.executable, "-m", "tabverify", "audit", str(path), "--html", f"{path}.html"]
            began = time.perf_counter()
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            seconds = time.perf_counter() - began
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        print(f"{seconds:6.1f} s, start-up and page included: {done.stdout.splitlines()[-1]}")


if __name__ == "__main__":
    main()
