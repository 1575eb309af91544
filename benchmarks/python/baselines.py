"""What the benchmarks' jobs cost in Python. Prints a line `name value unit` for each named baseline."""

import argparse
import importlib
import os
import sys

from harness import Settings, SkippedError, WrongResultError

SKIPPED_STATUS = 77

# A library's matrix_job function runs any of these.
MATRIX_JOBS = [
    *["sort", "top-k", "cumulative-sum", "select", "distribution", "softmax", "variance", "k-means", "pca", "ridge"],
    *(f"nearest-{kind}-{queries}" for kind in ("f32", "f16") for queries in (1, 100, 1000)),
]

# Catalogue.java asks for these by name, and checks the unit. "jax-mlp-errors" is mlp_errors in with_jax.py, which is
# imported only then, so that one missing library costs no other's baselines.
UNITS = {
    "jax-mlp-errors": "us",
    "jax-population-run": "ms",
    "numpy-matmul-f32": "GFLOP/s",
    "numpy-matmul-f64": "GFLOP/s",
    "numpy-mlp-errors": "ms",
    "numpy-population-run": "ms",
    "rapidfuzz-long": "GCUPS",
    "rapidfuzz-search": "queries/s",
    "rapidfuzz-short": "GCUPS",
    "sklearn-cosine-join": "s",
    "torch-cart-poles": "ms",
    "torch-population-step": "us",
    **{f"{library}-{job}": "ms" for library in ("cupy", "torch") for job in [*MATRIX_JOBS, "als"]},
}


def measure(name: str, settings: Settings) -> float:
    library, job = name.split("-", 1)
    try:
        module = importlib.import_module(f"with_{library}")
    except ModuleNotFoundError as error:
        raise SkippedError(f"{sys.executable} cannot import {error.name}") from error
    print(module.describe(), file=sys.stderr)
    if job in MATRIX_JOBS:
        return float(module.matrix_job(job, settings))
    return float(getattr(module, job.replace("-", "_"))(settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=int, default=0, help="the GPU's ordinal, for CuPy, JAX and PyTorch")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for CPU baselines")
    parser.add_argument("--warmups", type=int, default=3)
    parser.add_argument("--iterations", type=int, default=5)
    parser.add_argument("--iteration-ms", type=int, default=150)
    parser.add_argument("names", nargs="+", choices=UNITS)
    arguments = parser.parse_args()

    settings = Settings(
        arguments.device, arguments.threads, arguments.warmups, arguments.iterations, arguments.iteration_ms / 1000
    )
    for name in arguments.names:
        try:
            print(name, measure(name, settings), UNITS[name])
        except SkippedError as reason:
            print(reason)
            sys.exit(SKIPPED_STATUS)
        except WrongResultError as error:
            sys.exit(f"baselines.py: {name}: {error}")


if __name__ == "__main__":
    main()
