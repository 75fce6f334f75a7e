"""The rows of `engines` about hits, overlap, Boolean search, infinity-grams and repeats."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import mmmonkey

from .corpora import SEPARATOR
from .measure import Row, agree, alone, best, duration, per_call, speed

UNLIMITED = 10**9


def rows(
    index: mmmonkey.Index, infini: Any, ids: np.ndarray, grams: np.ndarray, unseen: list[int]
) -> Iterator[Row]:
    commonest, count = next(mmmonkey.ngrams(index, 2, 1))
    for sort in "position", "right", "random":
        seconds, _ = best(lambda sort=sort: mmmonkey.find(index, commonest, 10, sort=sort))
        yield alone(f"10 hits of {count:,}, `--sort {sort}`", seconds)
    for name, text in ("unseen text", unseen), ("a copied document", index.document(1).text):
        seconds, _ = best(lambda text=text: list(mmmonkey.overlap(index, [text])))
        yield alone(f"`overlap`, a token of {name}", seconds / len(text))
    yield from boolean(index, infini, ids, grams)
    yield infinity(index, infini, unseen[:1000])
    seconds, found = best(lambda: mmmonkey.repeats(index), 1)
    yield Row("`repeats`", duration(seconds), "", f"longest {found.passages[0].length:,} tokens")


def boolean(
    index: mmmonkey.Index, infini: Any, ids: np.ndarray, grams: np.ndarray
) -> Iterator[Row]:
    """Its count is of hits and ours of documents, so its hits are turned into documents."""
    ends = np.flatnonzero(ids == SEPARATOR)
    exact = {"max_clause_freq": UNLIMITED, "max_diff_tokens": 100}
    rare = grams[index.count_many(grams) < 100]
    for name, queries in ("2-grams", grams[:80, :2]), ("rare 5-grams", rare[:400]):
        pairs = queries.reshape(-1, 2, queries.shape[1]).tolist()
        theirs, _ = per_call(lambda pair: infini.count_cnf([[q] for q in pair], **exact), pairs, 2)
        seconds, found = per_call(
            lambda pair: mmmonkey.find_documents(index, pair, within=100), pairs, 2
        )
        lacked = 0
        for pair, documents in zip(pairs, found, strict=True):
            pointers = infini.find_cnf([[query] for query in pair], **exact)["ptrs_by_shard"][0]
            expected = set(ends.searchsorted(np.array(pointers, np.int64) // 2 - 1).tolist())
            # It loses some hits, so a scan decides about the documents that only we find.
            for number in set(documents.tolist()) - expected:
                if holds_close(index.document(number).text, pair):
                    expected.add(number)
                    lacked += 1
            agree("Boolean search", documents.tolist(), sorted(expected))
        row = speed(f"Two {name} within 100 tokens", seconds, "infini-gram `count_cnf`", theirs, 1)
        yield row._replace(result=f"{row.result}; it lacks {lacked:,} documents")


def holds_close(ids: np.ndarray, pair: list[list[int]]) -> bool:
    windows = np.lib.stride_tricks.sliding_window_view(ids, len(pair[0]))
    first, second = (np.flatnonzero((windows == query).all(axis=1)) for query in pair)
    return bool((np.abs(first[:, None] - second) <= 100).any())


def infinity(index: mmmonkey.Index, infini: Any, text: list[int]) -> Row:
    """Both sides have one call for each token, with a context of up to 500."""
    model = mmmonkey.Infinity(index, smoothed=False)
    pairs = [(text[max(i - 500, 0) : i], token) for i, token in enumerate(text)]
    theirs, answers = per_call(lambda pair: infini.infgram_prob(*pair), pairs, 1)
    seconds, chances = per_call(lambda pair: model.probability(*pair), pairs, 1)
    found = list(zip(chances, (model.context_length(context) for context, _ in pairs), strict=True))
    agree("infinity-gram", found, [(answer["prob"], answer["suffix_len"]) for answer in answers])
    return speed("Infinity-gram probability of a token", seconds, "infini-gram", theirs)
