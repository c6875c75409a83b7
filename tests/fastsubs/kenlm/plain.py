"""Plain, slow twins of the binary readers. A model here is a dict: tuple of words -> (logp, backoff)."""

import re
import struct

import numpy as np
import pytest
from xopen import xopen

from fastsubs_module.formats.kenlm.binary import Binary
from fastsubs_module.sources.local import find_local
from fastsubs_module.sources.source import Source
from tests.fastsubs.kenlm.recipes import BINARIES, FIXTURES

MASK = 2**64 - 1
EXACT = [name for name in BINARIES if not re.search("quantised|wordless|patched", name)]
QUANTISED = [name for name in BINARIES if "quantised" in name]


def fixture(name):
    return FIXTURES / f"{name}.bin"


def arpa_of(name):
    return FIXTURES / f"{name.partition('.')[0]}.arpa.xz"


def open_binary(path):
    return Binary(path, path.name, find_local(Source(path)).word_lists())


def read_model(arpa):
    model = {}
    with xopen(arpa, encoding="utf-8", errors="surrogateescape", threads=0) as lines:
        for line in lines:
            if "\t" in line:
                logp, words, backoff = [*line.rstrip("\n").split("\t"), 0][:3]
                values = max(float(np.float32(logp)), -99), float(np.float32(backoff))
                model.setdefault(tuple(words.split(" ")), values)
    return model


def as_model(tables, repeats=0):
    rows = [
        (tuple(tables.words[word] for word in ids), (max(logp, -99), backoff))
        for ngrams in tables.orders
        for ids, logp, backoff in zip(*(column.tolist() for column in ngrams), strict=True)
    ]
    assert len(dict(rows)) == len(rows) - repeats
    return dict(rows)


def log_probability(model, ngram):
    if ngram in model:
        return model[ngram][0]
    if len(ngram) == 1:
        return -100
    return model.get(ngram[:-1], (0, 0))[1] + log_probability(model, ngram[1:])


def score(model, order, words, at):
    ends = range(at, min(at + order, len(words)))
    return sum(log_probability(model, tuple(words[max(end - order + 1, 0) : end + 1])) for end in ends)


def kenlm_score(peer, words, at):
    """`words` starts with <s>."""
    text = " ".join(words[1:]).encode(errors="surrogateescape")
    return sum([logp for logp, _, _ in peer.full_scores(text, eos=False)][at - 1 : at - 1 + peer.order])


def open_kenlm(path):
    return pytest.importorskip("kenlm").Model(str(path))


def murmur(word):
    factor, whole = 0xC6A4A7935BD1E995, len(word) // 8 * 8
    state = len(word) * factor & MASK
    for (block,) in struct.iter_unpack("<Q", word[:whole]):
        block = block * factor & MASK
        state = (state ^ ((block ^ block >> 47) * factor & MASK)) * factor & MASK
    if word[whole:]:
        state = (state ^ int.from_bytes(word[whole:], "little")) * factor & MASK
    state = (state ^ state >> 47) * factor & MASK
    return state ^ state >> 47


def ngram_key(ids):
    if len(ids) == 1:
        return ids[0]
    return (ngram_key(ids[1:]) * 8978948897894561157 ^ (ids[0] + 1) * 17894857484156487943) & MASK


def probing_file(model, multiplier=1.5):
    """A probing binary of a model that lists <unk> first, and every prefix and suffix."""
    words = [ngram[0] for ngram in model if len(ngram) == 1]
    ids = {word: number for number, word in enumerate(words)}
    orders = [[ngram for ngram in model if len(ngram) == k + 1] for k in range(max(map(len, model)))]
    prefixes, suffixes = {ngram[:-1] for ngram in model}, {ngram[1:] for ngram in model}

    def values(ngram):
        logp, backoff = model[ngram]
        logp = abs(logp) if ngram in suffixes else -abs(logp)
        packed = struct.pack("<ff", logp, backoff or (0.0 if ngram in prefixes else -0.0))
        return packed[:4] if len(ngram) == len(orders) else packed

    def table(entries, count):
        buckets = [None] * max(count + 1, int(np.float32(multiplier) * np.float32(count)))
        for key, value in entries:
            bucket = key % len(buckets)
            while buckets[bucket]:
                bucket = (bucket + 1) % len(buckets)
            buckets[bucket] = struct.pack("<Q", key) + value
        return b"".join(bucket or bytes(8 + len(value)) for bucket in buckets)

    head = fixture("order2.probing").read_bytes()[:88]
    head += struct.pack(f"<B3xfiB3xI{len(orders)}Q4x", len(orders), multiplier, 0, 1, 0, *map(len, orders))
    hashed = [(murmur(word.encode()), struct.pack("<I", ids[word])) for word in words[1:]]
    parts = [head, struct.pack("<II", 0, len(words)), table(hashed, len(words))]
    parts += [*map(values, orders[0]), bytes(8)]
    for ngrams in orders[1:]:
        parts.append(table([(ngram_key([ids[w] for w in n]), values(n)) for n in ngrams], len(ngrams)))
    return b"".join([*parts, *(word.encode() + b"\0" for word in words)])
