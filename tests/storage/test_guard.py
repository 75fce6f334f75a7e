"""Where output may go, who may read it, and whose fault a failure is."""

import gzip
import os
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import mmmonkey
from mmmonkey.models import frequent_contexts

TEXT = "the cat sat on the mat and the dog sat on the cat"
NAMES = {"export": "o.arpa", "report": "o.html", "plot": "o.svg", "bags": "o.txt", "up": "o.mmk"}
each_writer = pytest.mark.parametrize("writer", NAMES)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def corpus():
    Path("home").mkdir()
    mmmonkey.build_from([TEXT], "home/i.mmk", unit="word")
    return Path("home/i.mmk")


def write(writer, corpus, target):
    index = mmmonkey.open(corpus)
    match writer:
        case "export":
            mmmonkey.export(index, target, 2)
        case "report":
            mmmonkey.write_report(index, [TEXT], mmmonkey.overlap(index, [TEXT], 2), target)
        case "plot":
            mmmonkey.plot(mmmonkey.entropy_table(index, 1), target)
        case "bags":
            mmmonkey.save_bags(mmmonkey.bags(index, 2), target)
        case "up":
            mmmonkey.upwrite(index, {"PET": "cat dog"}, target)


def mode(path):
    return os.stat(path).st_mode & 0o777


@each_writer
@pytest.mark.parametrize("how", ["own file", "symbolic link", "hard link"])
def test_no_output_replaces_its_input_or_another_file(corpus, writer, how):
    target = Path(NAMES[writer])
    if how == "own file":
        target.write_text("<?xml?><html>precious")
    else:
        (os.symlink if how == "symbolic link" else os.link)(corpus, target)
    before = target.read_bytes()
    with pytest.raises(mmmonkey.Error, match=r"left alone|part of the corpus"):
        write(writer, corpus, target)
    assert target.read_bytes() == before
    assert sorted(os.listdir()) == ["home", target.name]


@pytest.mark.parametrize("writer", ["export", "report", "plot", "bags"])
def test_nor_an_index_whatever_its_name(corpus, writer):
    Path(NAMES[writer]).write_bytes(corpus.read_bytes())
    with pytest.raises(mmmonkey.ForeignFileError):
        write(writer, corpus, NAMES[writer])
    assert mmmonkey.open(NAMES[writer]).count("cat") == 2


@pytest.mark.parametrize(
    ("writer", "name"),
    [
        *(("export", name) for name in ("a.jsonl", "a.arpa.mmk", "a.arpanet.txt", "a.CSV.gz")),
        ("export", "a.arpa.zip"),
        ("report", "a.html.gz"),
        ("report", "a.mmk"),
        ("bags", "a.csv"),
        ("up", "a.txt"),
    ],
)
def test_a_name_that_says_another_kind_is_refused(corpus, writer, name):
    with pytest.raises(mmmonkey.UsageError, match="end its name in"):
        write(writer, corpus, name)
    assert os.listdir() == ["home"]


@pytest.mark.parametrize(
    ("writer", "name"),
    [
        *NAMES.items(),
        *(("export", name) for name in ("model", "a.lm.gz", "a.txt.arpa.zst", "a.ARPA.XZ")),
        ("plot", "a.png"),
        ("plot", "a.pdf"),
        ("up", "a.v2"),
    ],
)
def test_our_own_output_is_replaced(corpus, writer, name):
    write(writer, corpus, name)
    first = os.stat(name)
    write(writer, corpus, name)
    assert not os.path.samestat(first, os.stat(name))
    assert mode(name) == 0o644


@pytest.mark.parametrize(
    "content", [gzip.compress(b"precious", mtime=0), gzip.compress(b"precious", mtime=0)[:12]]
)
def test_a_packed_file_is_judged_by_what_it_holds(corpus, content):
    Path("a.arpa.gz").write_bytes(content)
    with pytest.raises(mmmonkey.ForeignFileError):
        write("export", corpus, "a.arpa.gz")


@pytest.mark.parametrize("verb", ["entropy", "compare"])
def test_a_plot_that_is_being_measured_is_refused_before_it_is_read(corpus, run, verb):
    Path("figures").mkdir()
    write("plot", corpus, "figures/f.png")  # as text, it could not even be decoded
    for source in "figures/f.png", "figures":
        assert "one of the inputs" in run(verb, source, "--plot", "figures/f.png", status=1).stderr


def test_a_plot_may_stay_in_its_collections_folder(corpus):
    mmmonkey.build_from([TEXT + " again"], "home/j.mmk", unit="word")
    for _ in range(2):
        mmmonkey.plot(mmmonkey.entropy_table("home", 1), "home/f.svg")
    assert sorted(os.listdir("home")) == ["f.svg", "i.mmk", "j.mmk"]


def test_a_refusal_comes_before_the_work(corpus, monkeypatch):
    monkeypatch.delattr("mmmonkey.models.arpa.KneserNey")
    monkeypatch.delattr("mmmonkey.structure.bags.upwrite.match_bags")
    Path("taken").write_text("precious")
    for writer in "export", "up":
        for target in "taken", "nowhere/new", "new.csv":
            with pytest.raises(mmmonkey.Error):
                write(writer, corpus, target)


@each_writer
@pytest.mark.parametrize(
    ("file", "folder", "expected"),
    [(0o600, 0o755, 0o600), (0o644, 0o700, 0o600), (0o640, 0o755, 0o640), (0o604, 0o755, 0o600)],
)
def test_output_is_no_more_readable_than_its_source(corpus, writer, file, folder, expected):
    corpus.chmod(file)
    corpus.parent.chmod(folder)
    os.symlink(corpus, "link")
    write(writer, "link", target := NAMES[writer])
    assert mode(target) == expected
    os.chmod(target, 0o644)
    write(writer, corpus, target)
    assert mode(target) == expected


def test_a_private_folder_around_both_takes_nothing_away(corpus):
    corpus.parent.chmod(0o700)
    write("export", corpus, "home/a.arpa")
    assert mode("home/a.arpa") == 0o644


def test_one_private_file_of_a_collection_is_enough(corpus, monkeypatch):
    monkeypatch.setattr("mmmonkey.index.readers.side_cache.WORTH_KEEPING", 0)
    mmmonkey.build_from(["a secret"], "home/j.mmk", unit="word")
    os.chmod("home/j.mmk", 0o600)
    write("export", "home", "a.arpa")
    assert [mode(path) for path in ["a.arpa", *Path("home").glob("*.stats")]] == [0o600] * 3


def test_another_group_gets_nothing(corpus):
    if os.geteuid():
        pytest.skip("only root can give a file to any group")
    os.chown(corpus, -1, 4321)
    corpus.chmod(0o640)
    write("export", corpus, "a.arpa")
    assert mode("a.arpa") == 0o600
    os.chown("a.arpa", -1, 4321)
    os.chmod("a.arpa", 0o640)
    write("export", corpus, "a.arpa")
    assert (mode("a.arpa"), os.stat("a.arpa").st_gid) == (0o640, 4321)


def test_an_access_list_is_not_taken_for_the_group(corpus):
    owner, one_user, group, mask, others = 1, 2, 4, 16, 32
    entries = [(owner, 6, 0), (one_user, 4, 4321), (group, 0, 0), (mask, 4, 0), (others, 0, 0)]
    packed = b"".join(struct.pack("<HHI", *entry) for entry in entries)
    try:
        os.setxattr(corpus, "system.posix_acl_access", struct.pack("<I", 2) + packed)
    except (OSError, AttributeError):
        pytest.skip("there are no access control lists here")
    write("export", corpus, "a.arpa")
    assert (mode(corpus), mode("a.arpa")) == (0o640, 0o600)


def test_the_commands_heed_all_their_inputs(corpus, run):
    Path("secret.txt").write_text("PET: cat dog")
    os.chmod("secret.txt", 0o600)
    run("upwrite", corpus, "secret.txt", "up.mmk")
    run("bags", "up.mmk", "--count", 2, "--save", "bags.txt")
    run("entropy", corpus, "secret.txt", "--plot", "a.svg")
    assert list(map(mode, ["up.mmk", "bags.txt", "a.svg"])) == [0o600] * 3


def test_an_index_is_no_more_readable_than_its_corpus(run):
    Path("texts/inner").mkdir(parents=True)
    for name in "texts/a.txt", "texts/inner/b.txt":
        Path(name).write_text(TEXT)
    mmmonkey.build("texts", "a.mmk")
    assert mode("a.mmk") == 0o644
    os.chmod("texts/inner", 0o700)
    mmmonkey.build("texts", "a.mmk")
    mmmonkey.build("a.mmk", "again.mmk")
    os.chmod("texts/a.txt", 0o600)
    with open("texts/a.txt") as file:
        run("build", "-", "redirected.mmk", stdin=file)
    run("build", "-", "piped.mmk", input=TEXT)
    run("overlap", "piped.mmk", "texts/a.txt", "--html", "a.html")
    assert list(map(mode, ["a.mmk", "again.mmk", "redirected.mmk", "a.html"])) == [0o600] * 4
    assert mode("piped.mmk") == 0o644


def test_a_report_does_not_replace_the_page_that_it_is_about(corpus, run):
    write("report", corpus, "p.html")
    done = run("overlap", corpus, "p.html", "--html", "p.html", status=1)
    assert "one of the inputs" in done.stderr and not done.stdout


def test_a_draft_is_private():
    def documents():
        yield from "ab"
        assert list(map(mode, Path().glob(".*"))) == [0o600]

    mmmonkey.build_from(documents(), "a.mmk")
    assert mode("a.mmk") == 0o644


@pytest.mark.parametrize("failure", [FileNotFoundError(2, "lost", "mine.txt"), KeyError("mine")])
@pytest.mark.parametrize("call", ["build", "bags", "words"])
def test_the_callers_exception_stays_the_callers(corpus, call, failure):
    def failing(item):
        yield from [item] * 3
        raise failure

    with pytest.raises(type(failure)) as caught:
        if call == "build":
            mmmonkey.build_from(failing("text"), "a.mmk")
        elif call == "bags":
            mmmonkey.save_bags(failing(("PET", "cat")), "a.txt")
        else:
            mmmonkey.save_bags({"PET": failing("cat")}, "a.txt")
    assert caught.value is failure and failure.__context__ is None
    assert os.listdir() == ["home"]


@pytest.fixture
def passes(monkeypatch):
    """Lists the passes that models make over a corpus, whose results go to side files."""
    made, real = [], frequent_contexts._entries

    def slow_entries(*arguments):
        made.append(arguments)
        time.sleep(0.05)
        return real(*arguments)

    monkeypatch.setattr("mmmonkey.index.readers.side_cache.WORTH_KEEPING", 0)
    monkeypatch.setattr(frequent_contexts, "_entries", slow_entries)
    return made


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: bytes(64) + good[64:],
        lambda good: b"rubbish!" + good[8:],
        lambda good: bytes(len(good)),
        lambda good: good[:3],
        lambda good: b"",
    ],
)
def test_a_damaged_side_file_is_made_again_once(corpus, passes, damage):
    mmmonkey.KneserNey(mmmonkey.open(corpus), 2)
    good = (side := Path("home/i.mmk.kneser-ney-2.stats")).read_bytes()
    side.write_bytes(damage(good))
    for _ in range(2):
        mmmonkey.KneserNey(mmmonkey.open(corpus), 2)
    assert (len(passes), side.read_bytes()) == (2, good)


def test_a_side_file_does_not_replace_an_index(corpus, passes):
    os.symlink("i.mmk", "home/i.mmk.kneser-ney-2.stats")
    Path("home/i.mmk.starts.stats").write_bytes(before := corpus.read_bytes())
    assert mmmonkey.KneserNey(mmmonkey.open(corpus), 2).score([TEXT]).unknown == 0
    assert [path.read_bytes() for path in Path("home").iterdir()] == [before] * 3


@pytest.mark.parametrize("shared", [True, False], ids=["one handle", "a handle each"])
def test_one_of_four_threads_makes_the_model(corpus, passes, shared):
    index, together = mmmonkey.open(corpus), threading.Barrier(4)

    def perplexity(_):
        own = index if shared else mmmonkey.open(corpus)
        together.wait()
        return mmmonkey.KneserNey(own, 2).score([TEXT]).perplexity

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(perplexity, range(4)))) == 1
    assert len(passes) == 1


def test_arpa_words_are_safe_and_distinct(index_of):
    import kenlm

    spellings = {
        "#0": "\\#0",
        "\\#0": "\\\\#0",
        "<eps>": "\\<eps>",
        "#tag": "#tag",
        "a\0b": "a<U+0000>b",
        "a<U+0000>b": "a<U+003C>U+0000>b",
        "\x1b\x7f": "<U+001B><U+007F>",
    }
    index = index_of(text := " ".join(spellings), unit="whitespace", verbatim=True)
    assert mmmonkey.arpa_words(index, text) == list(spellings.values())
    mmmonkey.export(index, "a.arpa", 2)
    scores = kenlm.Model("a.arpa").full_scores(" ".join(spellings.values()))
    assert not any(unknown for _, _, unknown in scores)


def test_export_tells_of_an_order_that_decoders_refuse(corpus, run):
    assert "order 6" in run("export", corpus, "a.arpa", "-n", 7).stderr
