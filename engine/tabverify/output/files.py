"""Write an output file without losing one that is already there."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from tabverify.errors import InputError


def write_whole(path: str | Path, data: bytes) -> None:
    """After a failure, such as a full disk, `path` is as it was."""
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
        Path(path).write_bytes(data)
        return
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".tabverify-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def protect(inputs: Iterable[str], output: str, option: str) -> None:
    if os.path.exists(output):
        for given in filter(os.path.exists, inputs):
            if os.path.samefile(output, given):
                raise InputError(f"{option} would overwrite {given}: name another file")
