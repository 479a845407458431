"""How many cores this process may really use."""

import os
from collections.abc import Iterator
from pathlib import Path


def available_cores() -> int:
    """The CPU affinity, capped by the container's quota. ONNX Runtime's own default looks at neither."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Rounded down: a thread too many is throttled for the rest of the period.
    return max(1, int(min([cores, *cpu_quotas()])))


def cpu_quotas(root: Path = Path("/sys/fs/cgroup"), own: Path = Path("/proc/self/cgroup")) -> Iterator[float]:
    """The quota, in cores, of every control group above this process (cgroup v1 and v2)."""
    for line in _read(own).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        mount = root / "cpu" if controllers else root
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        path = Path(group.lstrip("/"))
        for folder in (path, *path.parents):
            fields = " ".join(_read(mount / folder / name) for name in names).split()
            if len(fields) == 2 and fields[0].isdigit():  # no quota is written "max" or -1
                yield int(fields[0]) / int(fields[1])


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
