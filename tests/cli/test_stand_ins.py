"""A text in place of an index takes `build`'s options, and leaves nothing behind."""

import json
import os
import subprocess
import sys
from pathlib import Path

from saving import saved
from test_first_minute import typed

import mmmonkey

SENTENCES = "the boat left\nthe tide turned\n"


def test_the_advice_for_an_encoding_can_be_followed():
    saved("a.txt", "café café".encode("cp1252"))
    assert "--encoding" in typed("count a.txt é", 1).stderr
    assert json.loads(typed("count a.txt é --encoding cp1252 --json").stdout)["count"] == 2
    assert json.loads(typed("score a.txt a.txt --encoding cp1252 --json").stdout)["unknown"] == 0


def test_a_verbs_own_option_stays_with_its_file():
    saved("a.txt", "one café"), saved("b.txt", "one café".encode("cp1252"))
    assert json.loads(typed("overlap a.txt b.txt --encoding cp1252 --json").stdout)["share"] == 1


def test_it_is_as_if_it_had_been_built():
    saved("a.txt", SENTENCES)
    for command, own, built in (
        ("concordance {}", "-n 3", "-n 3"),
        ("ngrams {} -n 2", "--spaces drop --documents line", "--spaces drop --documents line"),
        ("score {} a.txt --documents line", "--unit word", "--unit word --documents line"),
    ):
        typed(f"build a.txt a.mmk {built}")
        assert (
            typed(f"{command.format('a.txt')} {own}").stdout
            == typed(command.format("a.mmk")).stdout
        )
    assert "--encoding is for a text" in typed("count a.mmk a --encoding cp1252", 2).stderr
    assert "-n is for a text" in typed("concordance a.mmk -n 2", 2).stderr


def test_export_takes_each_line_for_a_sentence():
    typed(f"export {saved('a.txt', SENTENCES)} a.arpa --unit word -n 2")
    model = Path("a.arpa").read_text()
    assert "left </s>" in model and "left the" not in model


def test_keyness_ranks_words():
    saved("a.txt", "boat boat tide"), saved("b.txt", "tide tide boat")
    assert [row.text for row in mmmonkey.keyness("a.txt", "b.txt", top=1)] == ["boat", "tide"]
    assert len(mmmonkey.keyness("a.txt", "b.txt", top=1, unit="char")[0].text) == 1


def test_the_next_run_removes_what_a_killed_one_left(run):
    saved("a.txt", SENTENCES * 9), os.mkdir("temporary")
    environment = os.environ | {"TMPDIR": os.path.abspath("temporary")}
    command = [sys.executable, "-m", "mmmonkey", "count", "a.txt", "--from", "-"]
    pipes = dict.fromkeys(["stdin", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=environment, **pipes) as process:
        process.stderr.readline()
        process.kill()
    assert list(Path("temporary").glob("*/a.mmk"))
    run("count", "a.txt", "a", env=environment)
    assert os.listdir("temporary") == []
