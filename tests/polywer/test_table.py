"""Systems by test sets."""

import csv
import io
import json
import random
from pathlib import Path

import datasets
import pytest

from polywer_metric import score, tabulate
from polywer_metric.cli.table import system_names

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ERROR_RATES = {"good": 0.1, "close": 0.11, "bad_&_<b>": 0.4}


@pytest.fixture(scope="module")
def long_rows():
    chance, rows = random.Random(0), []
    for test_set in ("dev", "test"):
        said = [chance.choices(["one", "cat", "sat", "here", "now"], k=8) for _ in range(40)]
        for system, rate in ERROR_RATES.items():
            for number, words in enumerate(said):
                heard = " ".join("x" if chance.random() < rate else word for word in words)
                names = {"system": system, "set": test_set, "id": f"u{number}", "speaker": f"s{number % 8}"}
                rows.append(names | {"reference": " ".join(words), "prediction": heard})
    return rows


def table(rows, **options):
    return tabulate(datasets.Dataset.from_list(rows), **options)


def saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path.name


def test_each_cell_is_that_systems_score(long_rows):
    cells = table(long_rows, figures=["polywer", "cer"], config="robust").cells
    assert len(cells) == 12
    for (system, test_set, figure), cell in cells.items():
        own = [row for row in long_rows if (row["system"], row["set"]) == (system, test_set)]
        report = score(*([row[name] for row in own] for name in ("prediction", "reference")), config="robust")
        assert (cell.value, cell.interval) == (report.to_dict()[figure], report.interval(figure=figure))
    verdicts = [cells[system, "dev", "polywer"] for system in ERROR_RATES]
    assert sorted((cell.verdict, cell.best) for cell in verdicts) == [
        ("", True),
        ("not significant", False),
        ("worse", False),
    ]


def test_a_baseline_and_groups(long_rows):
    cells = table(long_rows, baseline="bad_&_<b>", by="speaker").cells
    assert [cells[system, "dev", "polywer"].verdict for system in ERROR_RATES] == ["better", "better", ""]
    assert cells["good", "dev", "polywer"].p_value == pytest.approx(2 * 2 / 2**8, abs=0.006)
    with pytest.raises(ValueError, match="choose among 'good'"):
        table(long_rows, baseline="best")


def test_every_layout_gives_one_table(long_rows, polywer, tmp_path):
    def printed(*arguments):
        cells = json.loads(polywer("table", *arguments, "--to", "json").stdout)["cells"]
        return {(cell.pop("system"), cell.pop("set")): cell for cell in cells}

    expected = printed(
        saved(tmp_path / "long.csv", long_rows), "--system-column", "system", "--set-column", "set"
    )
    assert expected["good", "dev"]["value"] == table(long_rows).cells["good", "dev", "polywer"].value
    wide = {}
    for row in long_rows:
        key = {name: row[name] for name in ("set", "speaker", "reference")} | {"id": row["set"] + row["id"]}
        wide.setdefault(key["id"], key)[row["system"]] = row["prediction"]
    assert printed(saved(tmp_path / "wide.csv", list(wide.values()))) == expected
    references = [{name: row[name] for name in ("id", "set", "reference")} for row in wide.values()]
    files = [
        saved(tmp_path / f"out_{system}.csv", [{"id": key, "asr": wide[key][system]} for key in sorted(wide)])
        for system in ERROR_RATES
    ]
    assert printed(saved(tmp_path / "ref.csv", references), *files) == expected


def test_splits_are_test_sets_and_a_dict_holds_systems(long_rows):
    def grouped(column, rows):
        names = dict.fromkeys(row[column] for row in rows)
        own = {name: [row for row in rows if row[column] == name] for name in names}
        return {name: datasets.Dataset.from_list(own[name]).remove_columns(column) for name in names}

    expected = table(long_rows).to("json")
    assert tabulate(datasets.DatasetDict(grouped("set", long_rows))).to("json") == expected
    assert tabulate(grouped("system", long_rows)).to("json") == expected


def test_the_references_are_prepared_once(long_rows):
    seen = []
    rows = [row | {"reference": f"marker {row['reference']}"} for row in long_rows]
    table(rows, normalizer=lambda text: seen.append(text) or text)
    assert sum(text.startswith("marker") for text in seen) == 80


def test_rows_that_do_not_pair_are_refused(long_rows):
    with pytest.raises(ValueError, match="good has the id 'u0' twice"):
        table(long_rows, set_column="")
    with pytest.raises(ValueError, match=r"good has no prediction for 1 of 40 rows in dev \('u0'\)"):
        table(long_rows[1:])
    with pytest.raises(ValueError, match="close has another reference than good"):
        table([long_rows[0] | {"reference": "other"}, *long_rows[1:]])
    with pytest.raises(ValueError, match="'system' is empty at row 0"):
        table([long_rows[0] | {"system": None}, *long_rows[1:]])


def test_a_row_that_one_system_lacks_is_left_out_for_all(long_rows):
    without = table([row for row in long_rows if (row["id"], row["set"]) != ("u0", "dev")]).cells
    for result in (
        table(long_rows[1:], on_unmatched="skip"),
        table([long_rows[0] | {"prediction": None}, *long_rows[1:]], on_invalid="skip"),
    ):
        assert [cell.value for cell in result.cells.values()] == [cell.value for cell in without.values()]
        assert any("for all" in note or "for every system" in note for note in result.notes)


def test_a_system_may_lack_a_whole_set(long_rows):
    result = table([row for row in long_rows if (row["system"], row["set"]) != ("good", "test")])
    assert "n/a" in str(result)
    assert "good" in result.to("html")


def test_users_text_stays_text(long_rows):
    result = table([row | {"set": "=1|" + row["set"]} for row in long_rows])
    assert r"bad\_\&\_\textless{}b\textgreater{} &" in result.to("latex")
    assert r"| bad\_\&\_\<b\> |" in result.to("markdown")
    assert r"=1\|dev" in result.to("markdown")
    assert "<b>" not in result.to("html").split("bad_")[1][:20]
    assert {line["set"] for line in csv.DictReader(io.StringIO(result.to("csv")))} == {"'=1|dev", "'=1|test"}
    for format in ("terminal", "markdown", "csv", "json", "html"):
        assert result.signature in result.to(format)
    assert r"config:published\textbar" in result.to("latex").split(r"\caption")[1].splitlines()[0]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["pred_whisper.jsonl", "pred_mms.jsonl"], ["whisper", "mms"]),
        (["system_a.txt", "system_b.txt"], ["system_a", "system_b"]),
        (["exp/base/hyp.txt", "exp/tuned/hyp.txt"], ["base", "tuned"]),
        (["run.srt", "run.vtt"], ["srt", "vtt"]),
        (["only_one.txt"], ["only_one"]),
    ],
)
def test_systems_are_named_after_their_files(paths, names):
    assert system_names(list(map(Path, paths))) == names


def test_five_systems_against_two_transcripts(shared_data, polywer):
    folder = shared_data / "polywer" / "kazakh_russian"
    columns = [
        "--reference-column",
        "transcript_verbatim",
        "--reference-column",
        "transcript_normalized_written",
    ]
    files = folder / "metadata.csv", *sorted(folder.glob("*.jsonl"))
    latex = polywer("table", *files, *columns, "--config", "robust", "--to", "latex").stdout
    assert (latex.count(r"\scriptsize"), latex.count(r"\textbf")) == (5, 1)
    assert r"yandex\_stt &" in latex
