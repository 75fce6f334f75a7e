"""What every verb makes of its options and paths, what its JSON holds, and how it is stopped."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest

import mmmonkey
from mmmonkey.cli import VERBS, main, verbs
from mmmonkey.terminal.rows import print_rows


@pytest.mark.parametrize("verb", VERBS)
def test_no_option_drops_a_value(verb):
    for option in verbs.get_command(None, verb).params:
        if isinstance(option, click.Option) and not (option.is_flag or option.multiple):
            first, second = option.opts[0], option.opts[-1]
            with pytest.raises(click.UsageError, match=r"Give -\S+ 1 or -\S+ 2, not both"):
                verbs([verb, first, "1", "a.mmk", second, "2"], standalone_mode=False)


def test_options_that_agree_or_add_up_are_taken(run):
    mmmonkey.build_from(["ab", "cd", "-n"], "a.mmk")
    assert "--json or --csv" in run("count", "a.mmk", "a", "--json", "--csv", status=2).stderr
    run("ngrams", "a.mmk", "-n2", "--order=3", status=2)
    assert run("ngrams", "a.mmk", "-n2", "--order=02", "--json", "--json").stdout.count("\n") == 3
    either = run("documents", "a.mmk", "--any-of", "a", "--any-of", "c", "--json")
    assert either.stdout.count("\n") == 2
    assert run("count", "a.mmk", "--json", "--", "--csv", "--json").stdout.count("\n") == 2


def test_on_windows_only_paths_are_expanded(monkeypatch, capsys):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    def typed(*words):
        monkeypatch.setattr("sys.argv", ["mmmonkey", *words])
        with pytest.raises(SystemExit, match="0"):
            main()
        return capsys.readouterr().out

    monkeypatch.setattr("click.core.os", Windows())
    monkeypatch.setattr("mmmonkey.cli.parameters.WINDOWS", True)
    monkeypatch.setattr("mmmonkey.cli.heed_interrupts", lambda: None)
    monkeypatch.setattr("warnings.formatwarning", None)
    monkeypatch.setenv("HOME", os.getcwd())
    Path("a.txt").write_text("* ~ $HOME *")
    Path("b.txt").write_text("*.txt")
    Path("x1.mmk").write_text("precious")
    typed("build", "*.txt", "~/x[1].mmk")
    assert Path("x1.mmk").read_text() == "precious"
    lines = typed("count", "$HOME/x[1].mmk", "*", "~", "$HOME", "*.txt", "--json").splitlines()
    assert [json.loads(line)["count"] for line in lines] == [3, 1, 1, 1]


@pytest.mark.parametrize("style", ["json", "csv"])
def test_json_holds_no_nan_at_any_depth(capsys, style):
    metadata = {"a": [1.5, {"b": float("nan")}], "c": float("-inf"), "d": "NaN"}
    print_rows(["spans"], [{"spans": metadata}], style)
    last = capsys.readouterr().out.splitlines()[-1]
    found = (
        json.loads(last)["spans"] if style == "json" else json.loads(next(csv.reader([last]))[0])
    )
    assert found == {"a": [1.5, {"b": None}], "c": None, "d": "NaN"}


def interrupted(code):
    """Ctrl-C, once the program is well into a call that would take minutes."""
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == b"busy\n"
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.3)
            child.send_signal(signal.SIGINT)
            return child.wait(10), child.stderr.read().decode()
        finally:
            child.kill()


def test_ctrl_c_ends_a_command_inside_a_library_call():
    assert interrupted(
        "import hashlib, sys\n"
        "from mmmonkey.cli import command_for, main\n"
        "def endless(**_):\n"
        "    print('busy', flush=True)\n"
        "    hashlib.pbkdf2_hmac('sha512', b'', b'', 2**31 - 1)\n"
        "command_for('info').callback, sys.argv[1:] = endless, ['info', 'a.mmk']\n"
        "main()"
    ) == (130, "Interrupted.\n")


def test_ctrl_c_reaches_a_program_inside_a_kernel():
    mmmonkey.build_from(["N" * 1_000_000], "a.mmk")
    _, said = interrupted(
        "from mmmonkey import KneserNey, open\n"
        "model = KneserNey(open('a.mmk'), 100_000, threads=1)\n"
        "print('busy', flush=True)\n"
        "model.probability('N' * 100_000, 'N')"
    )
    assert said.endswith("KeyboardInterrupt\n")
