"""Member folders, and the bundle with its manifest and model card that is assembled from them."""

import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tabverify.errors import InputError
from tabverify.result import LABELS
from tabverify.runtime.bundle import FORMAT, MANIFEST, Member, sha256

MEMBER = "member.json"
CARD = "README.md"
THRESHOLDS = {"unknown": 0.5, "evidence": 0.5}


class Credit(NamedTuple):
    name: str
    licence: str
    role: str = "training data"


def write_member(
    folder: Path,
    kind: str,
    *,
    options: Mapping[str, Any] | None = None,
    weights: Mapping[str, float],
    description: str = "",
    credits: Iterable[Credit] = (),
    scores: Mapping[str, float] | None = None,
) -> Path:
    """Describe the files in `folder` as a member named after it. Call this last: it marks the work done."""
    entry = {
        "kind": kind,
        "description": description,
        "weights": weights,
        "options": options or {},
        "credits": [credit._asdict() for credit in credits],
        "scores": scores or {},
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MEMBER).write_text(json.dumps(entry, indent=1), "utf-8")
    return folder


def open_member(folder: Path) -> Member:
    """A member folder as the engine will see it, to run it before there is a bundle."""
    return Member(folder, _entry(folder))


def check_target(out: Path) -> None:
    """Refuse a target that holds anything but an earlier bundle, since it will be replaced whole."""
    if not out.exists():
        return
    try:
        members = json.loads((out / MANIFEST).read_bytes())["members"]
        ours = {out / MANIFEST, out / CARD}
        ours |= {out / entry["name"] / name for entry in members for name in entry["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        ours = set()
    if out.is_file() or any(path not in ours for path in out.rglob("*") if not path.is_dir()):
        raise InputError(f"{out} holds files that are not a bundle's: name a new or empty folder")


def write_bundle(
    out: Path,
    name: str,
    members: Sequence[Path],
    *,
    thresholds: Mapping[str, float] | None = None,
    weights: Mapping[str, Mapping[str, float]] | None = None,
    description: str = "",
) -> None:
    """Copy member folders into a bundle. `weights`, by member name, replaces those they were written with."""
    check_target(out)
    entries = [_entry(folder) for folder in members]
    for entry in entries:
        entry["weights"] = (weights or {}).get(entry["name"], entry["weights"])
    manifest = {
        "format": FORMAT,
        "name": name,
        "description": description,
        "labels": LABELS,
        "thresholds": {**THRESHOLDS, **(thresholds or {})},
        "members": entries,
    }
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    # Built beside the target and moved in, so that a failure leaves the earlier bundle whole.
    with TemporaryDirectory(dir=out.parent) as scratch:
        new = Path(scratch) / "new"
        for folder, entry in zip(members, entries, strict=True):
            (new / folder.name).mkdir(parents=True)
            for filename in entry["files"]:
                shutil.copyfile(folder / filename, new / folder.name / filename)
        (new / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")
        (new / CARD).write_text(model_card(manifest), "utf-8")
        if out.exists():
            out.rename(Path(scratch) / "old")
        new.rename(out)


def model_card(manifest: Mapping[str, Any]) -> str:
    lines = [f"# The `{manifest['name']}` bundle", "", manifest["description"], ""]
    lines += ["Thresholds: " + _listed(manifest["thresholds"]) + "."]
    for entry in manifest["members"]:
        size = sum(file["bytes"] for file in entry["files"].values()) / 1e6
        lines += ["", f"## {entry['name']}", "", entry["description"], ""]
        lines += [f"- Size: {size:.1f} MB. Weight in the ensemble: {_listed(entry['weights'])}."]
        lines += [
            f"- {c['role'].capitalize()}: {c['name']}; licence: {c['licence']}." for c in entry["credits"]
        ]
        if entry["scores"]:
            lines += ["", "| Measure | Value |", "|---|---|"]
            lines += [f"| {measure} | {value:.3g} |" for measure, value in entry["scores"].items()]
    return "\n".join(lines) + "\n"


def _listed(numbers: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {number:g}" for name, number in numbers.items())


def _entry(folder: Path) -> dict[str, Any]:
    paths = sorted(path for path in folder.iterdir() if path.is_file() and path.name != MEMBER)
    files = {path.name: {"bytes": path.stat().st_size, "sha256": sha256(path)} for path in paths}
    return {"name": folder.name, **json.loads((folder / MEMBER).read_bytes()), "files": files}
