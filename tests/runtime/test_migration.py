"""Bundles other than the packaged one: of an earlier release, or with no reasoner."""

import json
import shutil

import pytest

from tabverify import Verifier
from tabverify.audit import audit_text
from tabverify.runtime.bundle import DEFAULT_BUNDLE, MANIFEST, sha256

ROWS = [["City", "Rain", "Sun"], ["Oslo", "763", "1668"], ["Rome", "586", "2473"], ["Bern", "1059", "1682"]]
STATEMENTS = ["The rain of Oslo is 763.", "The rain of Oslo is 586.", "We thank our staff."]


def write_bundle(folder, reasoner):
    """The packaged guessers under names of the bundle's own, after a reasoner as release 0.1.0 stored it."""
    manifest = json.loads((DEFAULT_BUNDLE / MANIFEST).read_text("utf-8"))
    members = []
    if reasoner:
        (folder / reasoner).mkdir(parents=True)
        files = {}
        for name in ("model.onnx", "ranker.onnx"):
            (path := folder / reasoner / name).write_bytes(b"old")
            files[name] = {"bytes": 3, "sha256": sha256(path)}
        options = {"notes": ["about in caption", "absent"], "outcomes": ["cells", "close call"]}
        members.append(
            {"name": reasoner, "kind": "reasoner", "weights": {"lead": 1}, "options": options, "files": files}
        )
    for entry in manifest["members"]:
        if entry["kind"] != "reasoner":
            shutil.copytree(DEFAULT_BUNDLE / entry["name"], folder / f"own_{entry['name']}")
            members.append(entry | {"name": f"own_{entry['name']}"})
    thresholds = {"unknown": 0.5, "evidence": 0.3, "unread": 0.35, "entailed": 0.6}
    (folder / MANIFEST).write_text(
        json.dumps(manifest | {"format": 1, "members": members, "thresholds": thresholds})
    )
    return [entry["name"] for entry in members]


def contents(folder):
    return {path: (sha256(path), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("guess", [False, True])
@pytest.mark.parametrize("name", ["reasoner", "my_reader"])
def test_an_earlier_bundle_opens_whole_unaltered_and_says_so(tmp_path, name, guess):
    names = write_bundle(tmp_path, name)
    before = contents(tmp_path)
    verifier = Verifier(tmp_path, threads=1, guess=guess)
    verifier.warm_up()
    results = verifier.check_many(ROWS, STATEMENTS)
    assert list(verifier.ensemble.scorers) == names
    assert [result.label for result in results[:2]] == ["entailed", "refuted"]
    assert all("packaged reasoner" in result.to_dict()["migrated"] for result in results)
    assert all(name in result.members for result in results)
    assert contents(tmp_path) == before


def test_its_own_members_still_guess(tmp_path):
    write_bundle(tmp_path, "reasoner")
    results = Verifier(tmp_path, threads=1, guess=True).check_many(ROWS, STATEMENTS)
    assert {"own_gate", "own_match_trees"} <= {name for result in results for name in result.members}


def test_an_audit_and_a_guard_say_so_too(tmp_path):
    write_bundle(tmp_path, "reasoner")
    verifier = Verifier(tmp_path, threads=1)
    for found in (audit_text(verifier, STATEMENTS[0], tables=[ROWS]), verifier.guard(STATEMENTS[0], [ROWS])):
        (claim,) = found.claims
        assert (claim.label, "migrated" in claim.to_dict()) == ("entailed", True)


def test_a_current_bundle_runs_its_own_reasoner(tmp_path):
    copy = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle")
    assert "migrated" not in Verifier(copy, threads=1).check(ROWS, STATEMENTS[0]).to_dict()


def test_a_bundle_with_no_reasoner_decides_by_its_ensemble(tmp_path):
    write_bundle(tmp_path, None)
    verifier = Verifier(tmp_path, threads=1)
    results = verifier.check_many(ROWS, STATEMENTS)
    assert results == Verifier(tmp_path, threads=1, guess=True).check_many(ROWS, STATEMENTS)
    true = results[0]
    assert (true.label, true.program, true.migrated) == ("entailed", None, "")
    assert set(true.members) == {"own_gate", "own_match_trees"}
    assert "763" in [cell.text for cell in true.evidence]
    assert [claim.label for claim in audit_text(verifier, STATEMENTS[0], tables=[ROWS]).claims] == [
        "entailed"
    ]
