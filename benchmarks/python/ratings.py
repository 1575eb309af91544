"""Alternating least squares on MovieLens: its data, and how any array library's version of it is checked and timed."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import Settings, SkippedError, WrongResultError, spread_over
from matrix_jobs import Array, Library

RANK = 16
ROUNDS = 10
PENALTY = 10.0
CHECKED_ROWS = 100

# Given a dense table with 0 for no rating, this makes the library's own matrices, which is not timed. It returns the
# function that fits the factors of the table's rows to those of its columns.
Fitter = Callable[[Array], Callable[[Array], Array]]


def read_table() -> Array:
    path = Path(os.environ.get("BELAY_DATA_DIR", ""), "movielens", "ratings.csv")
    if not path.is_file():
        raise SkippedError("set BELAY_DATA_DIR to a folder that holds movielens/ratings.csv")
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    users, items = (np.unique(rows[:, column], return_inverse=True)[1] for column in (0, 1))
    table = np.zeros((users.max() + 1, items.max() + 1), np.float32)
    table[users, items] = rows[:, 2]
    return table


def verify(table: Array, others: Array, fitted: Array) -> None:
    for row in spread_over(len(table), CHECKED_ROWS):
        is_rated = table[row] > 0
        rated = others[is_rated].astype(np.float64)
        expected = np.linalg.solve(rated.T @ rated + PENALTY * np.eye(RANK), rated.T @ table[row, is_rated])
        if not np.allclose(fitted[row], expected, atol=1e-3):
            raise WrongResultError("it disagrees with NumPy")


def milliseconds(library: Library, fitter: Fitter, settings: Settings) -> float:
    table = read_table()
    fit_users, fit_items = fitter(table), fitter(table.T)
    first_items = library.normal((table.shape[1], RANK), "float32")

    def factorise() -> Array:
        items = first_items
        for _ in range(ROUNDS):
            items = fit_items(fit_users(items))
        return items

    items = factorise()
    users = fit_users(items)
    verify(table, library.to_host(items), library.to_host(users))
    verify(table.T, library.to_host(users), library.to_host(fit_items(users)))

    def run() -> object:
        return factorise()[-1, -1].item()

    return 1e3 / settings.calls_per_second(run)
