"""The real Hub client against a loopback server."""

import gzip
import pickle
import shutil
import time

import huggingface_hub.utils
import pytest
from huggingface_hub import HfApi

from fastsubs_module import FastSubs, ModelError
from fastsubs_module.sources.choice import choose
from tests.fastsubs.models import PETS
from tests.loopback_hub import TOKEN, LoopbackHub

COWS = PETS.replace("cat", "cow")


def best(lm):
    return lm.substitutes("a dog sleeps", 1, n=1)[0].word


@pytest.mark.parametrize("repo_type", ["model", "dataset"])
def test_a_speech_repository_loads_by_name_and_only_its_model_is_fetched(hub, repo_type):
    files = {
        "pytorch_model.bin": b"weights",
        "language_model/attrs.json": "{}",
        "language_model/3gram.arpa": PETS,
    }
    hub.add("owner/speech", files, repo_type)
    assert best(FastSubs.from_pretrained("owner/speech")) == "cat"
    assert hub.downloads() == ["language_model/3gram.arpa"]


def test_revision_subfolder_and_filename(hub):
    first = hub.add("owner/lm", {"en/lm.arpa.gz": gzip.compress(PETS.encode()), "farm/lm.arpa": COWS})
    hub.add("owner/lm", {"en/lm.arpa": COWS}, branch="refs/pr/1")
    assert best(FastSubs.from_pretrained("owner/lm", subfolder="en")) == "cat"
    assert best(FastSubs.from_pretrained("owner/lm", "farm/lm.arpa")) == "cow"
    assert best(FastSubs.from_pretrained("owner/lm", "lm.arpa", first, subfolder="farm")) == "cow"
    assert best(FastSubs.from_pretrained("owner/lm", revision="refs/pr/1")) == "cow"
    with pytest.raises(ModelError, match=r"several models.*en/lm.arpa.gz, farm/lm.arpa"):
        FastSubs.from_pretrained("owner/lm")
    with pytest.raises(ModelError, match=r"no file fr.arpa. It has: en/lm.arpa.gz"):
        FastSubs.from_pretrained("owner/lm", "fr.arpa")
    with pytest.raises(ModelError, match="no branch, tag or commit 'v9'"):
        FastSubs.from_pretrained("owner/lm", revision="v9")


def test_a_new_commit_is_picked_up(hub):
    hub.add("owner/lm", {"lm.arpa": PETS})
    FastSubs.from_pretrained("owner/lm")
    hub.add("owner/lm", {"lm.arpa": COWS})
    assert best(FastSubs.from_pretrained("owner/lm")) == "cow"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("pytorch_model.bin training_args.bin language_model/5gram.bin", "language_model/5gram.bin"),
        ("language_model/es.binary old/draft.arpa", "language_model/es.binary"),
        ("decoder/big.bin decoder/attrs.json decoder/pytorch_model.bin", "decoder/big.bin"),
        ("en.arpa.bin en.sp.model", "en.arpa.bin"),
        ("model.bin 4gram.ARPA.GZ", "4gram.ARPA.GZ"),
        ("model.tflite alphabet.txt huge-vocabulary.scorer", "huge-vocabulary.scorer"),
        ("en.lm.bin en.lm.DMP en.lm.gz", "en.lm.gz"),
        ("5gram.bin 5gram.arpa", "5gram.arpa"),
        ("lm.arpa.xz lm.fastsubs", "lm.fastsubs"),
    ],
)
def test_the_model_is_told_from_the_other_files(files, expected):
    assert choose(files.split(), ".", "here") == expected


@pytest.mark.parametrize(
    "file", ["pytorch_model.bin", "language_model/pytorch_model.bin", "model.bin", "film.bin"]
)
def test_weights_are_no_model(hub, file):
    hub.add("owner/neural", {file: b"weights"})
    with pytest.raises(ModelError, match=f"holds no n-gram model.*{file}"):
        FastSubs.from_pretrained("owner/neural")
    assert hub.downloads() == []


def test_the_tree_is_listed_since_the_siblings_can_be_cut_short(hub, monkeypatch):
    hub.add("owner/lm", {"a.txt": "", "deep/down/lm.arpa": PETS})
    repo_info = HfApi.repo_info

    def cut_short(*arguments, **options):
        info = repo_info(*arguments, **options)
        info.siblings = info.siblings[:1]
        return info

    monkeypatch.setattr(HfApi, "repo_info", cut_short)
    assert best(FastSubs.from_pretrained("owner/lm")) == "cat"
    assert best(FastSubs.from_pretrained("owner/lm", "deep/down/lm.arpa")) == "cat"


def test_in_a_vast_repository_the_model_must_be_named(hub, monkeypatch):
    monkeypatch.setattr("fastsubs_module.sources.hub.MAX_FILES", 5)
    hub.add("owner/lm", {"lm.arpa": PETS} | {f"clips/{number}.wav": "" for number in range(9)})
    with pytest.raises(ModelError, match="more than 5 files; name the model's own"):
        FastSubs.from_pretrained("owner/lm")
    assert best(FastSubs.from_pretrained("owner/lm", "lm.arpa")) == "cat"


@pytest.mark.parametrize(
    ("url", "word"),
    [
        ("https://huggingface.co/owner/lm", "cat"),
        ("huggingface.co/owner/lm/", "cat"),
        ("https://hf.co/owner/lm.git", "cat"),
        ("https://huggingface.co/owner/lm?not-for-all-audiences=true#use", "cat"),
        ("https://huggingface.co/owner/lm/tree/main", "cat"),
        ("https://huggingface.co/owner/lm/tree/main/the%20farm", "cow"),
        ("https://huggingface.co/owner/lm/blob/main/the%20farm/lm.arpa", "cow"),
        ("https://huggingface.co/owner/lm/resolve/main/the%20farm/lm.arpa?download=true", "cow"),
        ("https://huggingface.co/owner/lm/blob/refs%2Fpr%2F1/new.arpa", "hen"),
        ("https://huggingface.co/owner/lm/tree/refs/pr/1", "hen"),
        ("https://huggingface.co/datasets/owner/lm", "owl"),
        ("https://huggingface.co/spaces/owner/lm/blob/main/lm.arpa", "fox"),
        ("hf://owner/lm/the farm/lm.arpa", "cow"),
        ("hf://owner/lm@refs/pr/1", "hen"),
        ("hf://datasets/owner/lm/lm.arpa", "owl"),
    ],
)
def test_a_pasted_address_names_a_model(hub, url, word):
    hub.add("owner/lm", {"language_model/lm.arpa": PETS, "the farm/lm.arpa": COWS})
    hub.add("owner/lm", {"new.arpa": PETS.replace("cat", "hen")}, branch="refs/pr/1")
    hub.add("owner/lm", {"lm.arpa": PETS.replace("cat", "owl")}, "dataset")
    hub.add("owner/lm", {"lm.arpa": PETS.replace("cat", "fox")}, "space")
    assert best(FastSubs.from_pretrained(url)) == best(FastSubs.from_hub(url)) == word


def test_a_mirrors_address_works_and_any_other_is_refused_unvisited(hub):
    hub.add("owner/lm", {"lm.arpa": PETS})
    with LoopbackHub() as other:
        for url, options, message in [
            (f"{other.url}/owner/lm", {}, "not the Hugging Face Hub; download"),
            ("https://huggingface.co/owner", {}, "not the address of a Hub repository"),
            ("https://huggingface.co/owner/lm/tree/main", {"revision": "v1"}, "gives the revision as 'main'"),
        ]:
            with pytest.raises(ModelError, match=message):
                FastSubs.from_pretrained(url, **options)
        assert hub.requests == other.requests == []
    assert best(FastSubs.from_pretrained(f"{hub.url}/owner/lm")) == "cat"


def test_missing_private_and_gated_repositories(hub):
    hub.add("owner/private", {"lm.arpa": PETS}, private=True)
    hub.add("owner/gated", {"lm.arpa": PETS}, gated=True)
    for name in ("owner/missing", "owner/private"):
        with pytest.raises(ModelError, match=r"no such repository.*hf auth login"):
            FastSubs.from_pretrained(name)
    with pytest.raises(ModelError, match="is gated: accept its terms"):
        FastSubs.from_pretrained("owner/gated")
    for name in ("owner/gated", "owner/private"):
        lm = FastSubs.from_pretrained(name, token=TOKEN)
        assert best(lm) == "cat"
        assert TOKEN.encode() not in pickle.dumps(lm)


def test_from_hub_sends_no_stored_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    hub.add("owner/lm", {"lm.arpa": PETS})
    FastSubs.from_hub("owner/lm")
    assert {request.token for request in hub.requests} == {None}
    FastSubs.from_pretrained("owner/lm")
    assert TOKEN in {request.token for request in hub.requests}


def test_from_hub_never_reads_a_local_path(hub, tmp_path, pets_file, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "owner/lm").mkdir(parents=True)
    shutil.copy(pets_file, "owner/lm")
    hub.add("owner/lm", {"lm.arpa": COWS})
    assert (best(FastSubs.from_pretrained("owner/lm")), best(FastSubs.from_hub("owner/lm"))) == ("cat", "cow")
    for name in (
        str(pets_file),
        pets_file,
        "pets.arpa",
        "./owner/lm",
        "../x",
        f"{hub.url}/owner/lm",
        "",
        None,
    ):
        with pytest.raises(ModelError):
            FastSubs.from_hub(name)
    for options in ({"filename": str(pets_file)}, {"subfolder": "../.."}, {"revision": str(tmp_path)}):
        for offline in (False, True):
            with pytest.raises(ModelError):
                FastSubs.from_hub("owner/lm", local_files_only=offline, **options)


def test_a_size_limit_holds_before_the_download_and_while_unpacking(hub, cache):
    hub.add("owner/big", {"lm.arpa": PETS})
    with pytest.raises(ModelError, match=f"has {len(PETS)} bytes, past the limit of 100"):
        FastSubs.from_hub("owner/big", max_bytes=100)
    assert hub.downloads() == []
    hub.add("owner/packed", {"lm.arpa.gz": gzip.compress(b"x" * 50_000 + b"\n" + PETS.encode())})
    with pytest.raises(ModelError, match=r"^owner/packed/lm.arpa.gz unpacks to more than the limit of 1,000"):
        FastSubs.from_hub("owner/packed", max_bytes=1000)
    assert best(FastSubs.from_hub("owner/big", max_bytes=len(PETS))) == "cat"


def test_a_broken_download_is_reported_and_can_be_tried_again(hub):
    hub.add("owner/lm", {"lm.arpa": PETS}, broken=["lm.arpa"])
    with pytest.raises(ModelError, match=r"download of owner/lm/lm.arpa failed"):
        FastSubs.from_pretrained("owner/lm")
    hub.add("owner/lm", {"lm.arpa": PETS})
    assert best(FastSubs.from_pretrained("owner/lm")) == "cat"


@pytest.mark.parametrize("how", ["network down", "HF_HUB_OFFLINE", "local_files_only"])
def test_offline_a_cached_model_opens_and_another_fails_without_retries(hub, monkeypatch, request, how):
    hub.add("owner/lm", {"language_model/lm.arpa": PETS}, "dataset")
    FastSubs.from_pretrained("owner/lm")
    hub.requests.clear()
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("the client retried"))
    if how == "network down":
        hub.stop()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", how == "HF_HUB_OFFLINE")
    if reset := getattr(huggingface_hub.utils, "reset_sessions", None):  # before 1.0, a session reads it once
        reset()
        request.addfinalizer(reset)
    assert best(FastSubs.from_pretrained("owner/lm", local_files_only=how == "local_files_only")) == "cat"
    with pytest.raises(ModelError, match="not in the cache"):
        FastSubs.from_pretrained("owner/other", local_files_only=how == "local_files_only")
    assert hub.requests == []


def test_a_saved_index_opens_from_the_hub_with_no_build(hub, pets, tmp_path, monkeypatch):
    saved = pets.save_pretrained(tmp_path / "upload")
    monkeypatch.setenv("FASTSUBS_CACHE", str(tmp_path / "unused"))
    hub.add("owner/lm", {saved.name: saved, "pets.arpa": PETS})
    assert best(FastSubs.from_pretrained("owner/lm")) == "cat"
    assert hub.downloads() == ["pets.fastsubs"]
    assert not (tmp_path / "unused").exists()


def test_a_pickle_fetches_its_own_commit_on_a_machine_without_the_index(hub, cache, tmp_path):
    hub.add("owner/lm", {"lm.arpa": PETS})
    shipped = pickle.dumps(FastSubs.from_pretrained("owner/lm"))
    hub.add("owner/lm", {"lm.arpa": COWS})
    shutil.rmtree(cache)
    shutil.rmtree(tmp_path / "home")
    assert best(pickle.loads(shipped)) == "cat"
