from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

import polywer_metric
from fastsubs_module import FastSubs
from tests.space.hub import ARPA


def test_the_routes_are_the_two_named_ones(client):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/polywer", "/fastsubs"}


def test_polywer_returns_the_librarys_result(client):
    assert (
        client.predict("a b c", "a x", api_name="/polywer") == polywer_metric.score("a x", "a b c").to_dict()
    )
    assert client.predict("मेरा computer", "मेरा कंप्यूटर", config="robust", api_name="/polywer")["sound"] == 1


def test_the_operators_model_judges_an_inexact_translation(client):
    row = {"reference": "شريت [car]", "prediction": "شريت السيارة", "translation": "شريت [سيارة]"}
    result = client.predict(**row, api_name="/polywer")
    assert result["translated"] == 1
    assert 0 < result["errors"] < 0.15


def test_fastsubs_returns_the_librarys_substitutes(client):
    expected = FastSubs.from_pretrained().substitutes("he drank a _ of water", 3, n=3)
    found = client.predict("He drank a ___ of water.", 3, api_name="/fastsubs")
    assert found == [substitute._asdict() for substitute in expected]


@pytest.mark.parametrize(
    ("route", "arguments", "sentence"),
    [
        ("/polywer", ["a [b", "a"], r"^The reference .*\.$"),
        ("/polywer", ["", "a"], "Type a reference"),
        ("/polywer", [["a"], "a"], "The reference must be text"),
        ("/polywer", ["a", "a" * 2_001], "limit of 2,000 characters"),
        ("/polywer", ["a", "a", "", "", "other"], "choose 'published' or 'robust'"),
        ("/polywer", ["a", "a", "", "", "robust", 7], "from 0 to 1"),
        ("/polywer", ["a", "a", "", "", "robust", 0.25, 0.85, "owner/model"], "not offered here"),
        ("/fastsubs", ["no blank"], "Mark the word to replace"),
        ("/fastsubs", ["___ and ___"], "only one"),
        ("/fastsubs", ["a ___", 101], "from 1 to 100"),
        ("/fastsubs", ["a " * 100 + "___"], "limit of 100 words"),
    ],
)
def test_a_refusal_is_a_sentence(client, route, arguments, sentence):
    with pytest.raises(AppError, match=sentence):
        client.predict(*arguments, api_name=route)


def test_a_visitors_model_is_never_a_path_and_never_costs_the_token(client, hub, tmp_path):
    (tmp_path / "lm.arpa").write_text(ARPA)
    hub.add("operator/private", {"lm.arpa": ARPA}, private=True)
    hub.requests.clear()
    for name, sentence in ((tmp_path / "lm.arpa", "not a Hub repository"), ("operator/private", "no such")):
        with pytest.raises(AppError, match=sentence):
            client.predict("red ___", model=str(name), api_name="/fastsubs")
    assert {request.token for request in hub.requests} == {None}


def test_an_input_that_names_a_url_is_not_fetched(server, hub):
    hub.requests.clear()
    file = {"path": f"{hub.url}/anything", "meta": {"_type": "gradio.FileData"}}
    route = f"{server}/gradio_api/call/polywer"
    event = httpx.post(route, json={"data": [file, "a"]}).json()["event_id"]
    assert "fetches no URL" in httpx.get(f"{route}/{event}").text
    assert not hub.requests


def test_twenty_clients_each_get_their_own_answer(server):
    def ask(number):
        client = Client(server, verbose=False, token=False)
        try:
            result = client.predict("a " * 20, "a " * number, api_name="/polywer")
            return result["hits"], len(client.predict("the ___", number, api_name="/fastsubs"))
        finally:
            client.close()

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(ask, range(1, 21))) == [(number, number) for number in range(1, 21)]
