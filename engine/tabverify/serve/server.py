"""Run the service on uvicorn until a signal stops it."""

import asyncio
import os
import signal
import socket
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

import uvicorn

from tabverify.errors import InputError
from tabverify.serve.app import create_app
from tabverify.serve.metrics import Metrics
from tabverify.serve.pool import Pool
from tabverify.serve.protocol import TimedProtocol
from tabverify.serve.settings import Settings


def run(settings: Settings, options: Mapping[str, Any], on_ready: Callable[[str], None]) -> None:
    """Serve `Verifier(**options)`. `on_ready` gets the address once every worker has loaded."""
    pool = Pool(settings, options, Metrics())
    config = uvicorn.Config(
        create_app(pool),
        http=cast(Any, partial(TimedProtocol, timeout=settings.timeout)),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=75,  # longer than load balancers keep an idle connection
        timeout_graceful_shutdown=3 * settings.timeout,  # only a client that never reads gets there
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has drained, which by default would orphan the workers.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))

    async def serve(listener: socket.socket) -> None:
        async with pool.running():
            host, port = listener.getsockname()[:2]
            on_ready(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
            await server.serve([listener])

    with _listen(settings) as listener, asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(serve(listener))


def _listen(settings: Settings) -> socket.socket:
    if not settings.host:  # an unset shell variable, which a socket would take for every interface
        raise InputError("the host is empty: name 127.0.0.1, or 0.0.0.0 for every interface")
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        address = socket.getaddrinfo(settings.host, settings.port, family, socket.SOCK_STREAM)[0][4]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"cannot listen on {settings.host!r}: no such host") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot listen on {settings.host} port {settings.port}: {cause}") from None
    # asyncio sets this only on sockets that it made, and without it small answers wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
