"""100,000 distinct rows with `language` set, of which none or some have a number to be read."""

import random
import time

import jiwer
from unicode_rbnf import RbnfEngine

import polywer_metric
from tests.benchmarks.polywer_rows import COLUMNS, as_columns, distinct_rows
from tests.benchmarks.polywer_speed import ROWS, normalised
from tests.benchmarks.processes import fastest


def with_numbers(predictions, references, share):
    """A number below 10,000 ends each chosen row: in digits, and in Arabic or English in the reference."""
    draw, engines = random.Random(0), [RbnfEngine.for_language(code) for code in ("ar", "en")]
    predictions, references = list(predictions), list(references)
    for row in draw.sample(range(ROWS), round(share * ROWS)):
        number = int(10 ** draw.uniform(0, 4))
        predictions[row] += f" {number}"
        references[row] += f" {draw.choice(engines).format_number(number).text}"
    return predictions, references


def race(columns, label):
    heard, said = normalised(columns, "robust")
    runners = (
        lambda: jiwer.wer(said, heard),
        lambda: polywer_metric.score(*columns, config="robust", language="ar"),
        lambda: polywer_metric.score(*columns, config="robust", language="ar", numerals=False),
    )
    rounds = [[fastest(runner, 1, time.process_time) for runner in runners] for _ in range(2)]
    peer, ours, without = map(min, zip(*rounds, strict=True))
    print(
        f"{label}: {ours:.2f} s of CPU, {peer / ours:.2f}× jiwer's speed; {without:.2f} s with numerals=False"
    )


if __name__ == "__main__":
    plain = as_columns(list(distinct_rows(ROWS)), COLUMNS[:2])
    for share in (0, 0.05, 0.25):
        race(with_numbers(*plain, share), f"a number in {share:.0%} of rows")
