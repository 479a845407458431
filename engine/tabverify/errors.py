"""Errors that users can act on. Each message is one line and names its cause."""


class TabverifyError(Exception):
    """The base of every error that tabverify raises on purpose."""


class InputError(TabverifyError, ValueError):
    """A table, statement, request or option cannot be used as given."""


class LimitError(InputError):
    """The input is past a stated limit."""


class MissingFileError(TabverifyError, FileNotFoundError):
    """A file or folder that the user named does not exist."""


class BundleError(TabverifyError, ValueError):
    """A bundle is missing, damaged or of an unknown format."""


class DeviceError(TabverifyError, RuntimeError):
    """The device asked for cannot be used."""


class MissingExtraError(TabverifyError, ImportError):
    """A feature needs an extra that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the "{extra}" extra: run pip install ".[{extra}]" in a checkout')
