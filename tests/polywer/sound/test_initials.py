"""Initials and titles are heard as they are said."""

import pytest

from polywer_metric import score

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# Written, said, and a near miss.
CASES = [
    ("IPL", "आईपीएल", "आईपीएस"),
    ("IPL", "आई पी एल", "आई सी एल"),
    ("OTP", "ఓటీపీ", "ఓటీటీ"),
    ("UPI", "यूपीआई", "यूपीए"),
    ("CEO", "सीईओ", "सीएफओ"),
    ("ABC", "إيه بي سي", "بي بي سي"),
    ("Mr", "मिस्टर", "मिसेज"),
    ("Dr", "دكتور", "دار"),
]


def test_what_is_said_matches_and_a_near_miss_does_not():
    written, said, other = zip(*CASES, strict=True)
    right, wrong = (score(list(heard), list(written), config="robust").rows for heard in (said, other))
    assert [case for case, row in zip(CASES, right, strict=True) if row.errors > 0.3] == []
    assert [case for case, row in zip(CASES, wrong, strict=True) if row.errors < 1] == []
