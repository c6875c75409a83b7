"""Against the C program's output, `lmplz`'s models, and other toolkits' files."""

import gzip
import random
import re
from itertools import chain, product

import numpy as np
import pytest

from fastsubs_module import FastSubs, ModelError
from fastsubs_module.commands.fastsubs_lm.verify import open_kenlm
from fastsubs_module.formats.arpa.reader import read_arpa
from fastsubs_module.ngrams.training import train
from tests.fastsubs.models import brute_force, difference, from_tables
from tests.fastsubs.running import entries, run


@pytest.fixture
def data(shared_data):
    return shared_data / "fastsubs"


@pytest.mark.parametrize(
    ("expected", "flags", "model", "text", "lines"),
    [
        ("n20", "-n 20", "mixat4", "sentences.txt", None),
        ("n20_z", "-n 20 -z", "mixat4", "sentences.txt", None),
        ("first4_p0.3_n300", "-p 0.3 -n 300", "mixat4", "sentences.txt", 4),
        ("positive_backoffs_n20", "-n 20", "mixat4_positive_backoffs", "sentences.txt", None),
        ("targets_n20_t", "-n 20 -t", "mixat4", "targets.tsv", None),
    ],
)
def test_the_command_matches_the_c_program(data, expected, flags, model, text, lines):
    text = b"".join((data / text).read_bytes().splitlines(keepends=True)[:lines])
    ours = run("fastsubs", *flags.split(), data / f"{model}.arpa.gz", text=text).stdout.splitlines()
    theirs = (data / "expected" / f"{expected}.txt").read_text().splitlines()
    targets = "-t" in flags
    for number, (our_line, their_line) in enumerate(zip(ours, theirs, strict=True)):
        if targets and number % 2 == 0:
            assert our_line == their_line
            continue
        assert targets or our_line.split("\t")[0] == their_line.split("\t")[0]
        found, wanted = entries(our_line, not targets), entries(their_line, not targets)
        assert list(found.values()) == pytest.approx(list(wanted.values()), abs=1e-4)
        last = min(wanted.values())  # a word that upstream lacks must tie with its last
        assert found == pytest.approx({word: wanted.get(word, last) for word in found}, abs=1e-4)


@pytest.mark.parametrize(
    ("model", "order", "prune"),
    [("mixat4.arpa.gz", 4, [0, 0, 1, 1]), ("expected/lmplz_order3_unpruned.arpa.gz", 3, [])],
)
def test_training_matches_lmplz(data, model, order, prune):
    with gzip.open(data / "mixat_train.txt.gz", "rt") as text:
        ours = from_tables(train(text, order, prune))
    assert difference(ours, from_tables(read_arpa(data / model))) < 1e-5


@pytest.mark.filterwarnings("ignore:.*is repeated")
def test_all_dialects_give_the_same_substitutes(data):
    outputs = {
        path.name: run("fastsubs", path, text="the cat sat\nzebra dog\n")
        for path in (data / "dialects").iterdir()
    }
    assert len(outputs) == 11
    assert {output.stdout for output in outputs.values()} == {outputs["plain.arpa"].stdout}
    assert entries(outputs["plain.arpa"].stdout.splitlines()[1])["cat"] == pytest.approx(-0.33 - 0.21 - 0.08)


def test_other_toolkits_models_load_and_score_by_the_definition(data):
    paths = list((data / "public").iterdir())
    assert len(paths) == 8
    for path in paths:
        lm, model = FastSubs.from_pretrained(path), from_tables(read_arpa(path))
        words = [word for word in max(model, key=len) if word not in ("<s>", "</s>")] + ["unheard"]
        for index in range(len(words) + 1):
            found = {s.word: s.score for s in lm.substitutes(words, index, n=None, special_tokens=True)}
            assert found == pytest.approx(brute_force(model, words, index), abs=1e-4), path.name


def test_the_real_one_of_two_ends_counts(data):
    with pytest.warns(UserWarning, match="line 10: the unigram `</s>` is repeated; .* copy of `<s>`"):
        lm = FastSubs.from_pretrained(data / "two_ends.arpa")
    assert lm.score("", bos=False) == pytest.approx(-0.8946384)


@pytest.mark.filterwarnings("ignore")
def test_scores_equal_kenlms_on_every_model_that_it_loads(data):
    pytest.importorskip("kenlm")
    found = [*data.glob("**/*.arpa*"), *data.glob("**/*.lm*"), *data.glob("kenlm/*.bin")]
    # kenlm takes the wrong one of two ends, and needs no words.
    paths = [path for path in found if not re.search("broken|two_ends|without_vocabulary", str(path))]
    text, compared = (data / "sentences.txt").read_text().splitlines(), []
    for path in paths:
        try:
            peer = open_kenlm(path, path.name)
        except ModelError:
            continue
        for method in ("index", "scan") if path.suffix == ".bin" else ("auto",):
            lm, rng = FastSubs.from_pretrained(path, method=method), random.Random(0)
            words = [*lm.vocabulary[:12], "<s>", "unheard"]
            lines = text + [" ".join(rng.choices(words, k=rng.randrange(9))) for _ in range(200)]
            # One of the files gives <s> a log probability of -inf, which we read as -99.
            impossible = {line for line in lines if peer.score(line) == -np.inf}
            assert (lm.score_batch(impossible).scores < -99).all()
            lines = [line for line in lines if line not in impossible]
            for bos, eos in product([True, False], repeat=2):
                scores = lm.score_batch(lines, bos=bos, eos=eos)
                theirs = [list(peer.full_scores(line, bos, eos)) for line in lines]
                logp, lengths, unknown = zip(*chain.from_iterable(theirs), strict=True)
                assert scores.word_scores == pytest.approx(logp, abs=1e-4), path
                assert scores.scores == pytest.approx([sum(t[0] for t in row) for row in theirs], abs=1e-4)
                totals = [peer.score(line, bos, eos) for line in lines]
                assert scores.scores == pytest.approx(totals, abs=1e-4, rel=3e-7)  # kenlm sums in float32
                assert scores.unknown.tolist() == list(unknown)
                if "mixat" in path.name or path.suffix == ".bin":  # kenlm also counts n-grams that it adds
                    assert scores.ngram_lengths.tolist() == list(lengths)
            assert lm.perplexity(lines[0]) == pytest.approx(peer.perplexity(lines[0]), rel=1e-4)
        compared.append(path.name)
    assert len(compared) >= 15, compared


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cut_short", "line 19: .*cut short"),
        ("empty", "line 1: the file is empty"),
        ("git_lfs_pointer", "line 1: .*git lfs pull"),
        ("huge_count", "line 3: .*90,000,000,000 2-grams"),
        ("not_a_number", "line 17: `-0,45` is not a number"),
        ("word_without_unigram", "line 21: the word `ran` has no unigram"),
        ("wrong_count", "line 24: the header counts 9 2-grams but 7 are listed"),
    ],
)
def test_broken_models_are_refused_and_leave_nothing(data, cache, name, message):
    with pytest.raises(ModelError, match=f"{name}.arpa, {message}"):
        FastSubs.from_pretrained(data / "broken" / f"{name}.arpa")
    assert not list(cache.rglob("*"))
