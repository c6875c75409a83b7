"""Binaries through `FastSubs` and the two commands."""

import gzip
import json
import pickle
import shutil

import numpy as np
import pytest
from xopen import xopen

from fastsubs_module import FastSubs, ModelError
from fastsubs_module.commands.fastsubs_lm.verify import TOLERANCE, compare
from tests.fastsubs.kenlm import plain
from tests.fastsubs.kenlm.plain import arpa_of, fixture, read_model
from tests.fastsubs.kenlm.recipes import FIXTURES
from tests.fastsubs.running import run

pytestmark = pytest.mark.filterwarnings("ignore:.*(is repeated|repeats|are one word|unknown to the model)")

TEXT = ["the ferry leaves the harbour at dusk", "she waits for a zebra at the café", "", "the"]
METHODS = ["index", "scan"]


def scores_by_word(batch):
    return [{found.word: found.score for found in batch[row]} for row in range(len(batch.ids))]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "name",
    [
        "order2.trie",
        "order3.rest",
        "order6.probing",
        "gaps.probing",
        "quirks.probing",
        "quirks.trie",
        "patched.probing",
        "patched.trie",
    ],
)
def test_a_binary_answers_as_its_arpa_file_does(name, method):
    ours, theirs = (
        FastSubs.from_pretrained(fixture(name), method=method),
        FastSubs.from_pretrained(arpa_of(name)),
    )
    assert (ours.order, ours.vocabulary) == (theirs.order, theirs.vocabulary)
    got, expected = (lm.batch(TEXT, n=None, special_tokens=True) for lm in (ours, theirs))
    for row, expected_row in zip(scores_by_word(got), scores_by_word(expected), strict=True):
        assert row == pytest.approx(expected_row, abs=1e-4)
    for column in "probabilities", "entropies", "actual_probabilities":
        np.testing.assert_allclose(getattr(got, column), getattr(expected, column), atol=1e-4)
    assert [s.word for s in ours.sample(TEXT[0], 1, 9, seed=0)] == [
        s.word for s in theirs.sample(TEXT[0], 1, 9, seed=0)
    ]
    for bos in (True, False):
        got, expected = (lm.score_batch([*TEXT, "<UNK> ferry </s> the"], bos=bos) for lm in (ours, theirs))
        np.testing.assert_allclose(got.word_scores, expected.word_scores, atol=1e-4)
        assert "gaps" in name or (got.ngram_lengths == expected.ngram_lengths).all()
    assert [s.word for s in ours.next_words("the")] == [s.word for s in theirs.next_words("the")]
    assert next(ours.iter_substitutes(TEXT[0], 1)).word == theirs.substitutes(TEXT[0], 1)[0].word


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["probing", "probing_rest", "trie", "trie_array"])
def test_real_binaries_give_the_c_programs_substitutes(name, method, shared_data):
    folder = shared_data / "fastsubs"
    lm = FastSubs.from_pretrained(folder / "kenlm" / f"{name}.bin", method=method)
    batch = lm.batch((folder / "sentences.txt").read_text("utf-8").splitlines(), n=20, special_tokens=True)
    lines = (folder / "expected" / "n20.txt").read_text("utf-8").splitlines()
    for ours, line in zip(scores_by_word(batch), lines, strict=True):
        theirs = {word: float(score) for word, score in (field.split(" ") for field in line.split("\t")[1:])}
        assert list(ours.values()) == pytest.approx(list(theirs.values()), abs=1e-4)
        for word, score in ours.items():  # a word that ties with the last may stand in for another
            assert score == pytest.approx(theirs.get(word, min(theirs.values())), abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["trie_quantized", "trie_quantized_array"])
def test_real_quantised_binaries_agree_with_kenlm(name, method, shared_data):
    path = shared_data / "fastsubs" / "kenlm" / f"{name}.bin"
    lm, peer = FastSubs.from_pretrained(path, method=method), plain.open_kenlm(path)
    for sentence in (shared_data / "fastsubs" / "sentences.txt").read_text("utf-8").splitlines():
        words = ["<s>", *(word for word in sentence.split() if word not in ("<s>", "</s>")), "</s>"]
        for at, row in enumerate(scores_by_word(lm.batch([sentence], n=20, special_tokens=True)), 1):
            theirs = [plain.kenlm_score(peer, [*words[:at], word, *words[at + 1 :]], at) for word in row]
            assert list(row.values()) == pytest.approx(theirs, abs=1e-4)


def test_a_real_binary_without_words_takes_them_from_unigrams_txt(shared_data, tmp_path):
    folder = shared_data / "fastsubs" / "kenlm"
    whole = FastSubs.from_pretrained(folder / "trie.bin")
    shutil.copy(folder / "trie_without_vocabulary.bin", tmp_path / "4gram.bin")
    (tmp_path / "unigrams.txt").write_text("\n".join(sorted(whole.vocabulary)), "utf-8")
    assert FastSubs.from_pretrained(tmp_path).substitutes("في البيت", 0) == whole.substitutes("في البيت", 0)


def speech_repository(name):
    return {
        "config.json": "{}",
        "alphabet.json": "{}",
        "pytorch_model.bin": bytes(1000),
        "model.safetensors": bytes(1000),
        "training_args.bin": bytes(10),
        "language_model/attrs.json": '{"alpha": 0.5}',
        "language_model/unigrams.txt": "\n".join(
            sorted(set((FIXTURES / "text.txt").read_text("utf-8").split()))
        ),
        "language_model/5gram.bin": fixture(name),
    }


@pytest.mark.parametrize(
    ("name", "also"), [("order3.probing", []), ("order3.trie_wordless", ["language_model/unigrams.txt"])]
)
def test_a_speech_repository_loads_by_its_name_alone(name, also, hub, cache):
    hub.add("owner/wav2vec2", speech_repository(name))
    expected = FastSubs.from_pretrained(arpa_of(name)).substitutes(TEXT[0], 1, n=1)[0]
    assert FastSubs.from_pretrained("owner/wav2vec2").substitutes(TEXT[0], 1, n=1) == [expected]
    assert hub.downloads() == ["language_model/5gram.bin", *also]

    hub.stop()
    scanned = pickle.loads(
        pickle.dumps(FastSubs.from_hub("owner/wav2vec2", method="scan", local_files_only=True))
    )
    assert scanned.substitutes(TEXT[0], 1)[0].score == pytest.approx(expected.score, abs=1e-4)


def test_a_repository_without_the_words_says_so_by_its_own_name(hub, cache):
    hub.add("owner/bare", {"lm.binary": fixture("order3.probing_wordless")})
    with pytest.raises(ModelError, match=r"^owner/bare/lm\.binary: .*without its words.*unigrams\.txt"):
        FastSubs.from_pretrained("owner/bare")


def test_a_binary_is_known_by_its_content(tmp_path):
    shutil.copy(fixture("order4.array"), tmp_path / "model.arpa")
    assert FastSubs.from_pretrained(tmp_path / "model.arpa", method="scan").order == 4


def test_a_compressed_binary_is_told_to_be_unpacked(tmp_path):
    (tmp_path / "lm.bin.gz").write_bytes(gzip.compress(fixture("order3.trie").read_bytes()))
    with pytest.raises(ModelError, match=r"compressed KenLM binary.*unpack"):
        FastSubs.from_pretrained(tmp_path / "lm.bin.gz")


def test_a_scanned_model_can_be_saved(tmp_path, cache):
    lm = FastSubs.from_pretrained(fixture("order3.probing"), method="scan")
    assert not cache.exists()
    assert FastSubs.from_pretrained(lm.save_pretrained(tmp_path / "saved")).vocabulary == lm.vocabulary


def test_the_command_scans_when_told_to(cache):
    done = run("fastsubs", "-n", "1", "--method", "scan", fixture("order4.probing"), text=TEXT[0])
    expected = FastSubs.from_pretrained(fixture("order4.probing"), method="scan").substitutes(TEXT[0], 1)[0]
    assert done.stdout.splitlines()[1] == f"ferry\t{expected.word} {expected.score:.8f}"
    assert not cache.exists()


def test_export_gives_the_arpa_file_back(tmp_path):
    assert run("fastsubs-lm", "export", fixture("order5.probing"), "-o", tmp_path / "lm.arpa").exit_code == 0
    assert read_model(tmp_path / "lm.arpa") == read_model(arpa_of("order5"))


def test_verify_checks_a_binarys_index(cache):
    pytest.importorskip("kenlm")
    done = run("fastsubs-lm", "verify", "--sentences", "5", fixture("order5.quantised_array"))
    assert "scores agree with kenlm's" in done.stdout, done.stderr

    # Another model's index in its place must not pass.
    (index,) = cache.glob("*.fastsubs")
    shutil.copy(FastSubs.from_pretrained(arpa_of("order5")).save_pretrained(cache / "other"), index)
    search = FastSubs.from_pretrained(fixture("order5.quantised_array"))._search
    assert compare(search, plain.open_kenlm(fixture("order5.quantised_array")), 2, 0).difference > TOLERANCE


@pytest.mark.parametrize("path", [arpa_of("patched"), fixture("patched.probing"), fixture("patched.trie")])
def test_but_for_a_copied_end_a_patched_model_scores_as_in_kenlm(path, tmp_path):
    with xopen(path, "rb", threads=0) as packed:
        (path := tmp_path / "model").write_bytes(packed.read())
    lm, peer = FastSubs.from_pretrained(path), plain.open_kenlm(path)
    for sentence in [*TEXT, "the <UNK> ferry", "<unk> leaves the <unk>"]:
        assert lm.score(sentence, eos=False) == pytest.approx(peer.score(sentence, eos=False), abs=1e-4)
    assert lm.score("", bos=False) == pytest.approx(read_model(arpa_of("order3"))["</s>",][0])
    assert compare(lm._search, peer, 5, 0).difference < TOLERANCE


def test_a_trie_that_repeats_an_ngram_says_so_when_it_is_indexed():
    with pytest.warns(UserWarning, match="repeats 1 of its 2-grams"):
        FastSubs.from_pretrained(fixture("quirks.trie"))


def test_info_names_the_type():
    facts = json.loads(run("fastsubs-lm", "info", "--json", fixture("order3.rest")).stdout)
    assert (facts["format"], facts["type"], facts["order"]) == ("KenLM binary", "probing with rest costs", 3)
