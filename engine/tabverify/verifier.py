"""The entry point of the Python API."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from tabverify.ensemble import Ensemble
from tabverify.errors import InputError
from tabverify.limits import check_statement
from tabverify.result import Result
from tabverify.runtime.bundle import Bundle
from tabverify.runtime.session import resolve_device
from tabverify.runtime.threads import available_cores
from tabverify.scorers.base import Query
from tabverify.table import Table, as_table

if TYPE_CHECKING:
    from tabverify.guard import Verdict

CHUNK = 64  # queries that go through the members together


class Verifier:
    """Checks statements against tables. It can be shared between threads, forked and pickled.

    bundle: a bundle folder; by default the one in the package.
    device: "cpu", "cuda", or "auto" for CUDA where it loads.
    threads: for one run of a network; by default the cores that this process may use, up to 8.
    confidence: a verdict less probable than this becomes unknown.
    guess: give the ensemble's likeliest label, even with no calculation behind it.
    """

    def __init__(
        self,
        bundle: str | os.PathLike[str] | None = None,
        device: str = "cpu",
        threads: int | None = None,
        confidence: float = 0.0,
        guess: bool = False,
    ) -> None:
        if threads is not None and not (isinstance(threads, int) and 1 <= threads <= 1024):
            raise InputError(f"threads must be a whole number from 1 to 1024, not {threads!r}")
        if not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
            raise InputError(f"confidence must be a number from 0 to 1, not {confidence!r}")
        self.device = resolve_device(device)
        self.threads = threads or min(available_cores(), 8)  # short sequences gain nothing from more
        self.confidence, self.guess = confidence, guess
        self.bundle = Bundle(bundle, self.device, self.threads)
        self.ensemble = Ensemble(self.bundle, guess)
        # Pickled as asked for, not as settled: the other machine has its own package, cores and devices.
        self._request = (None if bundle is None else self.bundle.folder, device, threads)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self._request, self.confidence, self.guess)

    def check(self, table: Table | Any, statement: str) -> Result:
        """The verdict on one statement. `table` is a Table, or the rows or DataFrame to build one from."""
        return self.check_pairs([(table, statement)])[0]

    def check_many(self, table: Table | Any, statements: Iterable[str]) -> list[Result]:
        """One result for each statement, in order, each the same as from `check`."""
        if isinstance(statements, str):
            raise InputError("check_many takes a list of statements; for one, call check")
        table = as_table(table)
        return self.check_pairs((table, statement) for statement in statements)

    def check_pairs(self, pairs: Iterable[tuple[Table | Any, str]]) -> list[Result]:
        """One result for each (table, statement), in order."""
        return list(self.stream(pairs))

    def stream(self, pairs: Iterable[tuple[Table | Any, str]]) -> Iterator[Result]:
        """Like `check_pairs`, but lazily and in constant memory."""
        queries = (Query(as_table(table), check_statement(statement)) for table, statement in pairs)
        while chunk := list(islice(queries, CHUNK)):
            yield from (result.if_confident(self.confidence) for result in self.ensemble.decide(chunk))

    def guard(self, answer: str, tables: Any, question: str | None = None) -> "Verdict":
        """Whether an answer agrees with the tables that it was written from. See docs/guard.md."""
        from tabverify.guard import guard

        return guard(self, answer, tables, question)

    def warm_up(self) -> None:
        """Load every member that it can use now, not at its first query: before a server takes requests, or
        forks.
        """
        query = Query(Table([["City", "Rain"], ["Oslo", "763"], ["Rome", "586"]]), "Oslo has the most rain.")
        for name in self.ensemble.scorers if self.ensemble.guesses else self.ensemble.leads:
            self.ensemble.scorers[name]().score([query])
