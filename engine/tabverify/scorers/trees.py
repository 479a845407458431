"""Boosted trees, as an ONNX graph from rows of named features to one probability each."""

from collections.abc import Mapping, Sequence

import numpy as np

from tabverify.errors import BundleError
from tabverify.runtime.bundle import Member

Row = Mapping[str, float]


def as_matrix(rows: Sequence[Row]) -> np.ndarray:
    return np.array([list(row.values()) for row in rows], np.float32)


class Trees:
    def __init__(self, member: Member) -> None:
        self.name = member.name
        self.features = list(member.options["features"])
        self.session = member.session("trees.onnx", small=True)

    def predict(self, rows: Sequence[Row]) -> list[float]:
        if not rows:
            return []
        if list(rows[0]) != self.features:
            raise BundleError(f"the member {self.name} was trained on other features: build the bundle again")
        return self.session.run({"features": as_matrix(rows)})[0].ravel().tolist()
