"""Things that are worked out on first use, and kept."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_BLOCK = 16


class lazy(Generic[T]):
    """`functools.cached_property` without the lock that, before Python 3.12, all instances share."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        # Threads that race compute equal results, and all get the first.
        return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))


class LazySequence(Sequence[T]):
    """A few given items, then `n_made` more that `make(start, stop)` gives a block at a time."""

    def __init__(self, given: Sequence[T], n_made: int, make: Callable[[int, int], Sequence[T]]) -> None:
        self.given, self._n_made, self._make = given, n_made, make
        self._blocks: dict[int, Sequence[T]] = {}

    def __len__(self) -> int:
        return len(self.given) + self._n_made

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return tuple([self[item] for item in at])
        if at < len(self.given):
            return self.given[at]
        block, at = divmod(at - len(self.given), _BLOCK)
        return self._block(block)[at]

    def __iter__(self) -> Iterator[T]:
        yield from self.given
        for block in range(-(-self._n_made // _BLOCK)):
            yield from self._block(block)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | LazySequence) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def _block(self, block: int) -> Sequence[T]:
        if block not in self._blocks:
            self._blocks[block] = self._make(block * _BLOCK, min((block + 1) * _BLOCK, self._n_made))
        return self._blocks[block]
