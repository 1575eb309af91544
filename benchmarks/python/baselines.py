"""What the benchmarks' jobs cost in Python on the CPU. Prints a line `name value unit` for each named baseline."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

MATMUL_SIZE = 2048


@dataclass(frozen=True)
class Timing:
    warmups: int
    iterations: int
    iteration_seconds: float

    def calls_per_second(self, call: Callable[[], object]) -> float:
        rates = [self._iteration_rate(call) for _ in range(self.warmups + self.iterations)]
        return statistics.median(rates[self.warmups :])

    def _iteration_rate(self, call: Callable[[], object]) -> float:
        start = time.perf_counter()
        calls = 0
        while True:
            call()
            calls += 1
            elapsed = time.perf_counter() - start
            if elapsed >= self.iteration_seconds:
                return calls / elapsed


def matmul_gigaflops(element_type: str, timing: Timing) -> float:
    random = np.random.default_rng(1)
    left, right = random.uniform(-1, 1, (2, MATMUL_SIZE, MATMUL_SIZE)).astype(element_type)
    product = np.zeros_like(left)
    rate = timing.calls_per_second(lambda: np.matmul(left, right, out=product))

    # Freivalds' check, with the tolerance that Belay's side gets.
    probe = random.uniform(-1, 1, MATMUL_SIZE)
    error = np.abs(product @ probe - left @ (right @ probe)).max()
    if not error <= 4 * np.finfo(element_type).eps * MATMUL_SIZE**1.5:
        sys.exit(f"baselines.py: the product is wrong by {error}")
    return rate * 2 * MATMUL_SIZE**3 / 1e9


# Catalogue.java asks for these by name, and checks the unit.
BASELINES: dict[str, tuple[str, Callable[[Timing], float]]] = {
    "matmul-f32": ("GFLOP/s", partial(matmul_gigaflops, "float32")),
    "matmul-f64": ("GFLOP/s", partial(matmul_gigaflops, "float64")),
}


def describe_blas() -> str:
    """A baseline on an old BLAS, or on the wrong kernel, would flatter Belay."""
    try:
        from threadpoolctl import threadpool_info
    except ImportError:
        return "an unknown BLAS (threadpoolctl would tell)"
    return ", ".join(
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')}, {pool['num_threads']} threads)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warmups", type=int, default=3)
    parser.add_argument("--iterations", type=int, default=5)
    parser.add_argument("--iteration-ms", type=int, default=150)
    parser.add_argument("names", nargs="+", choices=BASELINES)
    arguments = parser.parse_args()

    print(f"NumPy {np.__version__} on {describe_blas()}", file=sys.stderr)
    timing = Timing(arguments.warmups, arguments.iterations, arguments.iteration_ms / 1000)
    for name in arguments.names:
        unit, measure = BASELINES[name]
        print(name, measure(timing), unit)


if __name__ == "__main__":
    main()
