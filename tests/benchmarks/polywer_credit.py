"""How much of what annotated transliterations earn on the golden rows `robust` finds with no annotation."""

import polywer_metric
from tests.benchmarks.polywer_rows import COLUMNS, as_columns, golden

if __name__ == "__main__":
    predictions, references, transliterations = as_columns(golden(), COLUMNS[:3])

    def errors(*annotations, sound):
        report = polywer_metric.score(predictions, references, *annotations, config="robust", sound=sound)
        print(f"{'With' if annotations else 'No'} transliterations, sound={sound}: {report.polywer:.3%}")
        return [row.errors for row in report.rows]

    neither, annotated, heard = errors(sound=False), errors(transliterations, sound=False), errors(sound=True)
    credits = [(base - a, base - h) for base, a, h in zip(neither, annotated, heard, strict=True)]
    earned = sum(by_annotation for by_annotation, _ in credits)
    # Row by row, so that a false match in one row cannot make up for a miss in another.
    recovered = sum(map(min, credits))
    beyond = sum(by_sound for _, by_sound in credits) - recovered
    print(f"Annotations earn {earned:,.0f} errors. Sound recovers {recovered / earned:.1%} of that,")
    print(f"and forgives {beyond:,.0f} more.")
