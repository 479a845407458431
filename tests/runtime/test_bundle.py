import json
import shutil

import pytest

from tabverify import Verifier
from tabverify.errors import BundleError, MissingFileError
from tabverify.runtime import bundle
from tabverify.runtime.bundle import DEFAULT_BUNDLE, MANIFEST, Bundle


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle")


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def test_the_packaged_bundle_is_whole_and_small():
    members = Bundle(DEFAULT_BUNDLE).members
    assert 0 < sum(size for member in members for size, _ in member.files.values()) <= 40e6


@pytest.mark.parametrize(
    "harm", [flip_a_byte, lambda path: path.unlink(), lambda path: path.write_bytes(b"")]
)
def test_a_damaged_file_is_named_at_once(copy, harm):
    path = next(copy.glob("*/*.onnx"))
    harm(path)
    with pytest.raises(BundleError, match="damaged bundle") as caught:
        Verifier(copy)
    assert str(path) in str(caught.value)


def test_a_packaged_file_is_checksummed_before_it_is_used(copy, monkeypatch):
    monkeypatch.setattr(bundle, "DEFAULT_BUNDLE", copy)
    flip_a_byte(copy / "reasoner" / "model.onnx")
    verifier = Verifier()
    with pytest.raises(BundleError, match="checksum"):
        verifier.warm_up()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda m: m.update(format=99), "format is 99"),
        (lambda m: m.pop("members"), "lacks 'members'"),
        (lambda m: m.update(members=3), "cannot use"),
        (lambda m: m.update(members=[]), "no member that gives a verdict"),
        (lambda m: m["members"][0].update(kind="oracle"), "unknown kind"),
        (lambda m: m["members"][0].update(name="../elsewhere"), "not a plain file name"),
    ],
)
def test_a_bad_manifest_gives_one_line(copy, edit, cause):
    manifest = json.loads((copy / MANIFEST).read_text())
    edit(manifest)
    (copy / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(BundleError, match=cause) as caught:
        Verifier(copy)
    assert "\n" not in str(caught.value)


def test_a_folder_that_is_no_bundle(tmp_path):
    with pytest.raises(MissingFileError):
        Verifier(tmp_path / "absent")
    with pytest.raises(BundleError, match="not a bundle"):
        Verifier(tmp_path)
    (tmp_path / MANIFEST).write_text("{")
    with pytest.raises(BundleError, match="damaged"):
        Verifier(tmp_path)
