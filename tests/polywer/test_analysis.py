"""Why a system fails."""

import csv
import json

import pytest

from polywer_metric import score

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def robust(prediction, reference, *annotations, **options):
    return score(prediction, reference, *annotations, config="robust", **options)


def lines(analysis, table):
    return {label: (line["words"], line["errors"]) for label, line in analysis[table].items()}


def test_errors_by_the_place_of_the_word():
    said = ["я вчера был на [big team 2 sync call] и там всё было так", "да нет", "у нас meeting"]
    heard = ["я вчера был на dig team 2 sync call а там всё было так", "да", "у нас meeting ну"]
    analysis = robust(heard, said).analysis()
    assert lines(analysis, "by_script") == {"Cyrillic": (13, 2), "Latin": (5, 2), "no letters": (1, 0)}
    assert lines(analysis, "by_switch_distance") == {
        "just before": (3, 0),
        "just after": (3, 3),
        "2nd after": (2, 0),
        "3rd after": (2, 0),
        "elsewhere": (7, 0),
        "row has no switch": (2, 1),
    }
    assert lines(analysis, "by_span_length") == {"1": (1, 1), "5 or more": (5, 1)}
    assert lines(analysis, "by_mixing_index") == {"0": (2, 1), "up to 40": (17, 3)}


def test_a_number_within_a_span_is_no_switch():
    analysis = robust("", "у нас тут был top 10 list").analysis()
    assert lines(analysis, "by_switch_distance")["just after"] == (1, 1)


def test_what_became_of_the_switched_words():
    said = "а [ok] б [computer] в [book] г [very] д [long] е [e mail]"
    heard = "а ok б компьютер в книга г д song е email"
    fates = robust(heard, said, None, said.replace("book", "книга")).analysis()["switched_words"]
    assert fates == {"kept": 3, "transliterated": 1, "translated": 1, "dropped": 1, "wrong": 1}


@pytest.mark.parametrize(
    ("prediction", "reference", "runaway"),
    [
        ("so thank you thank you thank you thank you", "so thank you", True),
        ("go go go go go go go", "one two three four five six seven", True),
        ("hello one two three four five six seven eight", "hello", True),
        ("hello one two three four five six seven", "hello", False),
        ("no no no no no no", "oh oh oh oh oh oh", False),
        ("thank you thank you", "a b c d", False),
    ],
)
def test_runaway_output(prediction, reference, runaway):
    report = robust([prediction, "a c"], [reference, "a b"])
    expected = {"rows": 1, "errors": report.errors - 1, "share": 1 - 1 / report.errors}
    assert report.analysis()["runaway"] == pytest.approx(expected if runaway else dict.fromkeys(expected, 0))


def test_key_terms_are_found_under_the_same_matching():
    said = ["मेरा computer खराब है", "we fly to New York", "new york is big", "a cat"]
    heard = ["मेरा कंप्यूटर खराब है", "we fly to new um york", "New York, is bag", "a computer"]
    report = robust(heard, said, key_terms=["Computer", "new york", "absent"])
    figures = report.to_dict()
    assert (figures["key_term_recall"], figures["key_term_precision"]) == (2 / 3, 2 / 3)
    assert report.analysis()["key_terms"] == {
        "computer": {"found": 1, "missed": 0, "added": 1},
        "new york": {"found": 1, "missed": 1, "added": 0},
    }
    assert report.signature != robust(heard, said, key_terms=["computer"]).signature
    assert "key_term_recall" not in robust(heard, said).to_dict()
    with pytest.raises(ValueError, match="leaves nothing of the key term"):
        robust(heard, said, key_terms=["!"])


@pytest.mark.parametrize(
    ("term", "written", "added"),
    [
        ("computer", "कंप्यूटर", 1),
        ("computer", "कंप्यूटर computer कंप्यूटर", 3),
        ("new york", "न्यू यॉर्क", 1),
        ("new york", "new यॉर्क", 1),
        ("color", "colour", 1),
        ("twenty five", "25", 1),
        ("computer", "कबूतर", 0),
        ("new york", "यॉर्क", 0),
        ("new york", "न्यू सेब यॉर्क", 0),
        ("twenty five", "26", 0),
        ("high", "هي", 0),
    ],
)
def test_a_term_that_nobody_said_is_added_in_any_accepted_form(term, written, added):
    others = [f"zebra{letter * times}" for letter in "abcdefghijklmnop" for times in range(1, 11)]
    report = robust([f"कल {written} है", term], ["कल बारिश है", term], key_terms=[term, *others])
    assert report.analysis()["key_terms"] == {term: {"found": 1, "missed": 0, "added": added}}
    assert report.to_dict()["key_term_precision"] == 1 / (1 + added)


def test_steps_know_their_place():
    steps = robust("я был там на zoom сегодня", "я был на zoom call сегодня").rows[0].alignment
    assert [(step.position, step.script, step.switched) for step in steps[2:6]] == [
        (2, "Cyrillic", False),
        (2, "Cyrillic", False),
        (3, "Latin", True),
        (4, "Latin", True),
    ]


@pytest.fixture
def results(tmp_path):
    (tmp_path / "in.csv").write_text("id,ref,hyp\nu1,я был на meeting,я был на eating\n", encoding="utf-8")
    return "score", "in.csv", "--config", "robust"


def test_the_command_shows_the_analysis_and_writes_the_alignments(polywer, tmp_path, results):
    (tmp_path / "terms.txt").write_bytes("\ufeffmeeting, был\r\n\r\n".encode())
    assert "distance" not in polywer(*results).stdout
    shown = polywer(
        *results, "--analysis", "--key-terms", "terms.txt", "--rows", "o.csv", "--alignments"
    ).stdout
    assert "just after" in shown
    assert "Term recall" in shown
    (row,) = csv.DictReader((tmp_path / "o.csv").read_text(encoding="utf-8-sig").splitlines())
    last = json.loads(row["alignment"])[-1]
    assert (last["kind"], last["position"], last["switched"]) == ("substitution", 3, True)
    printed = json.loads(polywer(*results, "--analysis", "--json").stdout)
    assert printed["analysis"]["switched_words"]["wrong"] == 1
    assert "--key-terms" in polywer(*results, "--key-terms", "none.txt", status=1).stderr


def test_a_long_row_shows_its_errors_between_a_few_words(polywer, tmp_path):
    said = [f"w{number}" for number in range(3_000)]
    heard = ["x" if number % 10 == 5 else word for number, word in enumerate(said)]
    heard[1000:1003] = ["p", "q"]
    (tmp_path / "in.csv").write_text(f"ref,hyp\n{' '.join(said)},{' '.join(heard)}\n")
    shown = polywer("score", "in.csv", "--show", "1").stdout
    assert "w996 w997 w998 w999 [w1000 w1001 w1002 → p q] w1003" in shown
    assert "261 shorter ones" in shown
    assert len(shown.splitlines()) < 60


def test_the_page_names_what_it_read(polywer, tmp_path):
    (tmp_path / "ref.txt").write_text("u1 a b\nu2 c d\nu3 e\n")
    (tmp_path / "hyp.jsonl").write_text('{"id": "u1", "out": "a b"}\n{"id": "u2", "out": "c x"}\n')
    polywer(
        "score", "--ref", "ref.txt", "--hyp", "hyp.jsonl", "--on-unmatched", "skip", "--html", "page.html"
    )
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "ref.txt for the references, and hyp.jsonl (&#39;out&#39;) for the predictions" in page
    assert "for 1 of 3 references" in page


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_note_keeps_arabic_apart_from_its_counts():
    assert "<bdi>&#39;[اجتماع]&#39;</bdi> (1)" in robust(["a"], ["the [اجتماع] now"]).to_html()
