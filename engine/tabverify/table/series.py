"""One column of a DataFrame, kept in the form of its own library."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from tabverify.table.grid import cell_text
from tabverify.table.records import flat_cell

_UNIX_EPOCH = datetime.date(1970, 1, 1).toordinal()


class Series(ABC):
    native: Any
    kind: str  # "number", "date", "string", or blank for any other type

    @abstractmethod
    def scalars(self, rows: slice | Sequence[int]) -> list[Any]:
        """Python's own scalars, with None, NaN or NA for a gap."""

    @abstractmethod
    def array(self) -> np.ndarray:
        """A column of numbers or dates in numpy, with NaN or NaT for a gap."""

    @abstractmethod
    def factorize(self) -> tuple[np.ndarray, "Series"]:
        """A code for each row, -1 for a gap, and the distinct values. It raises for types with no hash."""

    @abstractmethod
    def contains(self, word: str) -> np.ndarray:
        """Which rows of a column of strings hold a word, in any case."""

    def __len__(self) -> int:
        return len(self.native)

    def texts(self, rows: slice | Sequence[int] = slice(None)) -> list[str]:
        if self.kind == "number" and self.is_narrow():
            return list(map(cell_text, self.array()[rows]))
        return [cell_text(flat_cell(cell)) for cell in self.scalars(rows)]

    def is_narrow(self) -> bool:
        return str(self.native.dtype).lower().startswith(("float32", "float16", "float[", "halffloat"))

    def floats(self) -> np.ndarray:
        """Numbers as float64, or dates as ordinals with the time as a fraction of a day."""
        array = self.array()
        if self.kind == "date":
            return (array - np.datetime64(0, "D")) / np.timedelta64(1, "D") + _UNIX_EPOCH
        if self.is_narrow():  # by its shortest digits, since widening turns 0.1 into 0.10000000149
            distinct, codes = np.unique(array, return_inverse=True)
            array = distinct.astype(str).astype(float)[codes]
        return np.where(np.isinf(array), np.nan, array) if np.isinf(array).any() else array


class PandasSeries(Series):
    def __init__(self, native: Any) -> None:
        self.native = native
        dtype = native.dtype
        is_string = dtype.type is str
        self.kind = "number" if dtype.kind in "iuf" else "date" if dtype.kind == "M" else "string" * is_string

    def scalars(self, rows: slice | Sequence[int]) -> list[Any]:
        return self.native.array[rows].to_numpy(dtype=object).tolist()

    def array(self) -> np.ndarray:
        native = self.native
        if self.kind == "date":  # the clock as it is written, without its zone
            is_zoned = getattr(getattr(native.dtype, "pyarrow_dtype", native.dtype), "tz", None)
            native = native.dt.tz_localize(None) if is_zoned else native
            return native.astype("datetime64[us]").to_numpy()
        return native.to_numpy(dtype="float32" if self.is_narrow() else "float64", na_value=np.nan)

    def factorize(self) -> tuple[np.ndarray, Series]:
        codes, distinct = self.native.factorize()
        return codes, PandasSeries(type(self.native)(distinct))

    def contains(self, word: str) -> np.ndarray:
        return self.native.str.contains(word, case=False, na=False).to_numpy(dtype=bool)


class NarwhalsSeries(Series):
    """A column of polars or Arrow."""

    def __init__(self, native: Any) -> None:
        import narwhals

        self.native = native = narwhals.from_native(native, series_only=True)
        dtype = native.dtype
        if dtype.is_integer() or dtype.is_float():
            self.kind = "number"
        elif dtype in (narwhals.Date, narwhals.Datetime):
            self.kind = "date"
        else:
            self.kind = "string" if dtype == narwhals.String else ""

    def __reduce__(self) -> tuple[Any, ...]:
        return NarwhalsSeries, (self.native.to_native(),)

    def scalars(self, rows: slice | Sequence[int]) -> list[Any]:
        return self.native[rows].to_list()

    def array(self) -> np.ndarray:
        native = self.native
        if self.kind == "date":
            zoned = getattr(native.dtype, "time_zone", None)
            return (native.dt.replace_time_zone(None) if zoned else native).to_numpy()
        return native.to_numpy().astype("float32" if self.is_narrow() else "float64", copy=False)

    def factorize(self) -> tuple[np.ndarray, Series]:
        import narwhals

        native = self.native
        if native.dtype in (narwhals.Categorical, narwhals.Enum):
            native = native.cast(narwhals.String)
        elif not self.kind:
            raise TypeError(f"a column of {native.dtype} is compared by its text")
        elif native.dtype.is_float():
            native = native.fill_nan(None)
        distinct = native.drop_nulls().unique(maintain_order=True)
        if not len(distinct):
            return np.full(len(native), -1), NarwhalsSeries(distinct)
        codes = native.replace_strict(
            distinct.to_list(), list(range(len(distinct))), default=-1, return_dtype=narwhals.Int64
        )
        return codes.to_numpy(), NarwhalsSeries(distinct)

    def contains(self, word: str) -> np.ndarray:
        return self.native.str.contains(f"(?i){word}").fill_null(False).to_numpy()
