"""Whole datasets: columns, groups, streams and per-row results."""

import datasets
import pytest

import polywer_metric
from polywer_metric import score, score_dataset, tables
from tests.polywer.conftest import EXAMPLES

OFF = {"cosine_threshold": None}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(tables, "BATCH_ROWS", 7)


@pytest.fixture(scope="module")
def dataset():
    return polywer_metric.read_table(EXAMPLES / "arabic_english.csv")


def by_columns(dataset):
    return score(dataset["prediction"], dataset["transcript"], dataset["transliteration"], **OFF)


def test_a_dataset_its_stream_and_its_shards_agree(dataset):
    expected = by_columns(dataset)
    shards = [dataset.shard(3, index) for index in range(3)]
    streams = [score_dataset(shard.to_iterable_dataset(), by="speaker", **OFF) for shard in shards[:2]]
    for report in (
        score_dataset(dataset, by="speaker", num_proc=2, **OFF),
        score_dataset(dataset.to_iterable_dataset(), by="Speaker", **OFF),
        sum(streams) + score_dataset(shards[2], by="speaker", **OFF),
    ):
        assert report.to_dict() == expected.to_dict()
        assert report.interval() == expected.interval()
        assert report.confusions() == expected.confusions()
        assert [row.index for row in report.worst(32)] == [row.index for row in expected.worst(32)]
        speaker = dataset.filter(lambda row: row["speaker"] == "B")
        assert report.groups["speaker"]["B"].to_dict() == by_columns(speaker).to_dict()


def test_a_stream_writes_its_rows_as_they_pass(dataset, tmp_path):
    report = score_dataset(dataset.to_iterable_dataset(), rows_to=tmp_path / "streamed.csv", **OFF)
    with pytest.raises(ValueError, match="rows_to="):
        report.rows  # noqa: B018
    score_dataset(dataset, **OFF).write_rows(tmp_path / "kept.csv")
    assert (tmp_path / "streamed.csv").read_bytes() == (tmp_path / "kept.csv").read_bytes()
    written = polywer_metric.read_table(tmp_path / "kept.csv")
    assert list(map(float, written["errors"])) == [row.errors for row in by_columns(dataset).rows]


def test_splits_are_groups_and_get_their_own_columns(dataset):
    splits = dataset.train_test_split(10, seed=0)
    report = score_dataset(splits, **OFF)
    assert report.groups["split"]["test"].to_dict() == by_columns(splits["test"]).to_dict()
    extended = report.add_columns(splits)
    assert extended["test"]["polywer"][:] == [row.polywer for row in by_columns(splits["test"]).rows]
    with pytest.raises(ValueError, match="prefix="):
        report.add_columns(extended)


def test_a_fault_in_a_late_batch_has_its_own_row_and_id(dataset):
    broken = dataset.map(lambda row: {"transcript": row["transcript"] + "]" * (row["id"] == "ar21")})
    with pytest.raises(ValueError, match=r"row 20 \(id ar21\): the reference closes"):
        score_dataset(broken, **OFF)
    assert [fault.row for fault in polywer_metric.check(broken.remove_columns("prediction"))] == [20]
    with pytest.warns(UserWarning, match="Skipped 1 invalid row"):
        report = score_dataset(broken, on_invalid="skip", **OFF)
    assert [row for row, value in enumerate(report.add_columns(broken)["wer"]) if value is None] == [20]


@pytest.mark.parametrize("stream", [False, True])
def test_audio_is_never_decoded(stream):
    audio = {"bytes": b"not audio", "path": None}
    dataset = datasets.Dataset.from_dict({"audio": [audio], "Sentence": ["a b"], "out": ["a"]})
    dataset = dataset.cast_column("audio", datasets.Audio())
    assert (
        score_dataset(dataset.to_iterable_dataset() if stream else dataset, prediction_column="out").wer
        == 0.5
    )


def test_reports_with_different_settings_do_not_add(dataset):
    with pytest.raises(ValueError, match="scored differently"):
        by_columns(dataset) + score(["a"], ["a"], cer_threshold=0.5, **OFF)
