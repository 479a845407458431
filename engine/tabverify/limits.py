"""Limits on input, set well above real use. Past one, the input is refused before it costs time or memory."""

from tabverify.errors import InputError, LimitError

MAX_BYTES = 256 * 2**20  # a file, or what a compressed one expands to
MAX_CELLS = 5_000_000  # rows times columns, with spans filled and short rows padded
MAX_SPAN = 100_000  # cells under one merged cell
MAX_DEPTH = 200  # nested elements, braces or arrays
MAX_STATEMENT_CHARS = 10_000


def check_bytes(size: int, what: str = "the input") -> None:
    if size > MAX_BYTES:
        raise LimitError(f"{what} is larger than the limit of {MAX_BYTES // 2**20} MiB")


def check_cells(n_rows: int, n_cols: int = 1) -> None:
    # Rows without cells still cost memory.
    if n_rows * max(n_cols, 1) > MAX_CELLS:
        raise LimitError(f"the table has more cells than the limit of {MAX_CELLS:,}")


def check_span(n_rows: int, n_cols: int) -> None:
    if n_rows * n_cols > MAX_SPAN:
        raise LimitError(f"a merged cell spans more cells than the limit of {MAX_SPAN:,}")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise LimitError(f"the input is nested deeper than the limit of {MAX_DEPTH} levels")


def check_nesting(value: object) -> None:
    """Of parsed JSON. The parser's own limit is far higher, and differs between versions of Python."""
    level, depth = [value], 0
    while level := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        check_depth(depth)
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]


def check_statement(statement: object) -> str:
    """Return the statement if it is text that can be checked."""
    if not isinstance(statement, str):
        raise InputError(f"a statement must be text, not {type(statement).__name__}")
    if len(statement) > MAX_STATEMENT_CHARS:
        raise LimitError(f"the statement is longer than the limit of {MAX_STATEMENT_CHARS:,} characters")
    if not statement.strip():
        raise InputError("the statement is empty")
    try:
        statement.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"the statement is not valid Unicode at character {error.start}") from None
    return statement
