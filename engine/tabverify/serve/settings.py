"""What can be set about a server."""

from dataclasses import dataclass

MIB = 2**20
MAX_STATEMENTS = 10_000  # in one request
TEXT_FORMATS = ("markdown", "text", "html", "latex", "xml")  # of an audit; the first is the default


@dataclass(frozen=True)
class Settings:
    """The defaults here are those of `tabverify serve`."""

    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1  # one more process is kept for light requests
    queue: int = 256  # requests that may wait for a worker
    max_body: int = 32 * MIB
    timeout: int = 120  # seconds for each stage of a request: arriving, waiting, being checked

    @property
    def max_held(self) -> int:
        """The bytes of all bodies that are arriving, waiting or being checked."""
        return 8 * self.max_body
