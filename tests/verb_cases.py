"""Every verb, asked with keywords and with flags. This drives the tests of parity and of damage."""

from shlex import quote
from typing import NamedTuple

import mmmonkey
from mmmonkey.catalog import verb_named


class Case(NamedTuple):
    verb: str
    keywords: dict
    flags: str  # what follows INDEX, where `items.txt` has a line for each item

    def call(self, index):
        """Give the rows and the summary; or what the library returns, for a verb that writes."""
        verb = verb_named(self.verb)
        if not verb.is_served:
            source = index.reader.paths if self.verb == "build" else index
            result = getattr(mmmonkey, self.verb)(source, **self.keywords)
            return result._replace(seconds=0) if hasattr(result, "seconds") else result
        source = {"index": index} if "index" in verb.options else {"sources": [index]}
        with verb.answer(source | self.keywords) as answer:
            return list(answer.rows), dict(answer.summary)


def cases(token, other, items, field="source", value="*", out="."):
    """For a corpus with two such tokens. `info` comes first, and `verify` and `build` come last."""
    one, two, pair = quote(token), quote(other), quote(f"{token} {other}")
    gap, either = f"{token} *{{1}} {other}", f"({token}|{other}) *{{0,2}} {other}"
    where, only = {field: value}, f"--where {quote(f'{field}={value}')}"
    lines, bags = "items.txt --documents line", {"BAG": [token, other]}
    cutting = {"near": 0.999, "cut_repeats": True, "cut_length": 130, "log": f"{out}/log.jsonl"}
    cut = f"--near 0.999 --cut-repeats --cut-length 130 --log {out}/log.jsonl"
    rows = [
        ("info", {}, ""),
        ("count", {"queries": [f"{token} {other}", other]}, f"{pair} {two}"),
        ("count", {"queries": [token] * 20}, f"{one} " * 20),
        ("count", {"queries": [token], "ignore_case": True}, f"{one} -i"),
        (
            "count",
            {"queries": [token], "by": "source", "where": where},
            f"{one} --by source {only}",
        ),
        (
            "count",
            {"queries": [gap], "pattern": True, "by": field},
            f"{quote(gap)} --pattern --by {field}",
        ),
        ("next", {"context": token, "top": 3}, f"{one} --top 3"),
        (
            "next",
            {"context": either, "pattern": True, "where": where},
            f"{quote(either)} --pattern {only}",
        ),
        *(
            (
                "find",
                {"query": token, "limit": 5, "offset": 2, "sort": sort},
                f"{one} --limit 5 --offset 2 --sort {sort}",
            )
            for sort in ("position", "left", "right", "random")
        ),
        ("find", {"query": token, "sort": "left", "where": where}, f"{one} --sort left {only}"),
        *(
            (
                "find",
                {"query": like, "sort": "right", "pattern": True},
                f"{quote(like)} --sort right --pattern",
            )
            for like in (gap, either)
        ),
        (
            "find",
            {"query": f"{token} {other} {token} {other}", "edits": 1, "where": where},
            f"{quote(f'{token} {other} {token} {other}')} --edits 1 {only}",
        ),
        ("collocates", {"query": token}, one),
        (
            "collocates",
            {"query": token.upper(), "ignore_case": True, "window": 2, "where": where},
            f"{one.upper()} -i --window 2 {only}",
        ),
        ("ngrams", {"order": 2, "min_count": 1}, "-n 2 --min-count 1"),
        ("ngrams", {"order": 20, "top": 3}, "-n 20 --top 3"),
        *(("ngrams", {"like": like}, f"--like {quote(like)}") for like in (gap, either)),
        (
            "documents",
            {"all_of": [token, other], "none_of": [f"{other} {other} {other}"], "within": 5},
            f"{one} {two} --none-of '{other} {other} {other}' --within 5",
        ),
        (
            "documents",
            {"any_of": [gap, either], "pattern": True, "where": where},
            f"--any-of {quote(gap)} --any-of {quote(either)} --pattern {only}",
        ),
        *(("document", {"number": number}, str(number)) for number in (0, 1)),
        *(("concordance", {"start": n, "limit": 40}, f"--start {n} --limit 40") for n in (1, 290)),
        ("repeats", {"min_length": 2, "top": 3}, "--min-length 2 --top 3"),
        ("overlap", {"items": items, "min_length": 2}, f"{lines} --min-length 2"),
        ("reuse", {"min_length": 3, "top": 3}, "--min-length 3 --top 3"),
        ("reuse", {"min_length": 3, "by": field}, f"--min-length 3 --by {field}"),
        ("trace", {"texts": items, "min_length": 2}, f"{lines} --min-length 2"),
        ("novelty", {"texts": items, "min_order": 2, "max_order": 4}, f"{lines} -n 2-4"),
        (
            "sample",
            {"order": "inf", "seed": 1, "count": 2, "length": 30},
            "-n inf --seed 1 --count 2 --length 30",
        ),
        ("score", {"texts": items, "per": "document"}, f"{lines} --per document"),
        ("entropy", {"max_order": 4}, "-n 1-4"),
        ("entropy", {"min_order": 197, "max_order": 200}, "-n 197-200"),
        ("compare", {"orders": [2, 4]}, "--orders 2,4"),
        ("chunk", {"lexicon": True, "sample": 60}, "--lexicon --sample 60"),
        ("chunk", {"method": "entropy"}, "--method entropy"),
        ("bags", {"count": 2, "method": "sequents"}, "--count 2 --method sequents"),
        ("compression", {"texts": items, "count": 2, "max_order": 1}, f"{lines} --count 2 -n 1"),
        ("downwrite", {"bags": bags, "text": "BAG BAG", "seed": 1}, "bags.txt 'BAG BAG' --seed 1"),
        ("upwrite", {"bags": bags, "target": f"{out}/up.mmk"}, f"bags.txt {out}/up.mmk"),
        ("export", {"path": f"{out}/model.arpa", "order": 3}, f"{out}/model.arpa -n 3"),
        *(
            (
                "clean",
                {"out": f"{out}/{name}", "duplicates": True, "overwrite": True, **more},
                f"{out}/{name} --duplicates --overwrite {flags}",
            )
            for name in ("clean.jsonl", "clean.mmk")
            for more, flags in ((cutting, cut), ({"drop": "document=1"}, "--drop document=1"))
        ),
        ("verify", {"deep": True}, "--deep"),
        (
            "build",
            {"target": f"{out}/again.mmk", "overwrite": True},
            f"{out}/again.mmk --overwrite",
        ),
    ]
    return [Case(*row) for row in rows]
