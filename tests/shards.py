"""Records of any shape, saved in each format and read back, by other libraries than ours."""

import csv
import datetime
import decimal
import io
import json
import uuid
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from xopen import xopen

WORDS = ["a", "Heron", "ÉTÉ", "7", "+", "?!", "😀", "猫", "e\u0301", '"q"', "a,b", "\\", "it’s"]
GAPS = [" ", " ", " ", "\n", "\n\n", "\r\n", "\t", " \n ", "\u2028", "\u00a0"]
ODD_TEXTS = ["", " ", "\n", "😀😀", "?!", "\u200b", "a\n\n", "\n\na", " a \n \n"]
KEYS = ["id", "a", "b.c", "é", "", "source", "meta", "role", 'q"', "n"]


def text(rng):
    if rng.random() < 0.25:
        return rng.choice(ODD_TEXTS)
    return "".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(rng.randint(1, 12)))[:-1]


def value(rng, depth=0):
    match rng.randrange(6 if depth < 3 else 4):
        case 0:
            return rng.choice([None, True, False, 0, -7, 2**53 + 1, 10**30, 1.0, 0.1, -1e300])
        case 1:
            return rng.choice([float("nan"), float("inf"), -float("inf"), 5e-324, "NaN"])
        case 2 | 3:
            return text(rng)
        case 4:
            return [value(rng, depth + 1) for _ in range(rng.randrange(3))]
    return around(rng, {}, depth + 1)


def around(rng, fields, depth=0):
    """An object that has these fields among others, in any order."""
    items = [(key, value(rng, depth)) for key in rng.sample(KEYS, rng.randrange(4))]
    items += fields.items()
    rng.shuffle(items)
    return dict(items)


def maybe(rng, make):
    return None if rng.random() < 0.1 else make(rng)


def turns(rng):
    return [around(rng, {"content": maybe(rng, text)}) for _ in range(rng.randrange(4))]


# For each layout: its fields, and a way to make a record.
LAYOUTS = {
    "flat": (["text"], lambda rng: around(rng, {"text": maybe(rng, text)})),
    "two": (["q", "ans"], lambda rng: around(rng, {"q": text(rng), "ans": maybe(rng, text)})),
    "chat": (["messages.content"], lambda rng: around(rng, {"messages": maybe(rng, turns)})),
    "nested": (
        ["doc.title", "doc.body.text", "choices"],
        lambda rng: around(
            rng,
            {
                "doc": around(rng, {"title": text(rng), "body": around(rng, {"text": text(rng)})}),
                "choices": [[text(rng), None], [], text(rng)][: rng.randrange(4)],
            },
        ),
    ),
}

PARIS = datetime.timezone(datetime.timedelta(hours=2))
TYPES = [
    (pa.int8(), [-128, 5]),
    (pa.uint64(), [2**64 - 1, 0]),
    (pa.float16(), [0.5, 0.1]),
    (pa.float32(), [0.1, 3e38, float("inf")]),
    (pa.float64(), [0.1, float("nan"), -0.0]),
    (pa.bool_(), [True, False]),
    (pa.null(), [None]),
    (pa.large_string(), ["", "é"]),
    (pa.string_view(), ["longer than twelve bytes", "b"]),
    (pa.binary(), [b"abc", b"\xff\0", b""]),
    (pa.binary(2), [b"ab", b"\0\0"]),
    (pa.decimal128(30, 9), [decimal.Decimal("1E-9"), decimal.Decimal(10**20)]),
    (pa.date32(), [0, -700_000, 5_000_000]),
    (pa.time64("ns"), [1, 86_399_999_999_999]),
    (pa.time32("ms"), [1, 4_000_000]),
    (pa.timestamp("ns"), [1, 1_700_000_000_123_456_789]),
    (pa.timestamp("us", "Europe/Amsterdam"), [-(4 * 10**15), 10**15]),
    (pa.timestamp("ms", "+05:30"), [0, 2**60]),
    (pa.duration("ms"), [-5, 90_000]),
    (pa.uuid(), [uuid.UUID(int=7).bytes]),
    (pa.json_(), ['{"a": 1}']),
    (pa.dictionary(pa.int8(), pa.string(), ordered=True), ["low", "high", "mid"]),
]


def typed(rng, depth=0):
    """An Arrow type, and a way to make its values."""
    kind = rng.randrange(8 if depth < 2 else 1)
    if kind < 5:
        own, values = rng.choice(TYPES[:-3] if depth else TYPES)
        if depth and own in (pa.string_view(), pa.null()):
            own, values = TYPES[0]
        return own, lambda: rng.choice([*values, None])
    inner, make = typed(rng, depth + 1)
    if kind == 5:
        return pa.list_(inner), lambda: [make() for _ in range(rng.randrange(3))]
    if kind == 6:
        return pa.struct([("x", inner), ("y", pa.int8())]), lambda: {"x": make(), "y": 1}
    return pa.map_(pa.string(), inner), lambda: [(key, make()) for key in "ba"[: rng.randrange(3)]]


def table(rng, rows, is_chat):
    columns = {}
    for name in rng.sample(KEYS, rng.randint(0, 5)):
        kind, make = typed(rng)
        columns[name] = pa.array([make() for _ in range(rows)], kind)
    if is_chat:
        kind, make = typed(rng, 1)
        turn = pa.struct([("when", kind), ("content", pa.string())])
        lists = [
            [{"when": make(), "content": maybe(rng, text)} for _ in range(rng.randrange(3))]
            for _ in range(rows)
        ]
        columns["messages"] = pa.array(lists, pa.list_(turn))
    else:
        kind = rng.choice([pa.string(), pa.large_string(), pa.string_view()])
        columns["text"] = pa.array([maybe(rng, text) for _ in range(rows)], kind)
    names = rng.sample(list(columns), len(columns))
    return pa.table({name: columns[name] for name in names}, metadata={"made": "here"})


def save_table(rng, made, path):
    if ".parquet" in path.name:
        codec = rng.choice(["snappy", "zstd", "none"])
        pq.write_table(made, path, row_group_size=rng.choice([3, 1000]), compression=codec)
        return
    options = pa.ipc.IpcWriteOptions(compression=rng.choice([None, "lz4", "zstd"]))
    with rng.choice([pa.ipc.new_file, pa.ipc.new_stream])(
        path, made.schema, options=options
    ) as out:
        out.write_table(made, max_chunksize=rng.choice([3, 1000]))


def load_table(path):
    data = Path(path).read_bytes()
    if data.startswith(b"PAR1"):
        return pq.read_table(path)
    return (pa.ipc.open_file if data.startswith(b"ARROW1") else pa.ipc.open_stream)(data).read_all()


def same_tables(one, other):
    """To `equals`, no NaN is another."""
    assert one.schema.equals(other.schema, check_metadata=True)
    for left, right in zip(one.columns, other.columns, strict=True):
        for a, b in zip(left, right, strict=True):
            assert a == b or ("nan" in repr(a) and repr(a) == repr(b))


def csv_text(rng, rows):
    names = [*rng.sample(["", "", "id", "id", "Note, long", "é"], rng.randrange(4)), "text"]
    rng.shuffle(names)
    file = io.StringIO(newline="")
    style = {
        "delimiter": rng.choice(",;") if len(names) > 1 else ",",
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    }
    writer = csv.writer(file, **style)
    writer.writerow(names)
    for _ in range(rows):
        cells = [text(rng) if n == "text" else rng.choice([7, "007", "", text(rng)]) for n in names]
        writer.writerow(cells if rng.random() < 0.9 else [])
    return rng.choice(["", "\ufeff"]) + file.getvalue()


def save(path, content, encoding="utf-8"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with xopen(path, "wb", threads=0) as file:
        file.write(content.encode(encoding))


def load(path):
    with xopen(path, "rb", threads=0) as file:
        return file.read()


def spelled(value):
    """So that the order of keys, 1 beside 1.0 or true, and NaN all count."""
    return json.dumps(value)


def lines_of(path):
    return [json.loads(line) for line in load(path).split(b"\n") if line.strip()]


def save_lines(path, records, **style):
    save(path, "".join(json.dumps(record, **style) + "\n" for record in records))
