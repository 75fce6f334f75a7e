"""The slow, obvious answers. A corpus is a list of documents, each a tuple of tokens."""

import unicodedata
from collections import Counter, defaultdict
from math import log2

import regex

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Khmer}ー]&&\p{L}"
LETTERS = rf"[\w--[{UNSPACED}]]+"
SIGN = r"(?![\s\x1c-\x1f])\X[\p{M}\p{GCB=SpacingMark}]*"
WORD = rf"(?V1)(?=[{UNSPACED}])\X|{LETTERS}(?:['’](?!\p{{M}}){LETTERS})*|{SIGN}"
ELIDED = r"(?<=\w['’])(?=[aeiouyhéèâœAEIOUYHÉİ])"
LAST_S = rf"(?V1)(['’][sS])(?!{LETTERS}|['’](?!\p{{M}}){LETTERS})"


def tidy(text, lowercase=False, verbatim=False, unit="char"):
    if lowercase:
        text = "".join(map(str.lower, text)).replace("ς", "σ").replace("ſ", "s")
        text = text.replace("i\u0307", "i")
    if verbatim:
        return text
    text = regex.sub("[\u00ad\u200b\u200e\u2060\ufeff]", "", text)
    text = text.replace("ﬁ", "fi")
    if unit == "word":
        text = regex.sub("[“”]", '"', regex.sub("[‘’]", "'", text))
    text = regex.sub("[\u00a0\u2007\u202f]", " ", unicodedata.normalize("NFC", text))
    return regex.sub(r"[^\S\n]+\n", "\n", regex.sub(r"\r\n?", "\n", text))


def tokens(text, unit):
    if unit == "word":
        found = []
        for number, piece in enumerate(regex.split(LAST_S, text)):
            for word in [piece] if number % 2 else regex.findall(WORD, piece):
                found += regex.split(ELIDED, word)
        return tuple(found)
    return tuple(text.split() if unit == "whitespace" else text)


def read(text, unit="char", documents="file", lowercase=False, verbatim=False):
    """The documents of a file that holds `text`, each with the line that it starts on."""
    text = tidy(text.removeprefix("\ufeff"), lowercase, verbatim, unit)
    text = regex.sub(r"(\r\n|\n|\r)\Z", "", text, count=1) if verbatim else text.rstrip()
    pieces = [(text, 1)]
    if documents != "file":
        pieces, joins = [], False
        for number, line in enumerate(text.split("\n"), 1):
            inked = bool(line.strip(" \t\r\f\v"))
            if documents == "paragraph" and inked and joins:
                pieces[-1] = (f"{pieces[-1][0]}\n{line}", pieces[-1][1])
            elif documents == "line" or inked:
                pieces.append((line, number))
            joins = inked
        last = text.count("\n") + 1
        pieces = [
            (piece if line + piece.count("\n") == last else piece.removesuffix("\r"), line)
            for piece, line in pieces
        ]
    return [(tokens(piece, unit), line) for piece, line in pieces if tokens(piece, unit)]


def ngrams(corpus, n):
    return Counter(doc[i : i + n] for doc in corpus for i in range(len(doc) - n + 1))


def following(corpus, context):
    """What follows each occurrence; None for the end of a document."""
    n = len(context)
    return Counter(
        doc[i + n] if i + n < len(doc) else None
        for doc in corpus
        for i in range(len(doc))
        if doc[i : i + n] == context
    )


def count(corpus, query):
    return following(corpus, query).total()


def matches(corpus, text):
    found, start = [], 0
    for end in range(1, len(text) + 1):
        while start < end and not count(corpus, text[start:end]):
            start += 1
        found.append((end - start, count(corpus, text[start:end]) if start < end else 0))
    return found


def concordance(corpus, n):
    rows = sorted(doc[i : i + n] for doc in corpus for i in range(len(doc)))
    continuations = Counter(row[:-1] for row in rows if len(row) == n)
    passed, table = Counter(), []
    for row in rows:
        if len(row) < n:
            table.append((0, row))
        else:
            table.append((-passed[row[:-1]] or continuations[row[:-1]], row))
            passed[row[:-1]] += 1
    return table


def bits(counts):
    total = sum(counts)
    return -sum(c / total * log2(c / total) for c in counts)


def entropy(corpus, n):
    grams, contexts = ngrams(corpus, n), defaultdict(list)
    for gram, times in grams.items():
        contexts[gram[:-1]].append(times)
    total, block = grams.total(), bits(grams.values())
    return {
        "conditional": sum(sum(times) / total * bits(times) for times in contexts.values()),
        "block": block,
        "difference": block - (bits(ngrams(corpus, n - 1).values()) if n > 1 else 0),
        "ngrams": total,
        "distinct": len(grams),
        "singletons": sum(times == 1 for times in grams.values()),
    }


def hits(corpus, query):
    """Each occurrence's document and start."""
    n = len(query)
    return [
        (d, i) for d, doc in enumerate(corpus) for i in range(len(doc)) if doc[i : i + n] == query
    ]


def distance(a, b):
    return _distances(a, b)[-1]


def _distances(a, b):
    """The edits between `a` and each start of `b`."""
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row


def within_edits(corpus, query, most):
    """Every passage within so many edits, as its document, start, length and edits."""
    return [
        (number, start, length, edits)
        for number, document in enumerate(corpus)
        for start in range(len(document))
        for length, edits in enumerate(_distances(query, document[start:][: len(query) + most]))
        if length and edits <= most
    ]


def near_hits(corpus, query, most):
    """Of passages that overlap, the closest stays, then the leftmost, and then the longest."""
    kept, taken = [], set()
    for row in sorted(within_edits(corpus, query, most), key=lambda r: (r[3], r[1], -r[2])):
        tokens = {(row[0], row[1] + i) for i in range(row[2])}
        if not tokens & taken:
            kept.append(row)
            taken |= tokens
    return sorted(kept)


def holds(document, all_of, any_of, none_of, within):
    def starts(queries):
        return [i for query in queries for _, i in hits([document], query)]

    clauses = [starts([query]) for query in all_of] + [starts(any_of)] * bool(any_of)
    reach = len(document) if within is None else within
    return not starts(none_of) and any(
        all(any(first <= i <= first + reach for i in clause) for clause in clauses)
        for first in range(len(document))
    )


def covered(places, length):
    return len({(document, start + i) for document, start in places for i in range(length)})


def repeats(corpus, least):
    """Each maximal repeat, with its places."""
    found, places = {}, defaultdict(list)
    for d, doc in enumerate(corpus):
        for i in range(len(doc) - least + 1):
            places[doc[i : i + least]].append((d, i))
    while places := {text: where for text, where in places.items() if len(where) > 1}:
        longer = defaultdict(list)
        for text, where in places.items():
            # A document's edge is unlike anything else.
            before = {corpus[d][i - 1 : i] or (d, "start") for d, i in where}
            after = {corpus[d][i + len(text) : i + len(text) + 1] or (d, "end") for d, i in where}
            if len(before) > 1 and len(after) > 1:
                found[text] = where
            for d, i in where:
                if i + len(text) < len(corpus[d]):
                    longer[corpus[d][i : i + len(text) + 1]].append((d, i))
        places = longer
    return found


def novel_share(corpus, texts, n):
    known, grams = ngrams(corpus, n), ngrams(texts, n)
    new = sum(count for gram, count in grams.items() if gram not in known)
    return new / grams.total() if grams else None


def shared_tokens(corpus, text, least):
    """The places in the text that are inside an n-gram which the corpus has."""
    known = ngrams(corpus, least)
    return {
        j for i in range(len(text)) if text[i : i + least] in known for j in range(i, i + least)
    }
