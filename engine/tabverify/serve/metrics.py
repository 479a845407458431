"""Prometheus metrics. All are kept by the one server process, so a scrape sees every worker's share."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from tabverify.result import LABELS
from tabverify.serve.messages import Reply

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        own = self.registry = CollectorRegistry()
        self._requests = Counter("tabverify_requests", "Requests answered", ["path", "status"], registry=own)
        self._seconds = Histogram(
            "tabverify_request_seconds",
            "Time from headers to answer",
            ["path"],
            buckets=_SECONDS,
            registry=own,
        )
        verdicts = Counter("tabverify_verdicts", "Verdicts given", ["label"], registry=own)
        self._verdicts: dict[str, Counter] = {label: verdicts.labels(label) for label in LABELS}
        self._guards = Counter("tabverify_guards", "Answers guarded", ["status"], registry=own)
        self.waiting = Gauge("tabverify_queue_length", "Requests waiting for a worker", registry=own)
        self.held = Gauge("tabverify_body_bytes", "Bytes of request bodies in memory", registry=own)
        self.workers = Gauge("tabverify_workers", "Worker processes that are ready", registry=own)
        self.restarts = Counter(
            "tabverify_worker_restarts", "Workers that ended and were replaced", registry=own
        )
        self.batch = Histogram(
            "tabverify_batch_size",
            "Requests sent to a worker together",
            buckets=(1, 2, 4, 8, 16),
            registry=own,
        )

    def record(self, path: str, reply: Reply, seconds: float) -> None:
        self._requests.labels(path, reply.status).inc()
        self._seconds.labels(path).observe(seconds)
        if reply.guarded:
            self._guards.labels(reply.guarded).inc()
        for label in set(reply.labels):
            self._verdicts[label].inc(reply.labels.count(label))
