"""Runs the main commands of whichever mmmonkey is installed, with no extras, in an empty folder."""

import json
import os
import subprocess
import sys
import tempfile
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

TEXT = "The cat sat on the mat.\nThe dog sat on the log.\nA cat saw the dog.\n" * 20
COMMANDS = [
    "--version",
    "build a.txt a.mmk --unit word --lowercase --documents line",
    "build a.txt a.mmk --unit word --lowercase --documents line",  # over the first
    "verify a.mmk --deep",
    "sample a.mmk -n 3 --model kneser-ney",
    "entropy a.mmk a.txt -n 1-3 --estimate",
    "compare a.mmk",
    "find a.mmk cat",
    "ngrams a.mmk -n 2",
    "repeats a.mmk --min-length 3",
    "overlap a.mmk a.txt --min-length 3 --html a.html",
    "score a.mmk a.txt",
    "export a.mmk a.arpa.gz -n 3",
    "chunk a.mmk",
    "bags a.mmk --save bags.txt",
    "upwrite a.mmk bags.txt up.mmk",
]
NEEDS = {
    "build a.txt b.mmk --tokenizer tokenizer.json": ("tokenizers", "tokenizers"),
    "build a.txt b.mmk --format parquet": ("pyarrow", "parquet"),
    "count a.mmk cat --scheduler tcp://127.0.0.1:1": ("distributed", "cluster"),
    "entropy a.mmk --plot a.png": ("matplotlib", "plot"),
    "serve a.mmk": ("uvicorn", "serve"),
    "bags a.mmk --method sequents": ("scipy", "scipy"),
}


def run(command, status=0):
    program = Path(sys.executable).with_name("mmmonkey")
    done = subprocess.run([program, *command.split()], capture_output=True, encoding="utf-8")
    assert done.returncode == status, f"{command}: {done.stderr}"
    return done


def main():
    Path("a.txt").write_text(TEXT)
    for command in COMMANDS:
        run(command)
    assert json.loads(run("count a.mmk the --json").stdout)["count"] == TEXT.lower().count("the ")
    for command, (package, extra) in NEEDS.items():
        assert not find_spec(package), f"{package} came with the core"
        assert f"`{extra}` extra" in run(command, status=1).stderr
    pages = "copies/html_page.css", "server/explorer/index.html", "server/explorer/app.js"
    for name in "py.typed", "__init__.pyi", "suffixes/_part.pyi", *pages:
        assert files("mmmonkey").joinpath(name).is_file()
    print(f"It works on Python {sys.version.split()[0]}, from {files('mmmonkey')}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            main()
        finally:
            os.chdir(Path(folder).parent)
