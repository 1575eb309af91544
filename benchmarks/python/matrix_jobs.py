"""The whole jobs on matrices: their sizes, and how any array library's version of one is checked and timed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import Settings, WrongResultError

DRAWS = 10_000_000
TOP = 100
PROBABILITIES = [0.01, 0.05, 0.5, 0.95, 0.99]
BINS = 128
REACH = 4.0

ROWS = 1_000_000
POINT_COLUMNS = 64
CENTRES = 256
ROUNDS = 10
ITEM_COLUMNS = 384
NEIGHBORS = 10
COMPONENTS = 16
PENALTY = 10.0

# NumPy repeats each job on this many rows, to check it.
CHECKED_ROWS = 4_000

Array = Any  # of the library's own type
Job = Callable[..., Array]


class Library(ABC):
    """Each job as the library's users would write it."""

    @abstractmethod
    def normal(self, shape: tuple[int, ...], dtype: str) -> Array: ...

    @abstractmethod
    def from_host(self, array: Array) -> Array: ...

    @abstractmethod
    def to_host(self, array: Array) -> Array: ...

    @abstractmethod
    def job(self, name: str) -> Job: ...


def k_means_on_host(points: Array) -> Array:
    centres = points[:CENTRES].copy()
    for _ in range(ROUNDS):
        nearest = ((centres * centres).sum(1) - 2 * points @ centres.T).argmin(1)
        for centre in np.unique(nearest):
            centres[centre] = points[nearest == centre].mean(0)
    return centres


def pca_on_host(features: Array) -> Array:
    centred = features - features.mean(0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:COMPONENTS].T


def ridge_on_host(features: Array, targets: Array) -> Array:
    return np.linalg.solve(features.T @ features + PENALTY * np.eye(ITEM_COLUMNS), features.T @ targets)


REFERENCES: dict[str, Job] = {
    "sort": np.sort,
    "top-k": lambda x: np.argsort(-x)[:TOP],
    "cumulative-sum": np.cumsum,
    "select": lambda x: x[x > 0],
    "distribution": lambda x: np.append(np.quantile(x, PROBABILITIES), np.histogram(x, BINS, (-REACH, REACH))[0]),
    "softmax": lambda x: np.exp(x) / np.exp(x).sum(1, keepdims=True),
    "variance": lambda x: x.var(1),
    "k-means": k_means_on_host,
    "pca": pca_on_host,
    "ridge": ridge_on_host,
    "nearest": lambda items, queries: np.argsort(-queries @ items.T)[:, :NEIGHBORS],
}


def inputs_of(library: Library, name: str) -> list[Array]:
    if name.startswith("nearest"):
        _, kind, count = name.split("-")
        dtype = {"f32": "float32", "f16": "float16"}[kind]
        return [library.normal((rows, ITEM_COLUMNS), dtype) for rows in (ROWS, int(count))]
    if name in {"pca", "ridge"}:
        spreads = library.from_host(8 / np.arange(8, 8 + ITEM_COLUMNS, dtype=np.float32))
        features = library.normal((ROWS, ITEM_COLUMNS), "float32") * spreads
        return [features] if name == "pca" else [features, library.normal((ROWS,), "float32")]
    shape = (ROWS, POINT_COLUMNS) if name in {"softmax", "variance", "k-means"} else (DRAWS,)
    return [library.normal(shape, "float32")]


def milliseconds(library: Library, name: str, settings: Settings) -> float:
    """Each run computes a new result and reads its last element."""
    kind = "nearest" if name.startswith("nearest") else name
    job = library.job(kind)
    inputs = inputs_of(library, name)

    # Rounding may swap near neighbours, and so move a few centres.
    least_share = {"nearest": 0.7, "k-means": 0.9}.get(kind, 1)
    small = [array[:CHECKED_ROWS] for array in inputs]
    expected = REFERENCES[kind](*(library.to_host(array).astype(np.float64) for array in small))
    actual = library.to_host(job(*small))
    if kind == "pca":  # an axis may point either way
        actual, expected = np.abs(actual), np.abs(expected)
    if actual.shape != expected.shape or np.isclose(actual, expected, atol=1e-3).mean() < least_share:
        raise WrongResultError("it disagrees with NumPy")

    def run() -> object:
        result = job(*inputs)
        return result[(-1,) * result.ndim].item()

    return 1e3 / settings.calls_per_second(run)
