"""The server on the dictionary as words, with 16 clients from wrk on the same two cores.

A time is the inverse of a rate. The fixed reply is that of `/api/indexes`.
"""

import json
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import mmmonkey

from . import corpora
from .measure import MMMONKEY, Row, agree, best, duration, quietly, within

CLIENTS, SECONDS = 16, 3
SCRIPT = """
local requests, turn = {}, 0
function init(paths)
  for body in io.lines(paths[1]) do table.insert(requests, wrk.format("POST", nil, nil, body)) end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
"""


def rows(folder: Path) -> Iterator[Row]:
    mmmonkey.build(corpora.dictionary(), folder / "a.mmk", unit="word", documents="paragraph")
    index, words = mmmonkey.open(folder / "a.mmk"), corpora.dictionary().read_text("utf-8").split()
    starts = random.Random(0).sample(range(len(words) - 3), 10_000)
    queries = [" ".join(words[start : start + 3]) for start in starts]
    (folder / "post.lua").write_text(SCRIPT)
    command = MMMONKEY, "serve", folder / "a.mmk", "--port", "0"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        url = re.search(r"http\S+", server.stderr.readline())[0] + "api/"

        def load(verb: str, bodies: list[dict[str, object]], seconds: int = SECONDS) -> float:
            """Requests a second. With no bodies, they are GETs."""
            (folder / "bodies").write_text("\n".join(map(json.dumps, bodies)))
            script = ["-s", folder / "post.lua"] if bodies else []
            options = "-t1", f"-c{CLIENTS}", f"-d{seconds}", "--timeout", 30, *script
            report = quietly("wrk", *options, url + verb, "--", folder / "bodies")
            agree("errors", re.findall("Non-2xx|Socket errors", report), [])
            return float(re.search(r"Requests/sec:\s+(\S+)", report)[1])

        try:
            body = json.dumps({"queries": queries}).encode()
            found = json.load(build_opener(ProxyHandler({})).open(url + "count", body))["rows"]
            library, counts = best(lambda: index.count_many(queries))
            agree("counts", [row["count"] for row in found], counts.tolist())

            singles = [{"queries": [query]} for query in queries]
            rounds = [(load("indexes", [], 1), load("count", singles, 1)) for _ in range(5)]
            empty, rate = map(max, zip(*rounds, strict=True))
            cells = (
                f"{rate:,.0f} a second",
                f"a fixed reply {empty:,.0f}",
                f"{rate / empty:.2f} of it",
            )
            yield Row("Single counts", *cells, "≥ 0.7", rate >= 0.7 * empty)
            load("count", [{"queries": queries}])  # so that its workers have started
            batch = 1 / load("count", [{"queries": queries}])
            yield within("A batch of 10,000", batch, "`count_many`", library, 3)
            finds = [{"query": query} for query in queries]
            alone = (
                best(lambda: [mmmonkey.find(index, query) for query in queries[:1000]])[0] / 1000
            )
            yield Row("`find`", duration(1 / load("find", finds)), f"library {duration(alone)}", "")

            before, seconds = _memory(server.pid), int(130_000 / rate) + 1
            made = seconds * load("count", singles, seconds)
            growth = (_memory(server.pid) - before) / 1e6
            cells = f"{before / 1e6:.0f} MB", "", f"no error; {growth:+.1f} MB"
            yield Row(f"{made:,.0f} more requests", *cells, "flat", growth < 2)
        finally:
            server.terminate()


def _memory(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return 1024 * int(re.search(r"RssAnon:\s+(\d+)", status)[1])
