"""Ten systems by 100,000 rows, with intervals and tests, beside ten plain scorings."""

import csv
import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.polywer_rows import COLUMNS, as_columns, distinct_rows
from tests.benchmarks.processes import cost_of

ROWS, SYSTEMS = 100_000, 10


def another_system(predictions, seed):
    chance = random.Random(seed)
    for prediction in predictions:
        words = prediction.split()
        place = chance.randrange(2 * len(words) + 1)
        words[place : place + 1] = [word[::-1] for word in words[place : place + 1]]
        yield " ".join(words)


def save(path, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


if __name__ == "__main__":
    predictions, references = as_columns(list(distinct_rows(ROWS)), COLUMNS[:2])
    ids, command = [f"u{row}" for row in range(ROWS)], (sys.executable, "-m", "polywer_metric")
    with tempfile.TemporaryDirectory() as folder:
        said = save(Path(folder, "references.csv"), id=ids, reference=references)
        systems = [
            save(
                Path(folder, f"system{seed}.csv"), id=ids, prediction=list(another_system(predictions, seed))
            )
            for seed in range(SYSTEMS)
        ]
        for config in ("published", "robust"):
            plain = (*command, "score", "--ref", said, "--hyp", systems[0], "--config", config)
            one = min((cost_of(*plain) for _ in range(2)), key=lambda cost: cost.processor_seconds)
            table = cost_of(*command, "table", said, *systems, "--config", config)
            ratio = table.processor_seconds / one.processor_seconds / SYSTEMS
            print(f"{config}: one scoring {one}; the table {table}, {ratio:.2f}× ten scorings")
