"""A worker process: reads lists of tasks from its standard input until that closes."""

import gc
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from tabverify.errors import TabverifyError
from tabverify.serve.messages import LENGTH, Progress, frame


def main() -> None:
    # Ctrl+C and service managers signal every process at once, but what is in flight must still be answered.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(BrokenPipeError), open(0, "rb") as inbox, open(os.dup(1), "wb") as outbox:
        os.dup2(2, 1)  # a library that prints must not garble the replies

        def send(message: Any) -> None:
            outbox.write(frame(message))
            outbox.flush()

        for reply in _replies(_messages(inbox), send):
            send(reply)


def _messages(inbox: BinaryIO) -> Iterator[Any]:
    while header := inbox.read(LENGTH.size):
        yield pickle.loads(inbox.read(*LENGTH.unpack(header)))


def _replies(messages: Iterator[Any], tell: Callable[[Progress], None]) -> Iterator[Any]:
    """The first message holds the Verifier's options. Its reply says what loaded, or why nothing did."""
    from tabverify.serve.answers import Answers
    from tabverify.verifier import Verifier

    try:
        verifier = Verifier(**next(messages, {}))
        verifier.warm_up()
    except TabverifyError as error:
        yield error
        return
    answers = Answers(verifier, tell)
    gc.freeze()  # full collections would otherwise walk the models' word lists
    yield {"bundle": verifier.bundle.name, "device": verifier.device}
    yield from map(answers.to, messages)


if __name__ == "__main__":
    main()
