"""Heuristic exact match (Eisenschlos et al. 2020): which part of a long table a network gets to see."""

import numpy as np

_NEEDED_COLUMNS = 3  # a statement seldom rests on more: one that names the rows, and two that it compares


def select(
    costs: np.ndarray,
    column_scores: np.ndarray,
    row_scores: np.ndarray,
    budget: int,
    max_shape: tuple[int, int] | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the columns to keep, each in the table's order.

    `costs` holds the tokens of each cell; row 0 is the header, which stays. Columns are added from the most
    relevant down, skipping those that do not fit. That alone would empty a table of many rows, so the
    least relevant rows first give way to the best columns. The choice is over budget only when one cell and
    its header are.
    """
    max_rows, max_cols = max_shape or costs.shape
    ranked = np.argsort(-column_scores, kind="stable")[:max_cols]
    needed = ranked[: np.clip(np.count_nonzero(column_scores), 2, _NEEDED_COLUMNS)]

    rows = np.concatenate([[0], 1 + np.argsort(-row_scores[1:], kind="stable")])[:max_rows]
    spent = costs[:, needed].sum(axis=1)[rows].cumsum()
    rows = rows[: max(2, np.searchsorted(spent, budget, side="right"))]

    columns = []
    for col, cost in zip(ranked, costs[rows].sum(axis=0)[ranked], strict=True):
        if cost <= budget:
            columns.append(col)
            budget -= cost
    return np.sort(rows), np.sort(columns or ranked[:1])
