"""The golden file with translations, beside the authors' program, whose folder is given in POLYWER_PEER.

Upstream would take hours, so it is timed on a sample of rows and scaled by the cosines that it computes,
which are counted over the whole file. It is spared its habit of loading the model again for every row.
"""

import os
import random
import sys
import time
from types import SimpleNamespace
from unittest import mock

from transformers import AutoModel, AutoTokenizer

import polywer_metric
from tests.benchmarks.polywer_rows import COLUMNS, MODEL, as_columns, golden

SAMPLE = 25


def timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def load_upstream():
    sys.path.insert(0, os.environ["POLYWER_PEER"])
    import polywer_algorithm as upstream

    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    upstream.AutoTokenizer = SimpleNamespace(from_pretrained=lambda _: tokenizer)
    upstream.AutoModel = SimpleNamespace(from_pretrained=lambda _: model)
    return upstream


def run_upstream(upstream, rows, cosine):
    """Its score, its seconds, and how many cosines it asked for."""
    asked = 0

    def counting(*arguments):
        nonlocal asked
        asked += 1
        return cosine(*arguments)

    references = [[row[name] for name in COLUMNS[1:]] for row in rows]
    predictions = [row["prediction"] for row in rows]
    with mock.patch.object(upstream, "computeCosine", counting):
        return *timed(lambda: upstream.polywer_multi(references, predictions, 0.25, 0.85)), asked


if __name__ == "__main__":
    rows = golden()
    columns = as_columns(rows)
    AutoModel.from_pretrained(MODEL)  # downloading and importing are timed for neither side
    polywer_metric.score(*columns[:3])
    report, cold = timed(lambda: polywer_metric.score(*columns, model=MODEL))
    _, again = timed(lambda: polywer_metric.score(*columns, model=MODEL))
    print(f"{len(rows):,} rows, PolyWER {report.polywer:.6f}: {cold:.2f} s, loading the model included")
    print(f"A second call: {again:.3f} s, {again / cold:.3f} of the first")
    if "POLYWER_PEER" not in os.environ:
        sys.exit(print("Set POLYWER_PEER to compare with upstream."))

    upstream = load_upstream()
    sample = random.Random(0).sample([row for row in rows if "[" in row["transcript"]], SAMPLE)
    score, seconds, sampled = run_upstream(upstream, sample, upstream.computeCosine)
    assert abs(score - polywer_metric.score(*as_columns(sample), model=MODEL).polywer) < 1e-9
    *_, total = run_upstream(upstream, rows, lambda *_: 0.0)
    estimate = seconds * total / sampled
    print(f"Upstream: {seconds:.1f} s for {sampled:,} cosines on {SAMPLE} rows; the file needs {total:,}")
    print(f"That is about {estimate:,.0f} s, {estimate / cold:,.0f} times ours")
