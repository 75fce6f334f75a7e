"""Builds on a cluster, beside plain ones."""

import json
from pathlib import Path

import pytest
from distributed import LocalCluster

import mmmonkey

TEXT = "The  “Café”\tis shut,\r\nsaid Zoe\u0308 ({0}).\n\n  CAFE\u0301 no.{0} isn’t. "


@pytest.fixture(scope="module")
def address():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize(
    "options",
    [{"unit": "word"}, {"unit": "char", "spaces": "drop"}, {"unit": "word", "compact": True}],
    ids=str,
)
def test_documents_and_hits_show_the_text_as_it_was_given(address, monkeypatch, options):
    monkeypatch.setattr("mmmonkey.building.input_shares.SMALLEST_TASK", 500)
    *records, last = texts = [TEXT.format(number) for number in range(40)]
    Path("a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in records))
    Path("b.txt").write_bytes(last.encode())
    mmmonkey.build(["a.jsonl", "b.txt"], "plain.mmk", lowercase=True, **options)
    mmmonkey.build(["a.jsonl", "b.txt"], "shards", lowercase=True, scheduler=address, **options)
    mmmonkey.build("shards", "again", scheduler=address)
    plain = mmmonkey.open("plain.mmk")
    for index in mmmonkey.open("shards"), mmmonkey.open("again"):
        assert index.info.files == 2
        documents = [index.document(number) for number in range(40)]
        assert [document.text for document in documents] == texts
        assert documents == [plain.document(number) for number in range(40)]
        hits = mmmonkey.find(index, "café", 99).hits
        assert [hit.match for hit in hits] == ["Café", "CAFE\u0301"] * 40
        assert hits == mmmonkey.find(plain, "café", 99).hits


def test_shards_are_not_counted_with_the_indexes_that_they_come_from(address):
    Path("shelf").mkdir()
    mmmonkey.build_from(["cat"], "shelf/1.mmk")
    mmmonkey.build("shelf", "shards", scheduler=address)
    mmmonkey.build(Path("shards").glob("*.mmk"), "shards", scheduler=address, overwrite=True)
    assert [mmmonkey.open(folder).count("cat") for folder in ("shelf", "shards")] == [1, 1]
    mmmonkey.build("shelf/1.mmk", "shelf", scheduler=address, overwrite=True)
    with pytest.raises(mmmonkey.CollectionError, match="twice"):
        mmmonkey.open("shelf")
