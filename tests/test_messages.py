"""The library's errors name keywords, and the command's name flags."""

import ast
import pickle
import re
from pathlib import Path

import forge
import pytest
from hub import save_words

import mmmonkey

PACKAGE = Path(mmmonkey.__file__).parent


def literals(node):
    """Except those meant for the command: one side of `worded`, examples, and flags themselves."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    called = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    if called != "verb" and getattr(node, "arg", "") != "flags":
        for child in node.args[:1] if called == "worded" else ast.iter_child_nodes(node):
            yield from literals(child)


def test_no_message_of_the_library_has_a_flag():
    paths = [path for path in PACKAGE.rglob("*.py") if "cli" not in path.parts]
    assert paths
    for path in paths:
        for text in literals(ast.parse(path.read_text("utf-8"))):
            unquoted = re.sub("`[^`]*`", "", text)
            assert not re.search(r"(?<![\w-])--[a-z]{2}| --$", unquoted), (path, text)


@pytest.mark.parametrize("own", ["--field", "field=", 'errors="replace"', "{0}"])
def test_a_users_text_that_looks_like_an_option_stays(run, own):
    Path("a.csv").write_text("--unit,unit=\na,b\n")
    with pytest.raises(mmmonkey.InputError) as caught:
        mmmonkey.build("a.csv", "a.mmk", field=own)
    copy = pickle.loads(pickle.dumps(caught.value))
    printed = run("build", "a.csv", "a.mmk", f"--field={own}", status=1).stderr
    assert printed == f"Error: {copy.for_command()}\n"
    for message, name in (str(copy), "field="), (printed, "--field"):
        assert re.search(
            f"{re.escape(repr(own))}; choose with {name} from: .*--unit.*unit=", message
        )


def test_the_advice_on_a_file_that_is_left_out(run):
    Path("folder").mkdir()
    Path("folder/a.dat").write_bytes(bytes(range(256)))
    for source in "folder", "folder/a.dat":
        with pytest.raises(mmmonkey.InputError, match="give their dtype=;") as caught:
            mmmonkey.build(source, "a.mmk")
        assert "their --dtype;" in pickle.loads(pickle.dumps(caught.value)).for_command()
        assert ascii(caught.value) == repr(caught.value)  # none of a message's marks is left
        assert "their --dtype;" in run("build", source, "a.mmk", status=1).stderr


@pytest.mark.parametrize("section", ["classes", "tokenizer"])
def test_damage_to_what_cuts_queries_names_its_file(section):
    save_words("a", "b", "?")
    options = {"tokenizer": "tokenizer.json"} if section == "tokenizer" else {"unit": "word"}
    mmmonkey.build_from(["a b"], "a.mmk", **options)
    sections, settings = forge.read(Path("a.mmk").read_bytes())
    sections[0, section] = sections[0, section][1:]
    Path("b.mmk").write_bytes(forge.write(sections, settings))
    with pytest.raises(mmmonkey.DamagedIndexError, match=r"^b\.mmk is damaged"):
        mmmonkey.open("b.mmk").count("a")
