import json
import os
import struct
import subprocess
import sys

import numpy as np
import pytest

from fastsubs_module.errors import ModelError
from fastsubs_module.formats.kenlm.scan import Scanner
from tests.fastsubs.kenlm.plain import fixture, open_binary


def place_of(array):
    """The offset in the file of a view into it."""
    whole = array
    while isinstance(whole.base, np.ndarray):
        whole = whole.base
    return array.ctypes.data - whole.ctypes.data


def patched(tmp_path, name, offset, data):
    content = bytearray(fixture(name).read_bytes())
    offset = offset(open_binary(fixture(name)).store) if callable(offset) else offset
    content[offset : offset + len(data)] = data
    (tmp_path / "model").write_bytes(content)
    return tmp_path / "model"


def level(order, extra=0):
    return lambda trie: place_of(trie._levels[order - 1].packed) + extra


def first_entry(order, extra=0):
    def offset(probing):
        table = probing.tables[order]
        return place_of(table[table[:, 0].nonzero()[0][0]]) + extra

    return offset


NAN = struct.pack("<f", np.nan)
ALTERATIONS = [
    ("order3.trie", 34, b"incomplete\n\0\0\0\0\0\0", "did not finish writing"),
    ("order3.trie", 49, b"4", "format version 4, and only version 5"),
    ("order3.trie", 60, struct.pack(">f", 1), "big-endian"),
    ("order3.trie", 88, b"\1", "order as 1"),
    ("order3.trie", 88, b"\x20", "order 32.*limits are order 10"),
    ("order3.trie", 96, b"\6", "type 6, which is not known"),
    ("order3.trie", 104, b"\0", "trie layout version 0"),
    ("order3.trie", 108, bytes(8), "counts no words"),
    ("order3.trie", 116, b"\xff" * 8, "truncated: its 2-grams"),
    ("order3.trie", 136, b"\xff", "vocabulary is out of order"),
    ("order3.trie", -3, b"#", "words at its end"),
    ("order3.trie", level(1, 16), struct.pack("<f", 2), "1-grams has a value"),
    ("order3.trie", level(1, 24), b"\xff" * 8, "pointers to the 2-grams"),
    ("order3.trie", level(3), b"\x7f", "words of its 3-grams"),
    ("order3.trie", level(3, 1), b"\xff" * 4, "3-grams has a value"),
    (
        "order3.quantised",
        lambda trie: place_of(trie._levels[1].logp_bins) - 8,
        b"\1",
        "quantisation version 1",
    ),
    ("order3.quantised", lambda trie: place_of(trie._levels[1].logp_bins) - 7, b"\x40", "64 and 3 bits"),
    ("order4.array", lambda trie: place_of(trie._levels[1].carries) - 16, b"\1", "compression version 1"),
    ("order3.probing", 92, NAN, "multiplier as nan"),
    ("order3.probing", 136, b"\1", "vocabulary version 1"),
    ("order3.probing", 140, b"\3", "does not number the words"),
    ("order3.probing", first_entry(2, 12), NAN, "2-grams has a value"),
    ("order3.probing", first_entry(3), bytes(8), r"holds \d+ 3-grams, but its header says"),
    ("order2.probing", first_entry(2), b"\1\2\3", "not where its hash belongs"),
]


@pytest.mark.parametrize(("name", "offset", "data", "message"), ALTERATIONS, ids=[a[3] for a in ALTERATIONS])
def test_an_altered_file_is_refused_with_its_cause(name, offset, data, message, tmp_path):
    with pytest.raises(ModelError, match=f"^model: .*{message}"):
        open_binary(patched(tmp_path, name, offset, data)).tables()


@pytest.mark.parametrize("name", ["order3.rest", "order3.trie", "order5.quantised_array"])
def test_a_file_cut_anywhere_is_called_truncated(name, tmp_path):
    content = fixture(name).read_bytes()
    for size in [*range(1, 200, 7), *range(200, len(content), 97), len(content) - 1]:
        (tmp_path / str(size)).write_bytes(content[:size])
        with pytest.raises(ModelError, match="truncated"):
            open_binary(tmp_path / str(size))


def test_a_look_up_stops_at_a_table_with_no_empty_bucket(tmp_path):
    table = open_binary(fixture("order3.probing")).store.tables[2]
    binary = open_binary(patched(tmp_path, "order3.probing", place_of(table), b"\1" * table.nbytes))
    with pytest.raises(ModelError, match="too full to search"):
        binary.store.find(2, np.array([7], np.uint64))


def test_the_scan_stops_at_a_wild_pointer(tmp_path):
    binary = open_binary(patched(tmp_path, "order3.trie", level(1, 24), b"\xff" * 8))
    with pytest.raises(ModelError, match="pointers to the 2-grams"):
        Scanner(binary.store, 3).scores([1, 2, 3], 1)


def test_no_altered_file_crashes_hangs_or_reads_out_of_bounds(request):
    checked = {
        "NUMBA_BOUNDSCHECK": "1",
        "NUMBA_CACHE_DIR": str(request.config.cache.mkdir("checked-kernels")),
    }
    run = subprocess.run(
        [sys.executable, "-m", "tests.fastsubs.kenlm.fuzz", "600", "0"],
        env=os.environ | checked,
        cwd=request.config.rootpath,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    outcomes = json.loads(run.stdout)
    assert min(outcomes[stage] for stage in ("refused on opening", "refused on listing", "read")) >= 30
