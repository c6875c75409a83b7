"""References in one file and hypotheses in another: a line each, Kaldi text, or sclite trn."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, zip_longest
from os import PathLike

from polywer_metric.io.columns import MORE_REFERENCES, listing
from polywer_metric.io.table import Batch, Table, in_batches
from polywer_metric.io.text import File, local_file, read_lines
from polywer_metric.messages import Message

SCLITE_SYNTAX = "sclite-syntax"  # the code of a note that is void once the syntax is read
FORMATS = ("lines", "kaldi", "trn")
_COLUMNS = ["id", "reference", "prediction"]
_NAME_IT = "Say which with --format lines, --format kaldi or --format trn."
_TRN_ID = re.compile(r"\s*([^()\s]+)(?:\s+-?\d+)?\s*\)")  # Sphinx puts a score after the id
_ID_LIKE = re.compile(r"[\d_]")
_NUMBER = re.compile(r"[\d.,:%]+")

Source = str | PathLike[str]
Pair = tuple[int, str, str, str]  # the reference's line, the id, the reference, the prediction


def open_paired(
    ref: Source | Sequence[Source],
    hyp: Source,
    *,
    format: str | None = None,
    on_unmatched: str = "raise",
) -> Table:
    """A table of id, reference and prediction, in the order of the references.

    A hypothesis with no reference is left out with a note. A reference with no hypothesis is an error unless
    `on_unmatched` is "skip", as leaving out what a system failed on would flatter it. Files in `ref` after
    the first give a column of `more_references`.
    """
    if format not in (None, *FORMATS):
        raise ValueError(f"There is no format {format!r}. {_NAME_IT}")
    if on_unmatched not in ("raise", "skip"):
        raise ValueError(f"on_unmatched must be 'raise' or 'skip', not {on_unmatched!r}.")
    references, *others = map(local_file, [ref] if isinstance(ref, str | PathLike) else ref)
    hypotheses = local_file(hyp)
    notes: list[Message] = []
    format = format or _find_format(references, hypotheses, notes)
    if format == "lines":
        pairs, count = _pair_by_line(references, hypotheses, notes)
    else:
        pairs, count = _pair_by_id(references, hypotheses, format, on_unmatched, notes)
    if not count:
        raise ValueError(
            f"{references.name} and {hypotheses.name} are empty. Give a line for each utterance."
        )

    more = [_further(references, other, format, pairs, notes) for other in others]

    def read(columns: list[str], size: int) -> Iterator[Batch]:
        rows = ((pair[0], len(pair[2]) + len(pair[3]), pair[1:]) for pair in pairs())
        for cells, lines in in_batches(rows, _COLUMNS, size):
            cells[MORE_REFERENCES] = [[each.get(_key(id, format), "") for each in more] for id in cells["id"]]
            yield Batch({column: cells[column] for column in columns}, lines)

    columns = [*_COLUMNS, MORE_REFERENCES] if more else list(_COLUMNS)
    return Table(references.name, columns, read, count, notes, alternatives=format == "trn")


def _further(
    first: File, other: File, format: str, pairs: Callable[[], Iterator[Pair]], notes: list[Message]
) -> dict[str, str]:
    """Another file of references, by id. It may lack some, as a second transcriber may do only a part."""
    if format == "lines":
        _pair_by_line(first, other, [])  # refuses one of another length
        return {str(line): text for line, text in enumerate(_lines(other), 1)}
    texts = {key: text for key, (_, _, text) in _by_key(other, format).items()}
    ids = [pair[1] for pair in pairs()]
    missing = [id for id in ids if _key(id, format) not in texts]
    if len(missing) == len(ids):
        raise ValueError(
            f"{first.name} and {other.name} share no id. Give every reference file the same ids."
        )
    if missing:
        template = "{file} lacks {count:,} of {total:,} ids ({ids}). Those rows have one reference fewer."
        found = {"count": len(missing), "total": len(ids), "ids": listing(missing, 3)}
        notes.append(Message("missing-references", template, file=other.name, **found))
    return texts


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


def _find_format(references: File, hypotheses: File, notes: list[Message]) -> str:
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
            template = "{files}: paired line by line. If each line starts with an id, add --format kaldi."
            notes.append(Message("paired-by-line", template, files=both))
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
    references: File, hypotheses: File, notes: list[Message]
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
        template = "{file}, line {line}: an empty reference beside a hypothesis. "
        template += "Check that the two files are in step."
        notes.append(Message("empty-reference-line", template, file=references.name, line=empty))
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


def _key(id: str, format: str) -> str:
    """sclite pays no regard to the case of an id. Kaldi does."""
    return id.casefold() if format == "trn" else id


def _by_key(file: File, format: str, *, keep_text: bool = True) -> dict[str, tuple[int, str, str]]:
    entries: dict[str, tuple[int, str, str]] = {}
    for line, id, text in _entries(file, format):
        first = entries.setdefault(_key(id, format), (line, id, text if keep_text else ""))[0]
        if first != line:
            raise ValueError(
                f"{file.name}, line {line}: the id {listing([id])} is also on line {first}. "
                "Keep one of them; or, if these lines have no ids, use --format lines."
            )
    return entries


def _pair_by_id(
    references: File, hypotheses: File, format: str, on_unmatched: str, notes: list[Message]
) -> tuple[Callable[[], Iterator[Pair]], int]:
    predictions, lines = _by_key(hypotheses, format), _by_key(references, format, keep_text=False)
    entries = _entries(references, format) if format == "trn" else ()
    if marked := next((line for line, _, text in entries if "(" in text or "{" in text), None):
        template = (
            "{file}, line {line}: sclite's optional (words) and {{ alternative / words }} are read by the "
            "robust config. The published one scores them as plain words."
        )
        notes.append(Message(SCLITE_SYNTAX, template, file=references.name, line=marked))
    missing = [id for key, (_, id, _) in lines.items() if key not in predictions]
    extra = [id for key, (_, id, _) in predictions.items() if key not in lines]
    if len(missing) == len(lines):
        raise ValueError(
            f"{references.name} and {hypotheses.name} share no id: one has {listing(missing, 3)}, the other "
            f"{listing(extra, 3)}. Give both the same ids; or, if they have none, use --format lines."
        )
    if missing:
        cause = (
            f"{references.name}, line {lines[_key(missing[0], format)][0]}: no hypothesis in "
            f"{hypotheses.name} for {len(missing):,} of {len(lines):,} references ({listing(missing, 3)})."
        )
        if on_unmatched == "raise":
            raise ValueError(
                f"{cause} Add each id with no words to count it as all wrong, "
                "or leave them out with --on-unmatched skip."
            )
        notes.append(Message("missing-hypotheses", "{cause} They are left out.", cause=cause))
    if extra:
        template = "{file}: no reference for {count:,} of {total:,} hypotheses ({ids}). They are left out."
        found = {"count": len(extra), "total": len(predictions), "ids": listing(extra, 3)}
        notes.append(Message("extra-hypotheses", template, file=hypotheses.name, **found))

    def pairs() -> Iterator[Pair]:
        for line, id, text in _entries(references, format):
            if found := predictions.get(_key(id, format)):
                yield line, id, text, found[2]

    return pairs, len(lines) - len(missing)
