"""Gathering systems' rows by test set, so that every system of a set has the same rows in one order."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from polywer_metric.engine import Engine
from polywer_metric.integrations.batches import Source
from polywer_metric.io.columns import find_column, find_columns, fold, listing, role_of
from polywer_metric.io.labels import twins
from polywer_metric.io.table import Table
from polywer_metric.messages import Message, counted, message_of, wrong_value
from polywer_metric.segments import Segments

MAX_SYSTEMS = 100
MAX_SETS = 1_000

_SYSTEM_NAMES = ("system", "model", "system_name", "model_name", "model_id")
_SET_NAMES = ("set", "test_set", "dataset", "dataset_name", "corpus")
_LIKE_A_PREDICTION = re.compile(r"(?<![a-z])(hyp|pred|output)", re.IGNORECASE)
_LIKE_A_REFERENCE = re.compile(
    r"(?<![a-z])(ref(erence)?s?|gold|truth|verbatim|normali[sz]ed|translat\w*|translit\w*)(?![a-z])"
    r"|^(raw|orig(inal)?|clean(ed)?|norm)[\W_]*(text|transcript|sentence)"  # as in FLEURS and VoxPopuli
    r"|^(note|comment|remark|prompt)s?$",
    re.IGNORECASE,
)
_PIECE = re.compile(r"[\u0e00-\u9fff]|[^\W\d_]+")  # a word, or a letter of a script without spaces

_CHOSEN_SYSTEMS = (
    "The columns {chosen} are read as systems, and not {others}. Choose with <prediction_column=>."
)
_NO_SYSTEMS = (
    "{file}: none of the columns {columns} looks like a system's predictions. Name each with "
    "<prediction_column=>, or the column of systems' names with <system_column=>."
)
_REPEATED = (
    "{system} has the id {id!r} twice{where}, the second time at {place}. If the rows are of several systems "
    "or test sets, name that column with <system_column=> or <set_column=>."
)
_UNMATCHED = "{system} has no prediction for {count:,} of {total:,} rows{where} ({ids})."
_UNPAIRED = (
    "{system} has {rows}{where} and {other} has {theirs:,}, with no ids to pair them by: add an id column."
)
_DIFFERENT = (
    "{system} has another {role} than {other} at {place}{where}. Score all systems against the same texts, "
    "in one order or with an id column."
)


@dataclass
class Lineup:
    """By test set, each system's rows. A test set that has no name is the only one."""

    sets: dict[str, dict[str, Segments]] = field(default_factory=dict)
    systems: list[str] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def by_column(
    source: Source, columns: Sequence[str], system_column: str | None
) -> Mapping[str | None, Source]:
    """One table's systems: a source for each column of predictions, or under None the table if it is long."""
    table = next(iter(source.tables.values()))
    if system_column or (len(columns) < 2 and _named_like(table, _SYSTEM_NAMES, system_column)):
        if len(columns) > 1:
            raise ValueError(
                Message("long-and-wide", "With <system_column=>, give one <prediction_column=> at most.")
            )
        return {None: replace(source, named={**source.named, "prediction": columns[0] if columns else None})}
    names = [find_column(table.columns, name) for name in columns] or _prediction_columns(source, table)
    return {name: replace(source, named={**source.named, "prediction": name}) for name in names}


def _named_like(table: Table, usual: Sequence[str], wanted: str | None) -> str | None:
    if wanted is not None:
        return find_column(table.columns, wanted) if wanted else None
    return next((name for each in usual for name in table.columns if fold(name) == fold(each)), None)


def _prediction_columns(source: Source, table: Table) -> list[str]:
    """Those that are named like one, or that often share a word with the references."""
    named = {role: name for role, name in source.named.items() if role != "prediction"}
    more = source.more_references.columns_among(table.columns)
    found = find_columns([name for name in table.columns if name not in more], **named, need_prediction=False)
    taken = {found.reference, found.transliteration, found.translation, found.id, *more}
    free = [name for name in table.columns if name not in taken and role_of(name) != "id"]
    cells = next((batch.cells for batch in table.batches([str(found.reference), *free], 200)), {})

    def pieces(name: Any) -> list[set[str]]:
        return [
            set(_PIECE.findall(cell.casefold() if isinstance(cell, str) else ""))
            for cell in cells.get(name, ())
        ]

    def is_system(name: str) -> bool:
        own = pieces(name)
        shared = sum(bool(said & heard) for said, heard in zip(pieces(found.reference), own, strict=True))
        if _LIKE_A_PREDICTION.search(name) or role_of(name) == "prediction":
            # `pred_lang` and `output_tokens` hold no speech.
            is_silent = not any(cells.get(name, ()))
            return bool(role_of(name) or shared or is_silent or any(len(each) > 1 for each in own))
        return not _LIKE_A_REFERENCE.search(name) and 4 * shared > len(own)

    if not (chosen := list(filter(is_system, free))):
        raise ValueError(Message("no-systems", _NO_SYSTEMS, file=table.name, columns=listing(table.columns)))
    if others := [
        name
        for name in free
        if name not in chosen
        and (_LIKE_A_PREDICTION.search(name) or any(len(each) > 1 for each in pieces(name)))
    ]:
        table.note(Message("chose-systems", _CHOSEN_SYSTEMS, chosen=listing(chosen), others=listing(others)))
    return chosen


def line_up(
    sources: Mapping[str | None, Source],
    engine: Engine,
    *,
    system_column: str | None,
    set_column: str | None,
    on_unmatched: str,
) -> Lineup:
    """The source under None is a long table, whose `system_column` names each row's system."""
    if on_unmatched not in ("raise", "skip"):
        raise wrong_value("on_unmatched", on_unmatched, "choose 'raise' or 'skip'.")
    lineup, texts = Lineup(), dict[str, str]()
    for name, source in sources.items():
        table = next(iter(source.tables.values()))
        systems = None if name is not None else _named_like(table, _SYSTEM_NAMES, system_column)
        sets = _named_like(table, _SET_NAMES, set_column) if None in source.tables else "split"
        source = replace(source, by=[*source.by, *filter(None, (systems, sets))])
        try:
            whole = Segments.joined([batch.sharing(texts) for batch in source.batches("Reading")])
        except ValueError as error:
            raise (error if name is None else in_system(name, error)) from None
        if len(whole):
            _divide(whole, name, systems, sets, lineup)
        lineup.origins += source.origins()
        lineup.notes += source.notes(engine)
    if not lineup.sets:
        raise ValueError("There are no rows to score. Check that this is the right file.")
    for test_set, systems_of_set in lineup.sets.items():
        where = f" in {test_set}" if test_set else ""
        lineup.sets[test_set] = _paired(systems_of_set, where, on_unmatched, lineup.notes)
    return lineup


def in_system(name: str, error: ValueError) -> ValueError:
    return ValueError(Message("in-system", "{system}: {error}", system=name, error=message_of(error)))


def _divide(whole: Segments, name: str | None, systems: str | None, sets: str | None, lineup: Lineup) -> None:
    for named in filter(None, (systems, sets)):
        for slip in twins(named, whole.labels[named], {}):
            raise ValueError(slip)
    labels = (
        whole.labels[column] if column else [alone or ""] * len(whole)
        for column, alone in ((systems, name), (sets, ""))
    )
    rows: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, key in enumerate(zip(*labels, strict=True)):
        rows[key].append(row)
    for (system, test_set), own in rows.items():
        if (systems and not system) or (sets and not test_set):
            column = sets if system else systems
            raise ValueError(
                f"The column {column!r} is empty at {whole.place_of(own[0])}: fill in every row."
            )
        lineup.systems += [system] * (system not in lineup.systems)
        lineup.sets.setdefault(test_set, {})[system] = whole.taking(own)
        if len(lineup.systems) > MAX_SYSTEMS or len(lineup.sets) > MAX_SETS:
            raise ValueError(
                f"A table is limited to {MAX_SYSTEMS} systems and {MAX_SETS:,} test sets. "
                "Check that the right columns name them."
            )


def _paired(
    systems: dict[str, Segments], where: str, on_unmatched: str, notes: list[Message]
) -> dict[str, Segments]:
    (first, ours), *others = systems.items()
    if all(rows.ids is not None and all(map(rows.id_of, range(len(rows)))) for rows in systems.values()):
        systems = _paired_by_id(systems, where, on_unmatched, notes)
    else:
        for name, rows in others:
            if len(rows) != len(ours):
                sizes = {"rows": counted(len(rows), "row"), "theirs": len(ours)}
                raise ValueError(
                    Message("unpaired", _UNPAIRED, system=name, other=first, where=where, **sizes)
                )
    ours = systems[first]
    for name, rows in systems.items():
        if (difference := ours.first_difference(rows)) is not None:
            role, row = difference
            fields = {
                "system": name,
                "other": first,
                "role": role,
                "place": rows.place_of(row),
                "where": where,
            }
            raise ValueError(Message("different-references", _DIFFERENT, **fields))
    return systems


def _paired_by_id(
    systems: dict[str, Segments], where: str, on_unmatched: str, notes: list[Message]
) -> dict[str, Segments]:
    places: dict[str, dict[Any, int]] = {}
    for name, rows in systems.items():
        ids = list(map(str, rows.ids or ()))
        places[name] = dict(zip(ids, range(len(ids)), strict=True))
        if len(places[name]) < len(ids):
            twice = Counter(ids).most_common(1)[0][0]
            place = rows.place_of(ids.index(twice, ids.index(twice) + 1))
            raise ValueError(
                Message("repeated-id", _REPEATED, system=name, id=twice, where=where, place=place)
            )
    every = {key: None for own in places.values() for key in own}
    common = dict(every)
    for name, own in places.items():
        if len(own) < len(every):
            missing = [key for key in every if key not in own]
            fields = {"system": name, "count": len(missing), "total": len(every), "ids": listing(missing, 5)}
            if on_unmatched == "raise":
                remedy = (
                    " Add them, empty if nothing was written, or leave them out with <on_unmatched=skip>."
                )
                raise ValueError(Message("unmatched", _UNMATCHED + remedy, where=where, **fields))
            notes.append(
                Message("unmatched", _UNMATCHED + " They are left out for all.", where=where, **fields)
            )
            common = {key: None for key in common if key in own}
    if not common:
        raise ValueError(f"The systems have no id in common{where}: check that their ids are written alike.")
    return {name: rows.taking(list(map(places[name].__getitem__, common))) for name, rows in systems.items()}
