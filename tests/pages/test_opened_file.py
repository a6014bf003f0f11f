import pytest
import streamlit as st

from cvcore import Spec
from pages.shared import hosts
from pages.shared.state import opened
from tests.examples import customers
from tests.pages.app import open_page, result_of, visit_of

PRIVATE = {"server.address": "127.0.0.1", "server.allowedHosts": ["localhost", "127.0.0.1"]}


@pytest.fixture
def options(monkeypatch):
    told, usual = dict(PRIVATE), st.get_option
    monkeypatch.setattr(st, "get_option", lambda name: told[name] if name in told else usual(name))
    return told


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(opened, "_offer", None)
    customers(80).to_csv(tmp_path / "mine.csv", index=False)
    opened.offer(tmp_path / "mine.csv", Spec(problem={"target": "contract"}, models=["tree"]))


def test_on_this_machine_the_plain_address_opens_the_file_with_its_choices(options, file):
    result = result_of(open_page())
    assert (result.problem.table.name, result.problem.target, result.name()) == ("mine.csv", "contract", "tree")
    assert visit_of(open_page(data="wine")).source == "wine"


def test_among_others_only_the_key_opens_it_and_no_copied_link_has_the_key(options, file):
    options["server.allowedHosts"] = ["localhost", "class.example"]
    mine = open_page(open=opened.query().partition("=")[2])
    assert visit_of(mine).upload.name == "mine.csv" and "open" not in mine.query_params
    for link in ({"open": "é"}, visit_of(mine).address):
        assert visit_of(open_page(**link)).upload is None


@pytest.mark.parametrize(
    ("told", "address", "private"),
    [
        ({}, "http://localhost:8600", True),
        ({"server.address": "::1", "server.allowedHosts": ["::1"]}, "http://[::1]:8600", True),
        ({"server.address": "0.0.0.0", "server.baseUrlPath": "/cv/"}, "http://localhost:8600/cv", False),
        ({"server.address": "192.0.2.1", "server.allowedHosts": ["192.0.2.1"]}, "http://192.0.2.1:8600", False),
        ({"server.address": "192.0.2.1", "server.allowedHosts": ["box.example"]}, "http://box.example:8600", False),
        ({"server.allowedHosts": ["*"], "server.sslCertFile": "cert.pem"}, "https://localhost:8600", False),
        ({"server.enableCORS": False}, "http://localhost:8600", False),
    ],
)
def test_the_address_is_one_that_the_server_answers_to(options, told, address, private):
    options |= told | {"browser.serverPort": 8600}
    assert (hosts.served_address(), hosts.is_private()) == (address, private)
