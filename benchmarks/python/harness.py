"""What every baseline shares: its settings, its schedule, and the two ways in which it can give no figure."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


class SkippedError(Exception):
    """The baseline cannot run on this host."""


class WrongResultError(Exception):
    """The baseline computed the wrong thing, so its speed means nothing."""


@dataclass(frozen=True)
class Settings:
    gpu_ordinal: int
    threads: int
    warmups: int
    iterations: int
    iteration_seconds: float

    def calls_per_second(self, call: Callable[[], object]) -> float:
        """The call must not return before the device has finished."""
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


def spread_over(size: int, count: int) -> list[int]:
    """Evenly spaced indices to check, the first and the last among them."""
    return [i * (size - 1) // (count - 1) for i in range(count)]
