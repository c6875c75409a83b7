import pytest

from polywer_metric.io.columns import Columns, find_column, find_columns


@pytest.mark.parametrize(
    "prediction", ["prediction", "Predictions", "HYPOTHESES", "hyps", " Pred Text ", "pred-text"]
)
@pytest.mark.parametrize(
    "reference", ["reference", "Transcripts", "TRANSCRIPTION", "ref", "text", "Sentence\u200f"]
)
def test_usual_names(prediction, reference):
    assert find_columns(["audio", prediction, reference]) == Columns(prediction, reference)


def test_every_role_and_the_best_id():
    names = ["path", "Translations", "transliteration", "Utt ID", "text", "hyp"]
    assert find_columns(names) == Columns("hyp", "text", "transliteration", "Translations", "Utt ID")


def test_two_candidates_are_listed():
    with pytest.raises(ValueError, match=r"'text', 'Sentence'.*reference_column="):
        find_columns(["text", "Sentence", "hyp"])


def test_a_named_column_leaves_the_other_roles():
    assert find_columns(["text", "sentence"], prediction="TEXT") == Columns("text", "sentence")


def test_a_missing_column_lists_those_there_are():
    with pytest.raises(ValueError, match=r"no prediction column among 'text', 'whisper'.*prediction_column="):
        find_columns(["text", "whisper"])
    with pytest.raises(ValueError, match="no reference column"):
        find_columns(["hyp"], need_prediction=False)


@pytest.mark.parametrize("names", [["text"], ["text", "hyp", "prediction"]])
def test_predictions_may_be_unneeded(names):
    assert find_columns(names, need_prediction=False) == Columns(reference="text")


def test_an_exact_name_beats_a_near_one():
    assert find_column(["Speaker", "speaker"], "speaker") == "speaker"
    assert find_column(["Speaker ID"], "speaker_id") == "Speaker ID"
    with pytest.raises(ValueError, match="could mean any"):
        find_column(["Speaker", "speaker"], "SPEAKER")
    with pytest.raises(ValueError, match=r"no column 'age'.*'Speaker'"):
        find_column(["Speaker"], "age")
