"""What `everything` times: a verb, its keywords, and the same as arguments of the command.

TEXT stands for 20,000 characters of the corpus and 20,000 that are new, SOURCE for the name of
the corpus's first file, BAGS for 50 bags of its words, and LINES for 1,000 of its phrases.
"""

from pathlib import Path
from typing import Any

Case = tuple[str, dict[str, Any], str]

# Their time follows their hits, and not the corpus.
LOOK_UPS: list[Case] = [
    ("info", {}, ""),
    ("count", {"queries": ["of the"]}, "'of the'"),
    ("count", {"queries": "LINES"}, "--from LINES"),
    ("count", {"queries": ["of the"], "ignore_case": True}, "'of the' -i"),
    ("count", {"queries": ["in * water"], "pattern": True}, "'in * water' --pattern"),
    ("count", {"queries": ["water"], "where": ["source=SOURCE"]}, "water --where source=SOURCE"),
    ("count", {"queries": ["water"], "by": "source"}, "water --by source"),
    ("next", {"context": "of the", "top": 10}, "'of the' --top 10"),
    ("find", {"query": "water"}, "water"),
    ("find", {"query": "the", "offset": 5000, "width": 100}, "the --offset 5000 --width 100"),
    ("find", {"query": "water", "limit": None}, "water --all"),
    ("find", {"query": "the", "sort": "left"}, "the --sort left"),
    ("find", {"query": "the", "sort": "right"}, "the --sort right"),
    ("find", {"query": "the", "sort": "random"}, "the --sort random"),
    ("find", {"query": "the", "ignore_case": True}, "the -i"),
    ("find", {"query": "the", "where": ["source=SOURCE"]}, "the --where source=SOURCE"),
    ("find", {"query": "in *{1,3} water", "pattern": True}, "'in *{1,3} water' --pattern"),
    ("collocates", {"query": "water"}, "water"),
    ("collocates", {"query": "of the", "window": 50}, "'of the' --window 50"),
    ("ngrams", {"like": "of the *"}, "--like 'of the *'"),
    ("documents", {"all_of": ["water", "fire"], "within": 50}, "water fire --within 50"),
    (
        "documents",
        {"any_of": ["the"], "none_of": ["fire"], "count": True},
        "--any-of the --none-of fire --count",
    ),
    ("concordance", {"start": 9999, "limit": 100}, "--start 9999 --limit 100"),
    ("overlap", {"items": ["TEXT"]}, "TEXT"),
    ("overlap", {"items": ["TEXT"], "min_length": 5}, "TEXT --min-length 5"),
    ("sample", {"order": 4, "seed": 0}, "-n 4 --seed 0"),
    ("sample", {"order": 4, "seed": 0, "top_p": 0.9}, "-n 4 --seed 0 --top-p 0.9"),
    ("sample", {"order": 9, "seed": 0, "max_copy": 12}, "-n 9 --seed 0 --max-copy 12"),
    ("sample", {"order": "inf", "seed": 0, "count": 50}, "-n inf --seed 0 --count 50"),
    ("sample", {"seed": 0, "longest_copy": True}, "--seed 0 --longest-copy"),
]
PASSES: list[Case] = [
    ("document", {"number": 0}, "0"),
    ("verify", {}, ""),
    ("verify", {"deep": True}, "--deep"),
    ("ngrams", {"order": 3}, "-n 3"),
    ("ngrams", {"order": 3, "min_count": 10}, "-n 3 --min-count 10"),
    ("entropy", {"max_order": 12}, "-n 1-12"),
    ("entropy", {"estimate": True}, "--estimate"),
    ("compare", {"orders": [2, 4]}, "--orders 2,4"),
    ("repeats", {}, ""),
    ("repeats", {"sort": "count", "min_length": 4}, "--sort count --min-length 4"),
    ("score", {"texts": ["TEXT"]}, "TEXT"),
    ("score", {"texts": ["TEXT"], "per": "token"}, "TEXT --per token"),
    ("score", {"texts": ["TEXT"], "model": "fallback"}, "TEXT --model fallback"),
    ("score", {"texts": ["TEXT"], "model": "infinity"}, "TEXT --model infinity"),
    ("score", {"texts": ["TEXT"], "bags": "BAGS"}, "TEXT --bags BAGS"),
    ("sample", {"order": 3, "seed": 0, "whole": True}, "-n 3 --seed 0 --whole"),
    ("sample", {"model": "kneser-ney", "seed": 0}, "--model kneser-ney --seed 0"),
    ("bags", {"count": 50}, "--count 50"),
    ("bags", {"method": "sequents"}, "--method sequents"),
    ("downwrite", {"bags": "BAGS", "text": "B1 B2"}, "BAGS 'B1 B2'"),
    ("compression", {"texts": ["TEXT"], "bags": "BAGS"}, "TEXT --bags BAGS"),
    ("chunk", {"texts": ["TEXT"], "sample": 10000}, "TEXT --sample 10000"),
    ("chunk", {"texts": ["TEXT"], "method": "entropy"}, "TEXT --method entropy"),
]
# They write files, so the server has none of them.
WRITERS: list[Case] = [
    ("export", {"path": "out.arpa", "order": 3}, "out.arpa -n 3"),
    ("upwrite", {"bags": "BAGS", "target": "out.mmk"}, "BAGS out.mmk"),
    ("clean", {"out": "out.jsonl", "duplicates": True}, "out.jsonl --duplicates"),
    ("clean", {"out": "out.jsonl", "near": 0.8}, "out.jsonl --near 0.8"),
    ("clean", {"out": "out.parquet", "cut_repeats": True}, "out.parquet --cut-repeats"),
    ("clean", {"out": "out.jsonl", "against": Path("TEXT")}, "out.jsonl --against TEXT"),
    ("clean", {"out": "out.mmk", "drop_query": ["water"]}, "out.mmk --drop-query water"),
]
