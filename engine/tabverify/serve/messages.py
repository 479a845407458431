"""What passes between the server and its workers."""

import json
import pickle
import struct
from typing import Any, Literal, NamedTuple

Kind = Literal["check", "guard", "audit", "audit_html", "review"]
LENGTH = struct.Struct("!Q")


class Task(NamedTuple):
    """A request as it arrived. The worker parses it, so that no body can hold up the event loop."""

    kind: Kind
    body: bytes
    # A heavy task runs alone and may take long. One not marked so is handed back if it proves heavy.
    heavy: bool


class Reply(NamedTuple):
    status: int
    body: bytes
    media_type: str = "application/json"
    labels: tuple[str, ...] = ()  # of the verdicts given, for the metrics
    guarded: str = ""  # a guard's status, likewise


class Progress(NamedTuple):
    """Sent ahead of the reply to a long task."""

    done: int
    total: int


def json_reply(content: Any, status: int = 200, labels: tuple[str, ...] = ()) -> Reply:
    return Reply(status, json.dumps(content, separators=(",", ":")).encode(), labels=labels)


def error_reply(status: int, message: str) -> Reply:
    return json_reply({"error": message}, status)


def frame(message: Any) -> bytes:
    """A message behind its length. Only this package's own processes read it, over private pipes."""
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data
