"""Each tab in Chromium. Loading the page is slow, so a test is a whole visit."""

import csv
import re

import pytest
from playwright.sync_api import expect

import polywer_metric
from tests.browser import PHONE, scrolls_sideways
from tests.space.hub import ARPA
from tests.space.serving import ROOT

pytestmark = pytest.mark.xdist_group("space")

MARKUP = "<img/src=x>{{7*7}}${7*7}@children"
TABLE = "ref,hyp\na b c d,a b c x\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def box(page, label):
    return page.get_by_role("textbox", name=re.compile(f"^{label}"))


def choose(page, label, option):
    page.get_by_label(label, exact=True).locator("visible=true").click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("option")).to_have_count(0)  # the list fades out, and the next may hold the same


def upload(page, control, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator(f"#{control} input[type=file]").first.set_input_files(file)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_text(name, exact=True).click()
    return started.value.path().read_text(encoding="utf-8")


def test_one_utterance(page, visit, server, capsys):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit()
    result, rates = page.locator("#utterance"), page.locator("#utterance .rate strong")
    expect(rates).to_have_text(["16.7%", "66.7%"])
    kinds = ["translated 0", "transliterated 0", "transliterated 0", "deleted 1"]
    expect(result.locator(".pw-step small")).to_have_text(kinds)
    expect(result.locator(".pw-alignment")).to_have_attribute("dir", "rtl")
    expect(box(page, "Reference")).to_have_css("unicode-bidi", "plaintext")

    for example, figures in {"Mandarin": ["11.1%", "55.6%"], "Hindi": ["14.3%", "57.1%"]}.items():
        press(page, f"{example} + English")
        expect(rates).to_have_text(figures)
    expect(page.locator("#python")).to_contain_text("office")
    exec("\n".join(page.locator("#python .cm-line").all_text_contents()), {})
    assert list(map(float, capsys.readouterr().out.split())) == pytest.approx([1 / 7, 4 / 7])

    page.get_by_role("radio", name="published").check()
    expect(result.get_by_role("alert")).to_contain_text('Use the "robust" config, which keeps every script.')
    expect(box(page, "Reference")).to_have_value("कल office में project की meeting है")

    press(page, "Clear")
    expect(result).to_contain_text("Score your own")
    box(page, "Reference").fill("one two three four")
    box(page, "Prediction").fill("one two three")
    press(page, "Score")
    expect(rates).to_have_text(["25.0%", "25.0%"])
    assert not [url for url in requests if url.startswith("http") and not url.startswith(server)]


def test_a_file_with_two_systems(page, visit):
    path = ROOT / "examples" / "hindi_english.csv"
    a, b = (
        polywer_metric.score_dataset(polywer_metric.read_table(path), prediction_column=name, config="robust")
        for name in ("system_a", "system_b")
    )
    visit("A dataset")
    result = page.locator("#dataset")
    upload(page, "results-file", path.name, path.read_text(encoding="utf-8"))
    expect(result).to_contain_text("Choose the column that holds the prediction")
    choose(page, "Prediction", "system_a")
    expect(page.get_by_role("radio", name="robust")).to_be_checked()
    page.get_by_role("button", name="Compare with a second system").click()
    choose(page, "Second prediction", "system_b")
    press(page, "Score the dataset")

    figures = [f"{a.polywer:.2%}", f"{b.polywer:.2%}", f"{100 * (b.polywer - a.polywer):+.2f}"]
    expect(result.locator("#comparison strong")).to_have_text(figures)
    expect(result).to_contain_text("The second system is better")
    expect(result).to_contain_text("95% interval {:.2%} to {:.2%}".format(*a.interval()))
    expect(result.locator("article").first).to_contain_text(a.worst(1)[0].id)
    for name, report in {"Per-row results (CSV)": a, "Second system's rows": b}.items():
        rows = csv.DictReader(download(page, name).splitlines())
        assert [float(row["errors"]) for row in rows] == [row.errors for row in report.rows]
    assert f"<title>PolyWER {a.polywer:.2%}" in download(page, "Full report (HTML)")


def test_invalid_rows_are_listed_and_can_be_skipped_on_a_phone(page, visit):
    page.set_viewport_size(PHONE)
    visit("A dataset")
    result = page.locator("#dataset")
    press(page, "Try the example")
    expect(result).to_contain_text("32 rows read")
    expect(page.get_by_role("radio", name="published")).to_be_checked()
    page.locator("#results-file").get_by_role("button", name="Clear").click()
    expect(result).to_contain_text("Score a recogniser's output")

    upload(page, "results-file", "mine.csv", f"Id;REF;hyp;who\n{MARKUP};a [b;a;x\nu2;a b;a c;{MARKUP}\n")
    expect(result).to_contain_text(MARKUP)
    page.get_by_role("radio", name="published").check()
    choose(page, "Break down by", "who")
    press(page, "Score the dataset")
    expect(result.get_by_role("alert")).to_contain_text("1 of 2 rows cannot be scored")
    expect(result.locator("td").first).to_have_text(f"0 {MARKUP}")
    page.get_by_label("Skip invalid rows").check()
    press(page, "Score the dataset")
    expect(result.locator(".pw-figure strong").first).to_have_text("50.00%")
    expect(result.locator(".pw-label")).to_have_text([MARKUP, "x"])
    assert result.locator("img").count() == 0
    assert not scrolls_sideways(page)


def test_two_files_and_the_hub_and_a_long_job_that_blocks_nobody(page, visit, hub, client):
    visit("A dataset")
    result = page.locator("#dataset")
    page.get_by_role("radio", name="Two files").check()
    upload(page, "references-file", "ref.txt", "utt1 a b\nutt2 c d\n")
    upload(page, "hypotheses-file", "hyp.txt", "utt2 c d\nutt1 a b\nutt3 e\n")
    expect(result).to_contain_text("Note hyp.txt: no reference for 1 of 3 hypotheses")
    page.get_by_role("button", name="Compare with a second system").click()
    upload(page, "second-file", "other.txt", "utt1 x b\nutt2 c y\n")
    expect(page.locator("#second-file").get_by_role("link")).to_be_visible()
    press(page, "Score the dataset")
    expect(result.locator("#comparison strong")).to_have_text(["0.00%", "50.00%", "+50.00"])
    page.locator("#second-file").get_by_role("button", name="Clear").click()

    hub.add("owner/results", {"train.csv": TABLE + "e,e\n", "dev.csv": TABLE}, "dataset")
    hub.add("owner/slow", {"dev/slow.csv": TABLE}, "dataset")
    hub.requests.clear()
    page.get_by_role("radio", name="The Hub").check()
    box(page, "Public dataset").fill("owner/results")
    press(page, "Read the dataset")
    expect(result.get_by_role("alert")).to_contain_text("in the split box")
    box(page, "Split").fill("validation")
    press(page, "Read the dataset")
    expect(result).to_contain_text("1 row read")

    box(page, "Public dataset").fill("owner/slow")
    press(page, "Score the dataset")
    expect(result).to_contain_text("Reading")
    assert hub.asked.wait(60)
    assert client.submit("a b", "a", api_name="/polywer").result(60)["polywer"] == 0.5
    hub.released.set()
    expect(result.locator(".pw-figure strong").first).to_have_text("25.00%")
    assert {request.token for request in hub.requests} == {None}


def test_substitutes(page, visit, hub, client):
    visit("Substitutes")
    result = page.locator("#substitutes")
    expect(result.locator(".bars tr")).to_have_count(10)
    expect(page.get_by_role("heading", level=1)).to_have_text("FASTSUBS and PolyWER")
    box(page, "Sentence").fill("The zzyzx was playing in the ___.")
    best = client.predict("the zzyzx was playing in the ___", api_name="/fastsubs")
    expect(result.locator(".bars th")).to_have_text([each["word"] for each in best])
    expect(result.locator(".bars td:last-child")).to_have_text(
        [f"{each['probability']:.2%}" for each in best]
    )
    expect(result.locator(".unknown")).to_have_text("zzyzxunknown")
    shade = "word => getComputedStyle(word).backgroundColor"
    rare, common = (result.get_by_role("button", name=word) for word in ("playing", "was"))
    assert rare.evaluate(shade) != common.evaluate(shade)
    rare.click()
    expect(result.get_by_role("heading")).to_have_text("Likeliest words in place of “playing”")

    hub.add("owner/fish", {"lm.arpa": ARPA})
    page.get_by_role("button", name="Use another model").click()
    box(page, "Hub repository").fill("owner/fish")
    press(page, "Load the model")
    expect(result).to_contain_text(re.compile("(Looking for|Downloading|Indexing) the model"))
    expect(result).to_contain_text("owner/fish: 2-grams")
    box(page, "Sentence").fill("red ___")
    expect(result.locator(".bars th")).to_have_text(["FISH", "RED", "<b>x</b>"])
    assert hub.downloads().count("lm.arpa") == 1
    box(page, "Sentence").fill("___ ___")
    expect(result.get_by_role("alert")).to_have_text("Mark only one word with ___.")
