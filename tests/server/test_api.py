"""The server gives the command's rows, keeps its limits, and lets no stranger in."""

import json
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import httpx
import pytest
import schemathesis
from click.testing import CliRunner
from hypothesis import given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance
from serving import serving
from verb_cases import cases

import mmmonkey
from mmmonkey.cli import VERBS, verbs
from mmmonkey.server import limits
from mmmonkey.server.addresses import is_loopback
from mmmonkey.server.corpora import Corpora
from mmmonkey.server.replies import parsed, reply_to

pytestmark = pytest.mark.xdist_group("server")

DICE = random.Random(0)
WORDS = ["The", "the", "cat", "dog", "sat", "ran", "on", "a", "mat", "é", "."]
RECORDS = [{"text": " ".join(DICE.choices(WORDS, k=30)), "year": 1960 + n % 3} for n in range(30)]
ITEMS = ["the cat sat on a mat", RECORDS[4]["text"]]
WRITERS = {"build", "export", "upwrite", "clean", "serve", "completion"}
SLOW = {"index": "words", "count": 10**6, "length": 10**6, "order": 1, "top_p": 0.9, "seed": 0}
CASES = cases("the", "cat", ITEMS, "year", 1961)
SAME = [case for case in CASES if case.verb not in WRITERS | {"verify", "downwrite"}]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret-place")
    mmmonkey.build_from(RECORDS, folder / "words.mmk", unit="word")
    (folder / "ids").mkdir()
    for last, name in enumerate("ab", 4):
        mmmonkey.build_from([[1, 2, 3, 1, 2, last]], folder / f"ids/{name}.mmk")
    (folder / "items.txt").write_text("\n".join(ITEMS), "utf-8")
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder / "words.mmk", folder / "ids", "--timeout", 20) as server:
        yield server


@pytest.mark.parametrize(("verb", "keywords", "flags"), SAME, ids=[verb for verb, *_ in SAME])
def test_the_rows_are_the_commands(server, folder, monkeypatch, verb, keywords, flags):
    monkeypatch.chdir(folder)
    printed = CliRunner().invoke(verbs, f"{verb} words.mmk {flags} --json").stdout
    expected = [json.loads(line) for line in printed.replace("words.mmk", "words").splitlines()]
    if verb == "overlap":  # a request's items come from no file
        expected = [row | {"file": ""} for row in expected]
    assert server.ask(verb, index="words", **keywords) == expected != []


def test_the_table_of_cases_has_every_verb():
    assert {case.verb for case in CASES} == set(VERBS) - {"serve", "completion"}


@pytest.mark.parametrize("case", [case for case in CASES if case not in SAME], ids=lambda c: c.verb)
def test_the_command_writes_what_the_library_does(folder, case):
    Path("bags.txt").write_text("BAG: the cat")

    def taken():
        files = {path: path.read_bytes() for path in Path().iterdir() if path.name != "bags.txt"}
        list(map(Path.unlink, files))
        return files

    done = CliRunner().invoke(verbs, f"{case.verb} {folder / 'words.mmk'} {case.flags}")
    written, result = taken(), case.call(mmmonkey.open(folder / "words.mmk"))
    assert done.exit_code == 0, done.output
    assert taken() == written and bool(written) == (case.verb in WRITERS)
    if case.verb == "downwrite":
        assert result[0] == [{"text": done.stdout.strip()}]


def test_a_refusal_has_the_kind_of_the_librarys_error(server):
    for body, kind in ({"window": "5"}, "UsageError"), ({"query": [1]}, "WrongTypeError"):
        reply = server.client.post("/api/collocates", json={"index": "words", "query": "a"} | body)
        assert reply.json()["kind"] == kind


def test_every_verb_that_reads_is_described_and_takes_no_file(server):
    paths = server.client.get("/openapi.json").json()["paths"]
    assert {path.removeprefix("/api/") for path in paths} == set(VERBS) - WRITERS | {"indexes"}
    assert server.ask("verify", index="ids", deep=True) == []
    bags = {"PET": ["cat"]}
    assert server.ask("downwrite", index="words", bags=bags, text="PET") == [{"text": "cat"}]
    assert "bags" in server.ask("downwrite", 422, index="words", bags="items.txt", text="PET")
    assert "no keyword 'save'" in server.ask("bags", 422, index="words", save="bags.txt")


def test_an_offer_of_http_2_loses_no_body(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    for _ in range(2):
        reply = server.client.post("/api/ngrams", json={"index": "words", "top": 2}, headers=offer)
        assert len(reply.json()["rows"]) == 2


def test_a_summary_stands_beside_the_rows(server, folder):
    def reply(verb, **keywords):
        return server.client.post(f"/api/{verb}", json={"index": "words", **keywords}).json()

    total = sum(record["text"].split().count("cat") for record in RECORDS)
    assert reply("find", query="cat", limit=0) == {"rows": [], "total": total}
    found = mmmonkey.repeats(mmmonkey.open(folder / "words.mmk"), 3)
    assert reply("repeats", min_length=3)["share"] == found.share
    pairs = {pair for record in RECORDS for pair in pairwise(record["text"].split())}
    assert len(reply("ngrams", order=2, top=None)["rows"]) == len(pairs) > 20
    assert len(reply("ngrams", order=2)["rows"]) == 20


def test_behind_a_proxy_with_tls(server):
    headers = {"Host": "localhost:443", "Origin": "https://localhost"}
    assert (
        server.client.post("/api/info/", json={"index": "ids"}, headers=headers).status_code == 200
    )
    headers["Origin"] = "http://localhost"
    assert (
        server.client.post("/api/info", json={"index": "ids"}, headers=headers).status_code == 403
    )


def test_several_indexes_go_by_their_names(server):
    assert server.client.get("/api/indexes").json()["rows"] == [
        {"index": "words"},
        {"index": "ids"},
    ]
    counts = server.ask("count", index="ids", queries=[[1, 2], "2 3"])
    assert counts == [{"query": [1, 2], "count": 4}, {"query": "2 3", "count": 2}]
    for index in None, "../words.mmk":
        assert "'words', 'ids'" in server.ask("info", 422, index=index)
    assert "secret" not in server.ask("compare", 422, index="words", others=["ids"])


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "Invalid JSON"),
        (b'{"index": "words", "queries": ["\\ud800"]}', 422, "Invalid JSON"),
        (b"[" * 9999, 422, "Invalid JSON"),
        (b'{"index": "words", "queries": "cat"}', 422, "queries: "),
        (b'{"index": "words", "queries": ["a|"], "pattern": true}', 422, "character 2"),
        (b" " * (limits.BODY + 1), 413, "16 MiB"),
    ],
    ids=range(6),
)
def test_bad_input_is_refused_by_its_cause(server, body, status, cause):
    reply = server.client.post("/api/count", content=body)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text


def test_too_many_rows_are_refused_and_never_cut_short(folder, monkeypatch):
    corpora = Corpora.of(folder / "words.mmk")
    monkeypatch.setattr(limits, "ROWS", 900)
    assert reply_to(parsed("concordance", b""), corpora).status == 200
    for limit, value, cause in ("ROWS", 899, b"899 rows"), ("ANSWER", 999, b"MiB"):
        monkeypatch.setattr(limits, limit, value)
        status, body = reply_to(parsed("concordance", b""), corpora)
        assert (status, cause in body) == (422, True)


def test_no_request_that_the_description_suggests_is_a_server_error(folder):
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    with serving(folder / "words.mmk", "--timeout", 1) as server:
        description = server.client.get("/openapi.json").json()
        for path in description["paths"].values():  # or few requests would get past this keyword
            for body in filter(None, (each.get("requestBody") for each in path.values())):
                del body["content"]["application/json"]["schema"]["properties"]["index"]
        statuses = set()
        for operation in schemathesis.openapi.from_dict(description).get_all_operations():

            @settings(max_examples=settings().max_examples // 3)
            @given(operation.ok().as_strategy())
            def check(case):
                statuses.add(case.call_and_validate(server.url, checks=checks).status_code)

            check()
    assert statuses == {200, 422}


def working(server):
    """The workers that use the processor for a while."""
    before = {worker: worker.cpu_times().user for worker in server.process.children()}
    time.sleep(0.3)
    return [w for w, used in before.items() if w.is_running() and w.cpu_times().user > used]


def test_a_slow_query_holds_up_no_other_and_stops_when_its_client_leaves(server):
    body = json.dumps(SLOW).encode()
    head = b"POST /api/sample HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
    clients = [
        socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) for _ in range(3)
    ]
    for client in clients:
        client.sendall(head + body)
    assert server.ask("next", index="ids", context=[1])[0]["count"] == 4
    assert working(server)
    for client in clients:
        client.close()
    time.sleep(0.5)
    assert any(not working(server) for _ in range(30))


def test_a_slow_query_stops_when_its_time_ends_and_nothing_is_written(folder):
    Path("big.txt").write_text("abc " * 500_001)
    mmmonkey.build("big.txt", "big.mmk")
    with serving(folder / "words.mmk", "big.mmk", "--timeout", 4) as server:
        assert server.ask("score", index="big", texts=["abc"], order=2)[0]["events"] == 4
        assert "limit of 4 s" in server.ask("sample", 422, **SLOW)
        assert any(not working(server) for _ in range(30))
        with ThreadPoolExecutor(8) as pool:
            rows = pool.map(lambda n: server.ask("document", index="words", number=n), range(30))
            assert [row["text"] for [row] in rows] == [record["text"] for record in RECORDS]
    assert sorted(path.name for path in Path().iterdir()) == ["big.mmk", "big.txt"]


def test_only_its_own_host_and_origin_may_ask(server):
    own = server.url.rstrip("/")
    for headers, status in [
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"origin": own}, 200),
        ({"host": "rebound.example"}, 403),
        ({"host": "127.0.0.1.rebound.example"}, 403),
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
    ]:
        reply = server.client.post("/api/info", json={"index": "ids"}, headers=headers)
        assert reply.status_code == status, headers
        assert "access-control-allow-origin" not in reply.headers
        assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert server.client.get("/explorer/..%2Fapp.py").status_code == 404


def test_a_token_guards_all_but_the_explorers_files_and_damage_shows_no_path(tmp_path):
    mmmonkey.build_from(RECORDS * 20, "a.mmk", unit="word")
    data = bytearray(Path("a.mmk").read_bytes())
    data[len(data) // 2] ^= 1
    Path("a.mmk").write_bytes(data)
    with serving("a.mmk", MMMONKEY_TOKEN="open-sesame") as server:
        assert server.url.endswith("/#token=open-sesame")
        assert server.client.get("/").status_code == 200
        assert server.client.get("/api/indexes").status_code == 401
        for wrong in "", "Bearer open", "Basic open-sesame":
            server.client.headers["authorization"] = wrong
            assert "Bearer" in server.ask("info", 401)
        server.client.headers["authorization"] = "Bearer open-sesame"
        error = server.ask("verify", 409)
        assert "Damaged" in error and tmp_path.name not in error


def test_any_other_address_gets_a_token(folder, monkeypatch):
    assert not any(map(is_loopback, ["0.0.0.0", "::", "192.0.2.1", "example.org"]))
    monkeypatch.setattr("mmmonkey.server.serve.is_loopback", lambda address: False)
    monkeypatch.setattr("uvicorn.Server.run", lambda self, sockets: None)
    urls = []
    for _ in range(2):
        mmmonkey.serve(folder / "words.mmk", port=0, announce=urls.append)
    assert len({url.partition("#token=")[2] for url in urls} - {""}) == 2


def test_a_port_that_is_taken_is_named(server, folder, run):
    port = httpx.URL(server.url).port
    assert f"port {port}" in run("serve", folder / "words.mmk", "--port", port, status=1).stderr


def test_an_index_that_is_copied_over_is_refused_and_the_others_go_on(folder):
    mmmonkey.build_from(RECORDS, "a.mmk", unit="word")
    with serving("a.mmk", folder / "ids") as server:
        assert server.ask("count", index="a", queries=["zebra"])[0]["count"] == 0
        Path("a.mmk").write_bytes(b"")
        assert "Replaced" in server.ask("count", 409, index="a", queries=["the cat"])
        assert "Replaced" in server.ask("next", 409, index="a", context="the")
        assert server.ask("next", index="ids", context=[1])[0]["count"] == 4
        assert "greater than" in server.ask("count", 422, index="ids", queries=[[1, -1]])


def test_every_index_can_be_asked_by_its_name():
    paths = ["a.mmk", "b/a.mmk", "a.mmk.mmk"]
    Path("b").mkdir()
    for size, path in enumerate(paths, 1):
        mmmonkey.build_from(["x" * size], path)
    corpora = Corpora.of(paths)
    tokens = {name: corpora.named(name).info.tokens for name in corpora.names}
    assert tokens == {"a": 1, "a-2": 2, "a.mmk": 3}
    assert corpora.named("a-2.mmk").info.tokens == 2


def test_a_compact_index_says_why_it_cannot_answer(tmp_path):
    mmmonkey.build_from(RECORDS, "a.mmk", unit="word", compact=True)
    with serving("a.mmk") as server:
        error = server.ask("repeats", 422)
    assert "is compact" in error and tmp_path.name not in error
