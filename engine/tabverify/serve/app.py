"""The routes."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from importlib.resources import files
from string import Template
from time import perf_counter

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from tabverify import __version__
from tabverify.serve.messages import Kind, Progress, Reply, Task, error_reply, json_reply
from tabverify.serve.openapi import schema
from tabverify.serve.pool import BUSY, Pool
from tabverify.serve.settings import MIB

LIGHT_BYTES = 32 * 1024  # a larger body is heavy without a look inside
_PROGRESS_SECONDS = 0.25

_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
# Pages may run their own inline code and call this server, and load nothing.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; connect-src 'self'"
)


def create_app(pool: Pool) -> Starlette:
    service = Service(pool)
    routes = [
        Route("/v1/check", service.check, methods=["POST"]),
        Route("/v1/audit", service.audit, methods=["POST"]),
        Route("/v1/guard", service.guard, methods=["POST"]),
        Route("/review", service.review, methods=["POST"]),
        Route("/health", service.health),
        Route("/metrics", service.metrics),
        Route("/openapi.json", service.openapi),
        Route("/", service.page),
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: _no_route})


class Service:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.settings = pool, pool.settings
        self._page = _page(self.settings.max_body)
        self._held = 0  # bytes of the bodies in memory
        pool.metrics.held.set_function(lambda: self._held)

    async def check(self, request: Request) -> Response:
        return await self._verify(request, "/v1/check", "check")

    async def audit(self, request: Request) -> Response:
        as_page = request.headers.get("accept", "").startswith("text/html")
        return await self._verify(request, "/v1/audit", "audit_html" if as_page else "audit")

    async def guard(self, request: Request) -> Response:
        return await self._verify(request, "/v1/guard", "guard")

    async def review(self, request: Request) -> Response:
        """The page's own route: lines of progress, then the reply. A client that leaves stops the work."""
        started, body = perf_counter(), bytearray()
        progress = [Progress(0, 0)]
        if refusal := await self._read(request, body):
            self._held -= len(body)
            return _response(refusal)

        async def run() -> Reply:
            reply = await self.pool.submit(
                Task("review", bytes(body), heavy=True), partial(progress.__setitem__, 0)
            )
            self.pool.metrics.record("/review", reply, perf_counter() - started)
            return reply

        def release(_: object) -> None:
            self._held -= len(body)

        async def lines() -> AsyncIterator[bytes]:
            try:
                while not (await asyncio.wait([work], timeout=_PROGRESS_SECONDS))[0]:
                    yield json_reply(progress[0]._asdict()).body + b"\n"
                yield work.result().body + b"\n"
            finally:
                work.cancel()

        work = asyncio.create_task(run())
        work.add_done_callback(release)
        # The last header keeps a reverse proxy from holding the lines back.
        return StreamingResponse(lines(), 200, _HEADERS | {"X-Accel-Buffering": "no"}, "application/x-ndjson")

    async def health(self, request: Request) -> Response:
        workers = len(self.pool.alive)
        state = {"status": "ok" if workers else "down", "version": __version__, **self.pool.loaded}
        return _response(json_reply({**state, "workers": workers}, 200 if workers else 503))

    async def metrics(self, request: Request) -> Response:
        return _response(Reply(200, generate_latest(self.pool.metrics.registry), CONTENT_TYPE_LATEST))

    async def openapi(self, request: Request) -> Response:
        return _response(json_reply(schema()))

    async def page(self, request: Request) -> Response:
        return _response(Reply(200, self._page, "text/html"))

    async def _verify(self, request: Request, path: str, kind: Kind) -> Response:
        started = perf_counter()
        body = bytearray()
        try:
            reply = await self._read(request, body) or await self.pool.submit(
                Task(kind, bytes(body), heavy=kind not in ("check", "guard") or len(body) > LIGHT_BYTES)
            )
        finally:
            self._held -= len(body)
        self.pool.metrics.record(path, reply, perf_counter() - started)
        return _response(reply)

    async def _read(self, request: Request, body: bytearray) -> Reply | None:
        """Fill `body`, or refuse the request as early as the refusal is certain."""
        declared = int(request.headers.get("content-length", 0))
        if refusal := self._refusal(declared, coming=declared):
            return refusal
        if not self.pool.has_room(heavy=declared > LIGHT_BYTES):
            return BUSY
        try:
            async with asyncio.timeout(self.settings.timeout):
                async for chunk in request.stream():
                    if refusal := self._refusal(len(body) + len(chunk), coming=len(chunk)):
                        return refusal
                    body += chunk
                    self._held += len(chunk)
        except (TimeoutError, ClientDisconnect):
            return error_reply(408, f"the body did not arrive within {self.settings.timeout} seconds")
        return None

    def _refusal(self, size: int, coming: int) -> Reply | None:
        if size > self.settings.max_body:
            return error_reply(
                413, f"the body is larger than the limit of {self.settings.max_body / MIB:g} MiB"
            )
        if size > LIGHT_BYTES and self._held + coming > self.settings.max_held:
            return BUSY
        return None


def _page(max_body: int) -> bytes:
    """page.html with its style and script written in, so that it loads nothing."""
    page, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    return Template(page).substitute(style=style, script=script, max_body=max_body).encode()


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = _response(error_reply(error.status_code, f"{error.detail.lower()}: see /openapi.json"))
    response.headers.update(error.headers or {})
    return response


def _response(reply: Reply) -> Response:
    response = Response(reply.body, reply.status, _HEADERS, reply.media_type)
    if reply.status == 503:
        response.headers["Retry-After"] = "1"
    if reply.media_type == "text/html":
        response.headers["Content-Security-Policy"] = _POLICY
    return response
