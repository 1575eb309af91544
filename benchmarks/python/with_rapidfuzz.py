"""Baselines in RapidFuzz, on all the cores that Belay has."""

import multiprocessing
import os
import random
import string
from itertools import accumulate, pairwise

import numpy as np
from harness import Settings, WrongResultError, spread_over

# Otherwise a build that does not fit this Python would silently fall back on pure Python, and favour Belay.
os.environ["RAPIDFUZZ_IMPLEMENTATION"] = "cpp"

import rapidfuzz
from rapidfuzz.distance import Levenshtein

CHECKED_PAIRS = 100

SEARCHED_NAMES = 2_000_000
BEST = 5
MISSPELLINGS = 2

# The workers of a search inherit it when they are forked.
_names: list[str] = []


def describe() -> str:
    return f"RapidFuzz {rapidfuzz.__version__}"


def _strings(seed: int, count: int, shortest: int, longest: int) -> list[str]:
    generator = np.random.default_rng(seed)
    ends = list(accumulate(generator.integers(shortest, longest + 1, count).tolist(), initial=0))
    letters = generator.integers(ord("a"), ord("z") + 1, ends[-1], dtype=np.uint8).tobytes().decode()
    return [letters[start:end] for start, end in pairwise(ends)]


def _plain_distance(left: str, right: str) -> int:
    row = list(range(len(right) + 1))
    for i, symbol in enumerate(left, 1):
        above, row = row, [i]
        for j, other in enumerate(right):
            row.append(min(above[j] + (symbol != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def _plain_similarity(left: str, right: str) -> float:
    return 1 - _plain_distance(left, right) / max(len(left), len(right))


def short(settings: Settings) -> float:
    return _matrix_gcups(settings, 5000, 8, 32)


def long(settings: Settings) -> float:
    return _matrix_gcups(settings, 2000, 100, 100)


def _matrix_gcups(settings: Settings, count: int, shortest: int, longest: int) -> float:
    left, right = (_strings(seed, count, shortest, longest) for seed in (1, 2))

    def compare() -> np.ndarray:
        distances: np.ndarray = rapidfuzz.process.cdist(
            left, right, scorer=Levenshtein.distance, dtype=np.uint8, workers=settings.threads
        )
        return distances

    distances = compare()
    for i in spread_over(count, CHECKED_PAIRS):
        if distances[i, -1 - i] != _plain_distance(left[i], right[-1 - i]):
            raise WrongResultError(f"{left[i]} to {right[-1 - i]} is not {distances[i, -1 - i]} edits")
    return settings.calls_per_second(compare) * sum(map(len, left)) * sum(map(len, right)) / 1e9


def _misspelt(generator: random.Random, name: str) -> str:
    for _ in range(MISSPELLINGS):
        place = generator.randrange(len(name))
        letter = generator.choice(string.ascii_lowercase)
        name = name[:place] + generator.choice((letter + name[place], "", letter)) + name[place + 1 :]
    return name


def _best_names(query: str) -> list[tuple[str, float]]:
    hits = rapidfuzz.process.extract(query, _names, scorer=Levenshtein.normalized_similarity, limit=BEST)
    return [(name, score) for name, score, _ in hits]


def search(settings: Settings) -> float:
    """A process for each core, since extract holds the interpreter's lock."""
    _names[:] = _strings(1, SEARCHED_NAMES, 8, 32)
    generator = random.Random(1)
    sources = generator.sample(_names, settings.threads)
    queries = [_misspelt(generator, source) for source in sources]

    with multiprocessing.get_context("fork").Pool(settings.threads) as pool:
        for source, query, hits in zip(sources, queries, pool.map(_best_names, queries, 1), strict=True):
            scored_rightly = all(abs(score - _plain_similarity(query, name)) <= 1e-6 for name, score in hits)
            if len(hits) != BEST or not scored_rightly or hits[0][1] < _plain_similarity(query, source) - 1e-6:
                raise WrongResultError(f"the search for {query}, a misspelling of {source}, gave {hits}")
        return settings.calls_per_second(lambda: pool.map(_best_names, queries, 1)) * len(queries)
