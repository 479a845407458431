"""A value that is built once, on first use."""

import os
import threading
from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakSet

T = TypeVar("T")


class Lazy(Generic[T]):
    """Calls `build` once however many threads ask. A failure is raised again on the next call."""

    def __init__(self, build: Callable[[], T]) -> None:
        self._build = build
        self._built: list[T] = []
        self._lock = threading.Lock()
        _alive.add(self)

    def __call__(self) -> T:
        if not self._built:
            with self._lock:
                if not self._built:
                    self._built.append(self._build())
        return self._built[0]


_alive: WeakSet[Lazy] = WeakSet()


def _renew_locks() -> None:
    # A lock held by another thread during a fork would never be released in the child.
    for lazy in _alive:
        lazy._lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)
