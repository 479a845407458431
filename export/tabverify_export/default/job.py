"""What the steps of the default recipe share."""

from dataclasses import dataclass, field
from pathlib import Path

from tabverify.evaluation import Example
from tabverify.evaluation.metrics import mean_of_groups
from tabverify.scorers import load_scorer
from tabverify_export import datasets
from tabverify_export.bundling import open_member

VERDICTS = ("refuted", "entailed")
FOLDS = 5


@dataclass(frozen=True)
class Job:
    data: Path
    work: Path
    _loaded: dict[str, list[Example]] = field(default_factory=dict)

    def load(self, name: str) -> list[Example]:
        if name not in self._loaded:
            self._loaded[name] = datasets.load(self.data, name)
        return self._loaded[name]

    def member(self, name: str) -> Path:
        return self.work / "members" / name

    def fold(self, number: int) -> Path:
        """Where the members that train on dev keep their twins that never saw this fold of it."""
        return self.work / "folds" / str(number)


def verdict_scores(job: Job, folder: Path) -> dict[str, float]:
    """The official 2-way score of a verdict member alone, on dev, which it was not trained on."""
    decided = [example for example in job.load("dev") if example.label != "unknown"]
    opinions = load_scorer(open_member(folder)).score([example.query for example in decided])
    two_way = mean_of_groups(
        (example.table_id, (opinion.probabilities["entailed"] > 0.5) == (example.label == "entailed"))
        for example, opinion in zip(decided, opinions, strict=True)
    )
    return {"2-way on SEM-TAB-FACTS dev, alone": two_way or 0.0}
