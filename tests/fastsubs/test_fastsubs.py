"""The Python API, as its users meet it."""

import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from fastsubs_module import FastSubs, ModelError
from tests.fastsubs.models import PETS, brute_force, normalised, parse

TEXT = ["a dog sleeps", "", "<s> a zebra </s>"]


def test_the_bundled_model_is_the_default():
    lm = FastSubs.from_pretrained()
    assert lm.substitutes("the cat sat on the mat", 3, n=1)[0].word == "on"
    assert "floor" in [s.word for s in lm.substitutes("the cat sat on the ___", 5)]


def test_special_tokens_are_hidden_but_keep_their_probability(pets):
    assert [s.word for s in pets.substitutes("a cat sleeps", 1, n=2)] == ["cat", "dog"]
    shown, everything = (
        pets.substitutes("a cat", 1, n=99, special_tokens=special) for special in (False, True)
    )
    assert shown == [s for s in everything if s.word not in ("</s>", "<unk>")]
    assert (len(shown), len(everything)) == (5, 7)
    assert pets.substitutes("a cat", 1, n=5) == shown
    assert pets.substitutes("a cat sleeps", 3, n=1, special_tokens=True)[0].word == "</s>"


def test_a_batch_describes_each_word(pets):
    batch = pets.batch(TEXT, n=2)
    assert batch.words.shape == batch.scores.shape == batch.probabilities.shape == (5, 2)
    assert batch.actual_words.tolist() == ["a", "dog", "sleeps", "a", "zebra"]
    assert batch.sentence_indices.tolist() == [0, 0, 0, 2, 2]
    assert batch.word_indices.tolist() == [0, 1, 2, 0, 1]
    assert batch.unknown.tolist() == [False] * 4 + [True]
    assert batch.actual_ranks.tolist() == [1, 2, 2, 1, 0]
    expected = normalised(brute_force(parse(PETS), ["a", "dog", "sleeps"], 1))
    assert batch.actual_probabilities[1] == pytest.approx(expected["dog"], 1e-5)
    assert batch[1] == pets.substitutes(TEXT[0], 1, n=2)
    assert [pets.vocabulary[i] for i in batch.ids[1]] == ["cat", "dog"]
    assert pets.batch(TEXT, special_tokens=True).actual_words.tolist()[3:6] == ["</s>", "</s>", "a"]
    assert pets.batch([], n=3).words.shape == pets.batch([""], n=3).probabilities.shape == (0, 3)
    assert len(pets.batch([], p=0.5)) == 0


@pytest.mark.parametrize(
    "convert",
    [tuple, iter, np.array, pd.Series, pa.array, lambda rows: datasets.Dataset.from_dict({"t": rows})["t"]],
)
def test_sentences_come_in_any_container(pets, convert):
    assert list(pets.batch(convert(TEXT))) == list(pets.batch([line.split() for line in TEXT]))


def test_only_ascii_white_space_splits_a_sentence(pets):
    with pytest.warns(UserWarning, match="no-break"):
        assert pets.batch([" a\tcat\u00a0nap \r\n a"]).actual_words.tolist() == ["a", "cat\u00a0nap", "a"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda lm: lm.substitutes("a cat", 2), "outside a sentence of 2 words"),
        (lambda lm: lm.iter_substitutes("a cat", -1), "index must be"),
        (lambda lm: lm.substitutes("a cat", 1.0), "index must be"),
        (lambda lm: lm.substitutes("a cat", 1, n=0), "n must be"),
        (lambda lm: lm.substitutes("a cat", 1, p=float("nan")), "p must be"),
        (lambda lm: lm.sample("a cat", 1, k=0), "k must be"),
        (lambda lm: lm.sample("a cat", 1, k=10**12), "past the limit"),
        (lambda lm: lm.batch(["a"], threads=0), "threads must be"),
        (lambda lm: lm.batch("a cat"), "put a single one in a list"),
        (lambda lm: lm.batch(["a", None]), "row 1: a sentence is a string"),
        (lambda lm: lm.batch(["a", float("nan")]), "row 1"),
        (lambda lm: lm.batch(pd.DataFrame({"a": ["a"]})), "one column"),
        (lambda lm: lm.batch(datasets.Dataset.from_dict({"a": ["a"]})), "one column"),
    ],
)
def test_bad_arguments_are_named(pets, call, message):
    with pytest.raises(ValueError, match=message):
        call(pets)


@pytest.mark.parametrize(
    ("change", "text", "cause"),
    [
        (str.upper, "a cat sleeps", "upper case"),
        (str, "A CAT", "lower case"),
        (str, "le chat", "its language"),
    ],
)
def test_mostly_unknown_text_is_explained(tmp_path, change, text, cause):
    (tmp_path / "lm.arpa").write_text(change(PETS).replace("S>", "s>"))
    with pytest.warns(UserWarning, match=cause):
        FastSubs.from_pretrained(tmp_path).batch([text])


@pytest.mark.parametrize(("form", "listed", "typed"), [("NFC", "ö", "o\u0308"), ("NFD", "o\u0308", "ö")])
def test_a_word_in_another_unicode_form_is_explained(tmp_path, form, listed, typed):
    (tmp_path / "lm.arpa").write_text(PETS.replace("dog", f"d{listed}g"), "utf-8")
    with pytest.warns(UserWarning, match=f"normalize.'{form}'"):
        FastSubs.from_pretrained(tmp_path).batch([f"a d{typed}g barks"])


def test_local_folders_and_missing_paths(tmp_path, pets_file):
    (tmp_path / "language_model").mkdir()
    (tmp_path / "language_model" / "cows.arpa").write_text(PETS.replace("cat", "cow"))
    assert "cow" in FastSubs.from_pretrained(tmp_path).vocabulary
    assert "cat" in FastSubs.from_pretrained(str(tmp_path), "pets.arpa").vocabulary
    for name in (tmp_path / "none", "none.arpa", "models/none.arpa.gz", "./a/b"):
        with pytest.raises(ModelError, match="no such file or folder"):
            FastSubs.from_pretrained(name)
    with pytest.raises(ModelError, match="past the limit of 10"):
        FastSubs.from_pretrained(pets_file, max_bytes=10)


def test_a_pickle_is_a_reference_that_outlives_the_model_or_the_cache(cache, pets_file):
    lm = FastSubs.from_pretrained(pets_file)
    before, expected = pickle.dumps(lm), list(lm.batch(TEXT))
    assert pickle.dumps(lm) == before  # `Dataset.map` fingerprints it
    assert len(before) < 1000
    shutil.rmtree(cache)
    assert list(pickle.loads(before).batch(TEXT)) == expected
    pets_file.unlink()
    assert list(pickle.loads(before).batch(TEXT)) == expected


def scores_of(lm):
    return lm.batch(TEXT * 400, n=3, threads=2).scores


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_in_threads_and_forked_workers_after_the_parent_has(pets):
    expected = scores_of(pets)
    with ThreadPoolExecutor(8) as threads:
        assert all((scores == expected).all() for scores in threads.map(scores_of, [pets] * 16))
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert all((scores == expected).all() for scores in workers.map_async(scores_of, [pets] * 2).get(60))
    table = datasets.Dataset.from_dict({"text": ["a dog sleeps", "a cat barks"]})
    mapped = table.map(lambda row: {"best": pets.substitutes(row["text"], 1, n=1)[0].word}, num_proc=2)
    assert mapped["best"][:] == ["cat", "dog"]


def test_importing_and_opening_load_nothing_heavy(pets, pets_file):
    script = f"""
import sys, fastsubs_module, fastsubs_module.commands.fastsubs.app, fastsubs_module.commands.fastsubs_lm.app
fastsubs_module.FastSubs.from_pretrained({str(pets_file)!r})
print(sorted(sys.modules.keys() & {{"evaluate", "datasets", "torch", "numba", "pyarrow"}}))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
