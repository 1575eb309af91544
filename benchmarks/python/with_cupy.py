"""The whole jobs on matrices in CuPy, on a GPU."""

import cupy as cp
import cupyx
import matrix_jobs as jobs
import ratings
from harness import Settings, SkippedError
from matrix_jobs import Array, Job


def describe() -> str:
    return f"CuPy {cp.__version__}"


def greatest(scores: Array, k: int) -> Array:
    """CuPy's argpartition sorts everything, so it would only add to this."""
    return cp.argsort(-scores, axis=-1)[..., :k]


def distribution(x: Array) -> Array:
    counts, _ = cp.histogram(x, jobs.BINS, (-jobs.REACH, jobs.REACH))
    return cp.concatenate([cp.quantile(x, jobs.PROBABILITIES), counts])


def softmax(x: Array) -> Array:
    powers = cp.exp(x - x.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def k_means(points: Array) -> Array:
    centres = points[: jobs.CENTRES].copy()
    for _ in range(jobs.ROUNDS):
        nearest = ((centres * centres).sum(1) - points @ (2 * centres.T)).argmin(1)
        sums = cp.zeros_like(centres)
        cupyx.scatter_add(sums, nearest, points)
        sizes = cp.bincount(nearest, minlength=jobs.CENTRES).astype(points.dtype)[:, None]
        centres = cp.where(sizes > 0, sums / sizes, centres)
    return centres


def pca(features: Array) -> Array:
    centred = features - features.mean(0)
    _, vectors = cp.linalg.eigh(-(centred.T @ centred))
    return centred @ vectors[:, : jobs.COMPONENTS]


def ridge(features: Array, targets: Array) -> Array:
    gram = features.T @ features + jobs.PENALTY * cp.eye(jobs.ITEM_COLUMNS, dtype=features.dtype)
    return cp.linalg.solve(gram, features.T @ targets)


def nearest_items(items: Array, queries: Array) -> Array:
    """A hundred queries at a time, since a sort needs several times the memory of its scores."""
    parts = (queries[first : first + 100] for first in range(0, len(queries), 100))
    return cp.concatenate([greatest(part @ items.T, jobs.NEIGHBORS).copy() for part in parts])


class CuPy(jobs.Library):
    def normal(self, shape: tuple[int, ...], dtype: str) -> Array:
        return cp.random.standard_normal(shape, dtype=cp.float32).astype(dtype, copy=False)

    def from_host(self, array: Array) -> Array:
        return cp.asarray(array)

    def to_host(self, array: Array) -> Array:
        return cp.asnumpy(array)

    def job(self, name: str) -> Job:
        by_name: dict[str, Job] = {
            "sort": cp.sort,
            "top-k": lambda x: greatest(x, jobs.TOP),
            "cumulative-sum": cp.cumsum,
            "select": lambda x: x[x > 0],
            "distribution": distribution,
            "softmax": softmax,
            "variance": lambda x: x.var(1),
            "k-means": k_means,
            "pca": pca,
            "ridge": ridge,
            "nearest": nearest_items,
        }
        return by_name[name]


def use_gpu(settings: Settings) -> None:
    if not cp.is_available() or settings.gpu_ordinal >= cp.cuda.runtime.getDeviceCount():
        raise SkippedError(f"CuPy finds no GPU {settings.gpu_ordinal}")
    cp.cuda.Device(settings.gpu_ordinal).use()
    cp.random.seed(1)


def matrix_job(name: str, settings: Settings) -> float:
    use_gpu(settings)
    return jobs.milliseconds(CuPy(), name, settings)


def fitter(table: Array) -> Job:
    """At this size CuPy is quicker with dense tables than with CSR."""
    stars = cp.asarray(table)
    ones = cp.sign(stars)
    penalty = ratings.PENALTY * cp.eye(ratings.RANK, dtype=cp.float32)

    def fit(others: Array) -> Array:
        squares = (others[:, :, None] * others[:, None, :]).reshape(len(others), -1)
        grams = (ones @ squares).reshape(-1, *penalty.shape) + penalty
        return cp.linalg.solve(grams, (stars @ others)[:, :, None])[:, :, 0]

    return fit


def als(settings: Settings) -> float:
    use_gpu(settings)
    return ratings.milliseconds(CuPy(), fitter, settings)
