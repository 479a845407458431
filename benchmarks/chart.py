"""Draw accuracy against latency from the JSON of accuracy.py and latency.py. Needs matplotlib.

python benchmarks/chart.py accuracy.json latency.json docs/accuracy-latency.svg
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

SHOWN = ("Whole bundle", "Without table_bert", "The reasoner alone", "Without the reasoner")


def main(accuracy: str, latency: str, out: str) -> None:
    ablations = json.loads(Path(accuracy).read_bytes())["ablations"]
    systems = json.loads(Path(latency).read_bytes())["systems"]
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "tabverify"}
    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
    for name in SHOWN:
        point = ablations[name]["dev p50 ms"], ablations[name]["dev 3-way"]
        axes.plot(*point, "o", color="tab:blue")
        axes.annotate(name, point, xytext=(7, -3), textcoords="offset points")
    name, peer = min(((n, s) for n, s in systems.items() if "TAPAS" in n), key=lambda one: one[1]["p50_ms"])
    # The peer is timed with random weights, so it has a latency here but no accuracy.
    axes.axvline(peer["p50_ms"], color="tab:gray", linestyle="--")
    axes.text(
        peer["p50_ms"] * 0.96, 0.03, name, rotation=90, ha="right", transform=axes.get_xaxis_transform()
    )
    axes.set(xscale="log", xlabel="p50 latency on a new table, ms", ylabel="SEM-TAB-FACTS dev, 3-way")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("{x:g}")
    axes.margins(y=0.15)
    figure.savefig(out, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
