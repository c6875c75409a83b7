"""References in one file and hypotheses in another: a line each, Kaldi text, or sclite trn."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from os import PathLike

from polywer_metric.io.columns import listing
from polywer_metric.io.table import Batch, Table, in_batches
from polywer_metric.io.text import File, local_file, read_lines

FORMATS = ("lines", "kaldi", "trn")
_COLUMNS = ["id", "reference", "prediction"]
_NAME_IT = "Say which with --format lines, --format kaldi or --format trn."
_TRN_ID = re.compile(r"\s*([^()\s]+)(?:\s+-?\d+)?\s*\)")  # Sphinx puts a score after the id
_ID_LIKE = re.compile(r"[\d_]")
_NUMBER = re.compile(r"[\d.,:%]+")

Pair = tuple[int, str, str, str]  # the reference's line, the id, the reference, the prediction


def open_paired(
    ref: str | PathLike[str],
    hyp: str | PathLike[str],
    *,
    format: str | None = None,
    on_unmatched: str = "raise",
) -> Table:
    """A table of id, reference and prediction, in the order of the references.

    A hypothesis with no reference is left out with a note. A reference with no hypothesis is an error unless
    `on_unmatched` is "skip", as leaving out what a system failed on would flatter it.
    """
    if format not in (None, *FORMATS):
        raise ValueError(f"There is no format {format!r}. {_NAME_IT}")
    if on_unmatched not in ("raise", "skip"):
        raise ValueError(f"on_unmatched must be 'raise' or 'skip', not {on_unmatched!r}.")
    references, hypotheses = local_file(ref), local_file(hyp)
    notes: list[str] = []
    format = format or _find_format(references, hypotheses, notes)
    if format == "lines":
        pairs, count = _pair_by_line(references, hypotheses, notes)
    else:
        pairs, count = _pair_by_id(references, hypotheses, format, on_unmatched, notes)
    if not count:
        raise ValueError(
            f"{references.name} and {hypotheses.name} are empty. Give a line for each utterance."
        )

    def read(columns: list[str], size: int) -> Iterator[Batch]:
        rows = ((pair[0], len(pair[2]) + len(pair[3]), pair[1:]) for pair in pairs())
        for cells, lines in in_batches(rows, _COLUMNS, size):
            yield Batch({column: cells[column] for column in columns}, lines)

    return Table(references.name, list(_COLUMNS), read, count, notes)


def parse_kaldi(line: str) -> tuple[str, str]:
    """`id words ...`"""
    key, *text = line.split(maxsplit=1)
    return key, "".join(text)


def parse_trn(line: str) -> tuple[str, str] | None:
    """`words ... (id)`"""
    text, bracket, rest = line.rpartition("(")
    found = _TRN_ID.fullmatch(rest)
    return (found[1], text.rstrip()) if bracket and found else None


def _lines(file: File) -> Iterator[str]:
    return (line.lstrip("\ufeff").strip() for line in read_lines(file))


def _find_format(references: File, hypotheses: File, notes: list[str]) -> str:
    both = f"{references.name} and {hypotheses.name}"
    tops = [
        [line for line in islice(filter(None, _lines(file)), 1_000) if not line.startswith(";;")]
        for file in (references, hypotheses)
    ]
    if references.suffix == hypotheses.suffix == ".trn":
        return "trn"
    guesses = {_guess_format(top) for top in tops if top} or {"lines"}
    if len(guesses) > 1 or None in guesses:
        raise ValueError(f"{both}: it is not clear whether the lines of both carry ids. {_NAME_IT}")
    if guesses == {"lines"}:
        # Ids without a digit look like words, but words would repeat, and would differ between the files.
        ours, theirs = ([parse_kaldi(line)[0] for line in top] for top in tops)
        if len(set(ours)) == len(ours) and len(set(ours) & set(theirs)) > 0.9 * len(ours):
            if len(ours) >= 20 or ours != theirs[: len(ours)]:
                raise ValueError(f"{both}: the first word of each line may be an id. {_NAME_IT}")
            notes.append(f"{both}: paired line by line. If each line starts with an id, add --format kaldi.")
    return str(guesses.pop())


def _guess_format(lines: list[str]) -> str | None:
    """The format that most of the lines are in, or None if that is in doubt."""
    last = [found[0] for found in map(parse_trn, lines) if found]
    first = [parse_kaldi(line)[0].partition("(")[0] for line in lines]
    trn = sum(bool(_ID_LIKE.search(key)) for key in last) / len(lines)
    kaldi = sum(bool(_ID_LIKE.search(key)) and not _NUMBER.fullmatch(key) for key in first) / len(lines)
    numbered = sum(bool(_NUMBER.fullmatch(key)) for key in first) / len(lines)
    if max(trn, kaldi) > 0.7:
        return None if min(trn, kaldi) > 0.7 else "trn" if trn > kaldi else "kaldi"
    return None if max(trn, kaldi) >= 0.5 or max(kaldi + numbered, len(last) / len(lines)) > 0.7 else "lines"


def _pair_by_line(
    references: File, hypotheses: File, notes: list[str]
) -> tuple[Callable[[], Iterator[Pair]], int]:
    def pairs() -> Iterator[Pair]:
        for line, (reference, prediction) in enumerate(
            zip_longest(_lines(references), _lines(hypotheses)), 1
        ):
            if not reference and not prediction:
                continue
            if reference is None or prediction is None:
                ours, theirs = (sum(1 for _ in read_lines(file)) for file in (references, hypotheses))
                raise ValueError(
                    f"{references.name} has {ours:,} lines and {hypotheses.name} has {theirs:,}. Give each "
                    "utterance a line in both, empty if nothing was said, or add ids and use --format kaldi."
                )
            yield line, str(line), reference, prediction

    count = empty = 0
    for line, _, reference, _ in pairs():
        count += 1
        empty = empty or (0 if reference else line)
    if empty:
        notes.append(
            f"{references.name}, line {empty}: an empty reference beside a hypothesis. "
            "Check that the two files are in step."
        )
    return pairs, count


def _entries(file: File, format: str) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(_lines(file), 1):
        if not line or (format == "trn" and line.startswith(";;")):
            continue
        entry = parse_trn(line) if format == "trn" else parse_kaldi(line)
        if entry is None:
            raise ValueError(
                f"{file.name}, line {number}: a trn line must end with its id in round brackets. "
                "Add the id, or choose another --format."
            )
        yield number, *entry


def _repeated(file: File, format: str, line: int, key: str) -> ValueError:
    first = next(number for number, other, _ in _entries(file, format) if other == key)
    return ValueError(
        f"{file.name}, line {line}: the id {listing([key])} is also on line {first}. "
        "Keep one of them; or, if these lines have no ids, use --format lines."
    )


def _pair_by_id(
    references: File, hypotheses: File, format: str, on_unmatched: str, notes: list[str]
) -> tuple[Callable[[], Iterator[Pair]], int]:
    predictions: dict[str, str] = {}
    for line, key, text in _entries(hypotheses, format):
        if key in predictions:
            raise _repeated(hypotheses, format, line, key)
        predictions[key] = text
    lines: dict[str, int] = {}
    marked = 0
    for line, key, text in _entries(references, format):
        if lines.setdefault(key, line) != line:
            raise _repeated(references, format, line, key)
        if format == "trn" and not marked and ("(" in text or ("{" in text and " / " in text)):
            marked = line
    if marked:
        notes.append(
            f"{references.name}, line {marked}: sclite's optional (words) and {{ alternative / words }} are "
            "scored as plain words. Remove them to get sclite's figure."
        )
    missing = [key for key in lines if key not in predictions]
    extra = [key for key in predictions if key not in lines]
    if len(missing) == len(lines):
        raise ValueError(
            f"{references.name} and {hypotheses.name} share no id: one has {listing(missing, 3)}, the other "
            f"{listing(extra, 3)}. Give both the same ids; or, if they have none, use --format lines."
        )
    if missing:
        cause = (
            f"{references.name}, line {lines[missing[0]]}: no hypothesis in {hypotheses.name} "
            f"for {len(missing):,} of {len(lines):,} references ({listing(missing, 3)})."
        )
        if on_unmatched == "raise":
            raise ValueError(
                f"{cause} Add each id with no words to count it as all wrong, "
                "or leave them out with --on-unmatched skip."
            )
        notes.append(f"{cause} They are left out.")
    if extra:
        notes.append(
            f"{hypotheses.name}: no reference for {len(extra):,} of {len(predictions):,} hypotheses "
            f"({listing(extra, 3)}). They are left out."
        )

    def pairs() -> Iterator[Pair]:
        for line, key, text in _entries(references, format):
            if key in predictions:
                yield line, key, text, predictions[key]

    return pairs, len(lines) - len(missing)
