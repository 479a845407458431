"""Print the installed package's verdict on every fifth statement of benchmarks/fresh, for .ci/pythons."""

from pathlib import Path

from tabverify import Verifier
from tabverify.evaluation import load_examples

verifier = Verifier(threads=1)
verifier.warm_up()
for path in sorted((Path(__file__).parents[1] / "benchmarks" / "fresh").glob("*/claims.jsonl")):
    for example in load_examples(path)[::5]:
        print(verifier.check(example.table, example.statement).label, ascii(example.statement))
