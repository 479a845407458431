"""The recipe of the bundle that ships in the wheel: a sequence of steps, each of which yields a member."""

import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tabverify.errors import InputError
from tabverify.evaluation import score
from tabverify.result import Result
from tabverify.verifier import Verifier
from tabverify_export import datasets
from tabverify_export.bundling import check_target, write_bundle
from tabverify_export.default.job import FOLDS, Job

# A member's name, and the function(job, folder) that fills its folder. The order is the manifest's.
STEPS = {
    "reasoner": "tabverify_export.parser.recipe:build",
    "gate": "tabverify_export.default.features:build_gate",
    "match_trees": "tabverify_export.default.features:build_verdict",
    "table_bert": "tabverify_export.default.network:build",
    "cell_trees": "tabverify_export.default.features:build_cells",
}
OPTIONAL = ("table_bert",)  # built only when named: it adds too little for two fifths of the size
THRESHOLDS = {"unknown": 0.5, "evidence": 0.3, "unread": 0.1, "entailed": 0.5}
DESCRIPTION = "Checks English statements against tables. Built by `tabverify-export bundle --recipe default`."


def build_bundle(
    out: Path, data: Path, work: Path, members: Sequence[str] = (), redo: Sequence[str] = ()
) -> str:
    """Run the steps that are not done yet, assemble the bundle, and return its scores on dev in words."""
    for name in (*members, *redo):
        if name not in STEPS:
            raise InputError(f"the default recipe has no member {name!r}: it has {', '.join(STEPS)}")
    check_target(out)
    job = Job(data, work)
    names = [name for name in STEPS if name in members or not (members or name in OPTIONAL)]
    for name in names:
        run_step(job, name, again=name in redo)
    for fold in range(FOLDS):
        folders = [twin if (twin := job.fold(fold) / name).exists() else job.member(name) for name in names]
        write_bundle(job.fold(fold) / "bundle", f"default, fold {fold}", folders, thresholds=THRESHOLDS)
    report = score(job.load("dev"), out_of_fold_results(job))
    figures = (
        f"On SEM-TAB-FACTS dev with guesses, in {FOLDS} folds split by file for the members that train on it "
        "(their features and settings were chosen on the same folds): "
        f"2-way {report.two_way:.3f}, 3-way {report.three_way:.3f}, evidence F1 {report.evidence_f1:.3f}."
    )
    folders = [job.member(name) for name in names]
    write_bundle(out, "default", folders, thresholds=THRESHOLDS, description=f"{DESCRIPTION}\n\n{figures}")
    return figures


def run_step(job: Job, name: str, again: bool = False) -> None:
    folder, done = job.member(name), job.work / "done" / name
    if done.exists() and folder.exists() and not again:
        return
    done.unlink(missing_ok=True)
    if again:
        (job.work / "checkpoints" / f"{name}.pt").unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    module, _, function = STEPS[name].partition(":")
    getattr(import_module(module), function)(job, folder)
    done.parent.mkdir(exist_ok=True)
    done.touch()


def out_of_fold_results(job: Job) -> list[Result]:
    """A result for each statement of dev, from the bundle that never saw its file."""
    dev = job.load("dev")
    results: dict[int, Result] = {}
    folds = datasets.folds(dev, FOLDS)
    for fold in range(FOLDS):
        places = [place for place, own in enumerate(folds) if own == fold]
        verifier = Verifier(job.fold(fold) / "bundle", threads=1, guess=True)
        results |= dict(zip(places, verifier.check_pairs(dev[place].query for place in places), strict=True))
    return [results[place] for place in range(len(dev))]
