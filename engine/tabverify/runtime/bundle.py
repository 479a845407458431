"""A bundle: a manifest, and one folder of checksummed files for each member."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tabverify.errors import BundleError, MissingFileError
from tabverify.result import LABELS
from tabverify.runtime.session import Device, Session

FORMAT = 1
MANIFEST = "manifest.json"
DEFAULT_BUNDLE = Path(__file__).parent.parent / "bundles" / "default"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Member:
    """One entry of the manifest, as its scorer's constructor receives it."""

    def __init__(
        self, folder: Path, entry: Mapping[str, Any], device: Device = "cpu", threads: int = 1
    ) -> None:
        self.folder, self.device, self.threads = folder, device, threads
        self.name: str = entry["name"]
        self.kind: str = entry["kind"]
        self.options: Mapping[str, Any] = dict(entry.get("options", {}))
        # Its share in each of the ensemble's decisions: "gate", "verdict", "cells".
        self.weights = {role: float(weight) for role, weight in entry.get("weights", {}).items()}
        self.files = {name: (int(file["bytes"]), file["sha256"]) for name, file in entry["files"].items()}
        self._verified: set[str] = set()
        for name in (self.name, *self.files):
            if name in ("", "..") or Path(name).name != name:
                raise ValueError(f"{name!r} is not a plain file name")

    def path(self, filename: str) -> Path:
        """A file of this member, whose checksum is verified on first use."""
        if filename not in self.files:
            raise BundleError(f"damaged bundle: the manifest lists no {self.folder / filename}")
        if filename not in self._verified:
            self.check(filename, checksum=True)
            self._verified.add(filename)
        return self.folder / filename

    def session(self, filename: str, *, small: bool = False) -> Session:
        """A graph on the chosen device: for CUDA, "x.cuda.onnx" stands in for "x.onnx" where there is one.

        A `small` graph runs on the calling thread, since workers or a GPU would only slow it.
        """
        stem = filename.removesuffix("onnx")
        for name in self.files:
            if name.startswith(stem):  # its weights may lie beside it
                self.path(name)
        if small:
            return Session(self.path(filename), small=True)
        if self.device == "cuda" and f"{stem}cuda.onnx" in self.files:
            filename = f"{stem}cuda.onnx"
        return Session(self.path(filename), self.device, self.threads)

    def check(self, filename: str, *, checksum: bool) -> None:
        """Raise BundleError unless the file has the manifest's size and, if asked, its checksum."""
        path, (size, digest) = self.folder / filename, self.files[filename]
        try:
            sound = path.stat().st_size == size and (not checksum or sha256(path) == digest)
        except OSError as error:
            raise BundleError(f"damaged bundle: cannot read {path}: {error.strerror}") from error
        if not sound:
            raise BundleError(f"damaged bundle: {path} does not match its checksum")


class Bundle:
    """The manifest of a bundle folder, checked against its files.

    A folder that the user names is checksummed whole, at once. The packaged bundle has its sizes
    checked at once and each checksum before the file is used, which keeps start-up short.
    """

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, device: Device = "cpu", threads: int = 1
    ) -> None:
        self.folder = DEFAULT_BUNDLE if folder is None else Path(folder).absolute()
        if not self.folder.is_dir():
            raise MissingFileError(f"no such bundle folder: {self.folder}")
        path = self.folder / MANIFEST
        try:
            self.manifest: dict[str, Any] = json.loads(path.read_bytes())
            if self.manifest["format"] != FORMAT:
                raise ValueError(
                    f"its format is {self.manifest['format']!r}, and this version reads {FORMAT}"
                )
            if tuple(self.manifest["labels"]) != LABELS:
                raise ValueError(f"its labels are not {', '.join(LABELS)}")
            self.name: str = self.manifest["name"]
            self.thresholds = {key: float(value) for key, value in self.manifest["thresholds"].items()}
            self.members = [
                Member(self.folder / entry["name"], entry, device, threads)
                for entry in self.manifest["members"]
            ]
        except OSError as error:
            raise BundleError(f"not a bundle: cannot read {path}: {error.strerror}") from error
        except KeyError as error:
            raise BundleError(f"damaged bundle: {path} lacks {error}") from error
        except (AttributeError, TypeError, ValueError) as error:
            raise BundleError(f"damaged bundle: cannot use {path}: {error}") from error
        for member in self.members:
            for filename in member.files:
                if folder is None:
                    member.check(filename, checksum=False)
                else:
                    member.path(filename)
