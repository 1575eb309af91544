"""The TF-IDF join that Python's users write: scikit-learn's vectoriser, and then sparse_dot_topn on all cores."""

import gzip
import os
import random
import re
import time
import unicodedata
from pathlib import Path

import numpy as np
import sklearn
import sparse_dot_topn
from harness import Settings, SkippedError, WrongResultError, spread_over
from sklearn.feature_extraction.text import TfidfVectorizer

THRESHOLD = 0.8
MOST_MATCHES = 100  # for one name
CHECKED_NAMES = 5

# The product takes minutes of CPU time, so it is timed on 1 / SAMPLING of the left names.
SAMPLING = 8


def describe() -> str:
    return f"scikit-learn {sklearn.__version__}, sparse_dot_topn {sparse_dot_topn.__version__}"


def _names() -> list[str]:
    """Shuffled, and normalised much as Belay's words() does it. That is not timed."""
    path = Path(os.environ.get("BELAY_DATA_DIR", ""), "places", "places.txt.gz")
    if not path.is_file():
        raise SkippedError("set BELAY_DATA_DIR to a folder that holds places/places.txt.gz")
    text = unicodedata.normalize("NFKC", gzip.decompress(path.read_bytes()).decode()).casefold()
    separators = "".join(c for c in set(text) - {"\n"} if unicodedata.category(c)[0] not in "LMN")
    names = re.sub(f"[{re.escape(separators)}]+", " ", text).splitlines()
    random.Random(1).shuffle(names)
    return names


def cosine_join(settings: Settings) -> float:
    """One run, in seconds."""
    names = _names()
    half = len(names) // 2

    start = time.perf_counter()
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32).fit_transform(names)
    left, right = vectors[: half // SAMPLING], vectors[half:].T.tocsr()
    vectorised = time.perf_counter()
    matches = sparse_dot_topn.sp_matmul_topn(left, right, MOST_MATCHES, threshold=THRESHOLD, n_threads=settings.threads)
    multiplied = time.perf_counter()

    for row in spread_over(left.shape[0], CHECKED_NAMES):
        if matches[row].nnz != min((left[row] @ right > THRESHOLD).nnz, MOST_MATCHES):
            raise WrongResultError(f"{names[row]} has {matches[row].nnz} matches")
    return vectorised - start + SAMPLING * (multiplied - vectorised)
