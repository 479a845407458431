"""What can go wrong while building a bundle."""

from tabverify.errors import TabverifyError


class ExportError(TabverifyError, RuntimeError):
    """A model cannot be exported, or its export does not give the model's answers."""
