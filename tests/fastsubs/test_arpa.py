import bz2
import gzip
import lzma
import random
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsubs_module import FastSubs, ModelError
from fastsubs_module.formats.arpa import blocks, lines
from fastsubs_module.formats.arpa.reader import read_arpa
from fastsubs_module.formats.arpa.writer import save_arpa
from tests.fastsubs.models import PETS, difference, from_tables, parse, random_model, to_arpa

PLAIN = PETS.encode()
DIALECTS = {
    "preamble": b"It starts at \\data\\\n\\data\\\nngram 1=nr\n\\1-grams:\n\xe9\n" + PLAIN,
    "windows": b"\xef\xbb\xbf" + PLAIN.replace(b"\n", b"\r\n"),
    "spaces": PLAIN.replace(b"\t", b"  ").replace(b"\n", b" \n "),
    "tabs": PLAIN.replace(b" ", b"\t"),
    "padded counts": PLAIN.replace(b"=", b" =   "),
    "blank lines": PLAIN.replace(b"\n", b"\n\n"),
    "no blank lines": PLAIN.replace(b"\n\n", b"\n").strip(),
    "capitals": PLAIN.replace(b"<unk>", b"<UNK>").replace(b"-grams", b"-GRAMS").replace(b"data", b"DATA"),
    "infinity": PLAIN.replace(b"-99", b"-Inf"),
    "exponents": PLAIN.replace(b"-0.25", b"-2.5e-01")
    .replace(b"-0.3\t", b"-.03E+1\t")
    .replace(b"0.12", b"+0.12"),
    "empty top order": PLAIN.replace(b"3=4", b"3=4\nngram 4=0\nngram 5=0").replace(
        b"\\end", b"\\4-grams:\n\\end"
    ),
    "gzip": gzip.compress(PLAIN),
    "bzip2": bz2.compress(PLAIN),
    "xz": lzma.compress(PLAIN),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("arpa") / "model.arpa.gz"  # the name must not matter

    def read(content):
        path.write_bytes(content)
        return from_tables(read_arpa(path))

    return read


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_is_the_same_model(read, dialect):
    assert difference(read(DIALECTS[dialect]), parse(PETS)) < 1e-6


def test_lines_may_straddle_blocks(read, monkeypatch):
    monkeypatch.setattr(lines, "_read_block", lambda file, _: file.read(7))
    assert difference(read(DIALECTS["windows"]), parse(PETS)) < 1e-6


def test_the_first_of_a_repeated_entry_counts(tmp_path, pets):
    text = PETS.replace("1=8", "1=9").replace("-0.7\ta\t", "-0.1\t</s>\t-3\n-0.7\ta\t")
    (tmp_path / "twice.arpa").write_text(
        text.replace("2=8", "2=9").replace("-0.2\tbarks", "-3\ta cat\n-0.2\tbarks")
    )
    with pytest.warns(UserWarning, match="repeat") as caught:
        lm = FastSubs.from_pretrained(tmp_path / "twice.arpa")
    assert "line 10: the unigram `</s>`" in str(caught[0].message)
    assert "1 of its 2-grams" in str(caught[1].message)
    assert list(lm.batch(["a cat"], special_tokens=True)) == list(pets.batch(["a cat"], special_tokens=True))


@pytest.mark.parametrize("copy_first", [True, False])
def test_an_end_copied_from_the_start_gives_way(tmp_path, pets, copy_first):
    ends = ["0\t</s>\t-0.5\n", "-0.9\t</s>\n"][:: 1 if copy_first else -1]
    (tmp_path / "ends.arpa").write_text(PETS.replace("1=8", "1=9").replace("-0.9\t</s>\n", "".join(ends)))
    with pytest.warns(UserWarning, match="line 10: the unigram `</s>` is repeated"):
        lm = FastSubs.from_pretrained(tmp_path / "ends.arpa")
    assert list(lm.batch(["a cat"], special_tokens=True)) == list(pets.batch(["a cat"], special_tokens=True))


def test_another_word_of_log_probability_0_does_not_give_way(read):
    assert read(PLAIN.replace(b"1=8", b"1=9").replace(b"-0.7\ta", b"0\ta\n-0.7\ta"))["a",] == (0, 0)


@pytest.mark.parametrize(("first", "second"), [("<unk>", "<UNK>"), ("<UNK>", "<unk>")])
def test_the_two_unknown_words_are_one_and_the_later_counts(read, first, second):
    text = (
        PETS.replace("<unk>", first).replace("1=8", "1=9").replace("-0.7\ta", f"-3\t{second}\t-0.5\n-0.7\ta")
    )
    model = read(
        text.replace("-0.4\ta cat", f"-0.5\ta {first}").replace("a dog\t", f"{second} dog\t").encode()
    )
    assert (model["<unk>",], model["a", "<unk>"][0], model["<unk>", "dog"][0]) == ((-3, -0.5), -0.5, -0.5)
    assert ("<UNK>",) not in model


def test_a_warning_stays_with_the_index_and_names_the_file_that_was_asked_for(tmp_path, cache):
    text = PETS.replace("1=8", "1=9").replace("-0.7\ta", "-1\tcat\n-0.7\ta")
    for name in ("first.arpa", "same.arpa"):
        (tmp_path / name).write_text(text)
        with pytest.warns(UserWarning, match=f"{name}: line 12: the unigram `cat` is repeated"):
            saved = FastSubs.from_pretrained(tmp_path / name).save_pretrained(tmp_path / "saved")
    assert len(list(cache.iterdir())) == 1 and b"first.arpa" not in saved.read_bytes()
    with pytest.warns(UserWarning, match="same.fastsubs: line 12"):
        FastSubs.from_pretrained(saved)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (
            b"Trie Language Model\3\1\0\0\0",
            "CMU Sphinx binary.*`sphinx_lm_convert -i 'my model.lm.bin' -o model.arpa",
        ),
        (b"\x11\0\0\0Darpa Trigram LM\0", "CMU Sphinx DMP.*sphinx_lm_convert"),
        (gzip.compress(b"SRILM_BINARY_NGRAM_002\n"), "SRILM binary.*-write-lm"),
        (b"blmt 3 10 20 30\n", "IRSTLM.*compile-lm"),
        (b"iARPA\n" + PLAIN, "IRSTLM.*compile-lm"),  # its probabilities are not yet interpolated
        (b"\xd6\xfd\xb2\x7e\6\0\0\0vector", "OpenFst.*ngramprint"),
        (b"\0B<ConstArpaLm> ", "Kaldi"),
        (b"PK\3\4\0\0", "zip archive"),
        (b"lm.arpa".ljust(257, b"\0") + b"ustar\0", "tar archive"),
        (b"\x80\4\x95\0", "pickle"),
        (b"GGUF\3\0", "neural"),
    ],
    ids=lambda value: value[:10] if isinstance(value, str) else "",
)
def test_other_formats_are_named(tmp_path, start, message):
    (tmp_path / "my model.lm.bin").write_bytes(start)
    with pytest.raises(ModelError, match=message):
        FastSubs.from_pretrained(tmp_path)


@pytest.mark.parametrize("word", ["c\u00a0t", "c\u2028t", "c\x0ct", "1e5", "\\cat", "c\udce9t", "猫"])
def test_only_spaces_and_tabs_separate_words(read, tmp_path, word):
    text = PETS.replace("cat", word)
    expected = {
        tuple(word if w == "cat" else w for w in ngram): values for ngram, values in parse(PETS).items()
    }
    assert difference(read(text.encode(errors="surrogateescape")), expected) < 1e-6


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"-0.4\ta", b"nan\ta", "line 18: `nan` is not a number"),
        (b"-0.4\ta", b"\n \n\t\n nan\ta", "line 21: `nan` is not a number"),
        (b"-0.4\ta", b"1_0\ta", "line 18: `1_0` is not a number"),
        (b"-0.4\ta", b"-4e-\ta", "line 18: `-4e-` is not a number"),
        (b"cat\t-0.15", b"cat\t1e30", "line 18: `1e30` is too large"),
        (b"a cat\t-0.15", b"a", r"line 18: expected a log probability, 2 word\(s\)"),
        (b"a cat\t-0.15", b"a cat\t-1\t-1", "line 18: expected a log probability"),
        (b"a cat\t", b"a ca\t", "line 18: the word `ca` has no unigram"),
        (b"2=8", b"2=7", "line 24: more 2-grams than the 7"),
        (b"2=8", b"2=299999999", "line 26: the header counts 299,999,999 2-grams but 8 are listed"),
        (b"ngram 2", b"ngram 5", "line 3: expected the count of 2-grams"),
        (b"1=8", b"1=0", "line 2: .*no words"),
        (b"\\3-grams", b"\\4-grams", "line 26: expected `.3-grams:`"),
        (b"\\end\\", b"", "line 32: .*cut short"),
        (b"3=4\n", b"3=4\n" + b"".join(b"ngram %d=1\n" % k for k in range(4, 12)), "line 12: .*limit of 10"),
        (PLAIN, PETS.encode("utf-16"), "line 1: .*UTF-16"),
        (b"\n", b"\r", "line 1: its lines end in a bare CR"),
        (PLAIN, b"<html>Sign in</html>", "line 1: not an ARPA model: it starts `<html>"),
        (PLAIN, gzip.compress(PLAIN)[:-30], "damaged or cut short"),
        (PLAIN, gzip.compress(PLAIN)[:-8] + bytes(8), "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named_with_their_line(read, old, new, message):
    with pytest.raises(ModelError, match=message):
        read(PLAIN.replace(old, new))


@pytest.mark.parametrize(
    ("start", "filler", "message"),
    [
        (b"", b"x", "longer than 1 MiB"),
        (b"", b"some text before the model\n", "not an ARPA model"),
        (PLAIN[:200], b"\n", "blank lines|expected"),
        (b"\\data\\\nngram 1=40000000\n\\1-grams:\n", b"-1 a\n", "repeats"),
    ],
    ids=["line", "preamble", "blanks", "repeats"],
)
def test_a_compressed_flood_is_refused_in_little_memory(read, start, filler, message):
    flood = gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler))) * 300
    read(PLAIN)
    tracemalloc.start()
    try:
        with pytest.raises(ModelError, match=message):
            read(flood)
        assert tracemalloc.get_traced_memory()[1] < 40e6
    finally:
        tracemalloc.stop()


def test_a_flood_of_sound_entries_is_refused_by_how_tightly_it_packs(read):
    start = PLAIN[: PLAIN.index(b"-0.15")].replace(b"2=8", b"2=99999")
    with pytest.raises(ModelError, match="more than 200 times its size"):
        read(gzip.compress(start) + gzip.compress(b"-1 a cat" + b"\n" * 60_000) * 500)


def outcome(read, content):
    with warnings.catch_warnings(action="ignore"):
        try:
            return read(content)
        except ModelError as error:
            return str(error)


@settings(max_examples=250)
@given(st.integers(0, 10**9))
def test_on_mangled_files_reading_by_blocks_agrees_with_reading_by_lines(read, seed):
    rng, content = random.Random(seed), bytearray(PLAIN)
    pieces = [
        b"",
        b" ",
        b"\t",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"-",
        b".",
        b"e",
        b"e-",
        b"E-7",
        b"9" * 400,
        b"0" * 90,
        b"a",
        b"+",
        b"_",
        b"x",
        b"inf",
        b"nan",
    ]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(rng.choice([0, PLAIN.index(b"\\2-")]), len(PLAIN))
        content[at : at + rng.choice([0, 0, 1, 9])] = rng.choice(pieces)
    fast = outcome(read, content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "read_block", lambda *_: None)
        plain = outcome(read, content)
    assert fast == plain if isinstance(plain, str) else difference(fast, plain) < 1e-5


@pytest.mark.parametrize(
    ("suffix", "magic"), [("", b"\\data"), (".gz", b"\x1f\x8b"), (".bz2", b"BZh"), (".xz", b"\xfd7z")]
)
def test_what_is_written_reads_back_exactly(tmp_path, suffix, magic):
    (tmp_path / "in.arpa").write_text(to_arpa(random_model(5, 3, 30)[0]))
    tables = read_arpa(tmp_path / "in.arpa")
    tables.orders[-1].backoff[:] = 0
    tables.orders[1].logp[:3] = np.float32([-1e-9, -1 / 3, -0.0])
    save_arpa(tables, path := tmp_path / f"out.arpa{suffix}")
    assert path.read_bytes().startswith(magic)
    assert from_tables(read_arpa(path)) == from_tables(tables)
