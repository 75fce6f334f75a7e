"""The rows of `engines` about hits, overlap, Boolean search and repeats."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import mmmonkey

from . import corpora
from .corpora import SEPARATOR
from .measure import Row, agree, best, duration, faster, per_call

UNLIMITED = 10**9


def rows(index: mmmonkey.Index, infini: Any, ids: np.ndarray, grams: np.ndarray) -> Iterator[Row]:
    commonest, count = next(mmmonkey.ngrams(index, 2, 1))
    for sort in "position", "right", "random":
        seconds, _ = best(lambda sort=sort: mmmonkey.find(index, commonest, 10, sort=sort))
        yield Row(f"10 hits of {count:,}, `--sort {sort}`", duration(seconds), "", "")
    yield from leaks(index, infini, ids)
    yield from boolean(index, infini, ids, grams)
    yield infinity(index, infini)
    seconds, found = best(lambda: mmmonkey.repeats(index), 1)
    yield Row("`repeats`", duration(seconds), "", f"longest {found.passages[0].length:,} tokens")


def leaks(index: mmmonkey.Index, infini: Any, ids: np.ndarray) -> Iterator[Row]:
    ends = np.flatnonzero(ids == SEPARATOR)
    copy = ids[ends[len(ends) // 2] + 1 : ends[len(ends) // 2 + 1]].tolist()
    for name, text in ("novel text", unseen_ids()[:20_000]), ("a copied document", copy):
        theirs, answer = best(lambda text=text: infini.creativity(text), 2)
        matching, found = best(lambda text=text: index.matches(text))
        # It gives, for each start, where the longest match ends.
        starts = np.arange(1, len(text) + 1) - found.lengths
        agree("matches", starts.searchsorted(np.arange(len(text)), "right").tolist(), answer["rs"])
        overlapping, _ = best(lambda text=text: list(mmmonkey.overlap(index, [text])))
        for verb, seconds in ("matches", matching), ("overlap", overlapping):
            work = f"`{verb}`, a token of {name}"
            yield faster(
                work, seconds / len(text), "infini-gram `creativity`", theirs / len(text), 50
            )


def unseen_ids() -> list[int]:
    """Kernel source from beyond what is indexed."""
    from tokenizers import Tokenizer

    with open(corpora.kernel(), "rb") as file:
        file.seek(-30_000_000, 2)
        text = file.read(100_000).decode(errors="ignore")
    return Tokenizer.from_pretrained("openai-community/gpt2").encode(text).ids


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
        row = faster(f"Two {name} within 100 tokens", seconds, "infini-gram `count_cnf`", theirs, 1)
        yield row._replace(result=f"{row.result}; it lacks {lacked:,} documents")


def holds_close(ids: np.ndarray, pair: list[list[int]]) -> bool:
    windows = np.lib.stride_tricks.sliding_window_view(ids, len(pair[0]))
    first, second = (np.flatnonzero((windows == query).all(axis=1)) for query in pair)
    return bool((np.abs(first[:, None] - second) <= 100).any())


def infinity(index: mmmonkey.Index, infini: Any) -> Row:
    text = unseen_ids()[:2000]
    theirs, answers = per_call(
        lambda i: infini.infgram_prob(text[max(i - 500, 0) : i], text[i]), list(range(len(text))), 1
    )
    model = mmmonkey.Infinity(index, smoothed=False)
    seconds, _ = best(lambda: model.score([text]))
    lengths = [model.context_length(text[max(i - 500, 0) : i]) for i in range(len(text))]
    found = list(zip(model.score_tokens(text).probabilities.tolist(), lengths, strict=False))
    agree("infinity-gram", found, [(answer["prob"], answer["suffix_len"]) for answer in answers])
    work = "Infinity-gram probability of a token"
    return faster(work, seconds / len(text), "infini-gram", theirs, None)
