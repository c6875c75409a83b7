"""How the files in fixtures/ are made. To make them again:

    KENLM_BUILD_BINARY=path/to/build_binary python -m tests.fastsubs.kenlm.recipes

Each MODEL.arpa.xz is trained on text.txt by the project's own trainer, and some are then edited as below.
Each MODEL.VARIANT.bin is what KenLM's build_binary (commit 4cb443e) makes of it with the listed arguments.
"""

import lzma
import os
import re
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np

from fastsubs_module.formats.arpa.writer import save_arpa
from fastsubs_module.ngrams.tables import Ngrams, NgramTables
from fastsubs_module.ngrams.training import train

FIXTURES = Path(__file__).with_name("fixtures")

BINARIES = {
    "order2.probing": ["-p", "3", "probing"],
    "order2.trie": ["trie"],
    "order2.quantised_array": ["-q", "4", "-a", "255", "trie"],
    "order3.probing": ["-p", "1.05", "probing"],
    "order3.rest": ["-r", "order1.arpa order2.arpa", "probing"],
    "order3.trie": ["trie"],
    "order3.quantised": ["-q", "5", "-b", "3", "trie"],
    "order3.probing_wordless": ["-v", "probing"],
    "order3.trie_wordless": ["-v", "trie"],
    "order4.probing": ["probing"],
    "order4.array": ["-a", "1", "trie"],
    "order5.probing": ["-p", "1.2", "probing"],
    "order5.quantised_array": ["-q", "7", "-b", "9", "-a", "255", "trie"],
    "order6.probing": ["-p", "1.3", "probing"],
    "order6.array": ["-a", "255", "trie"],
    "gaps.probing": ["-p", "2.5", "probing"],
    "gaps.trie": ["trie"],
    "gaps.quantised": ["-q", "6", "trie"],
    "quirks.probing": ["probing"],
    "quirks.trie": ["trie"],
    "patched.probing": ["probing"],
    "patched.trie": ["trie"],
}


def with_gaps(tables):
    """Pruned as SRILM prunes: contexts stay, but suffixes may go. Some back-offs are made positive."""
    random, orders = np.random.default_rng(0), list(tables.orders)
    for k in reversed(range(1, len(orders))):
        contexts = {tuple(ids[:-1]) for ngrams in orders[k + 1 : k + 2] for ids in ngrams.ids.tolist()}
        kept = [tuple(ids) in contexts or random.random() < 0.4 for ids in orders[k].ids.tolist()]
        orders[k] = Ngrams(*(column[kept] for column in orders[k]))
    for ngrams in orders[:-1]:
        ngrams.backoff[::7] = 0.05
    return NgramTables(tables.words, orders)


def with_quirks(arpa):
    """No <unk>, a second </s>, repeated n-grams, an impossible word, and a word that is not UTF-8."""
    lines = []
    for line in arpa.replace("café".encode(), "café".encode("latin-1")).splitlines(keepends=True):
        words = line.rstrip().split(b"\t")[1:2]
        if line.startswith((b"ngram 2=", b"ngram 3=")):
            line = b"%s%d\n" % (line[:8], int(line[8:]) + 1)
        elif words == [b"<unk>"]:
            line = b""
        elif words == [b"sleeps"]:
            line = b"-inf" + line[line.index(b"\t") :]
        elif words in ([b"</s>"], [b"ferry leaves"], [b"the ferry leaves"]):
            line *= 2
        lines.append(line)
    return b"".join(lines)


def with_patches(arpa):
    """As people leave a model: the line of <s> copied as a </s>, and a <UNK> beside the <unk>."""
    arpa = re.sub(rb"ngram 1=(\d+)", lambda count: b"ngram 1=%d" % (int(count[1]) + 1), arpa)
    arpa = re.sub(rb"\n0\t<s>(\t.*)", rb"\g<0>\n0\t</s>\1", arpa, count=1)
    return re.sub(rb"\bharbour\b", b"<UNK>", arpa)


def main():
    warnings.simplefilter("ignore")  # so small a text needs the trainer's fallback discounts
    sentences = (FIXTURES / "text.txt").read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for order in range(1, 7):
            save_arpa(train(sentences, order), folder / f"order{order}.arpa")
        save_arpa(with_gaps(train(sentences, 4)), folder / "gaps.arpa")
        (folder / "quirks.arpa").write_bytes(with_quirks((folder / "order3.arpa").read_bytes()))
        (folder / "patched.arpa").write_bytes(with_patches((folder / "order3.arpa").read_bytes()))
        for name, arguments in BINARIES.items():
            arpa = folder / f"{name.partition('.')[0]}.arpa"
            (FIXTURES / f"{arpa.name}.xz").write_bytes(lzma.compress(arpa.read_bytes()))
            command = [os.environ["KENLM_BUILD_BINARY"], *arguments, arpa, FIXTURES / f"{name}.bin"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)


if __name__ == "__main__":
    main()
