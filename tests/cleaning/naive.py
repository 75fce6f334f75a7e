"""The slow and obvious way to do what `clean` does. A document is a tuple of tokens."""

import itertools

OPTIONS = ("drop", "drop_query", "against", "duplicates", "near", "cut_repeats")


def runs(tokens, length):
    return [tokens[start : start + length] for start in range(len(tokens) - length + 1)]


def jaccard(one, other):
    one, other = set(runs(one, 5)), set(runs(other, 5))
    return len(one & other) / (len(one | other) or 1)


def covered(corpus, length):
    """For each document, its tokens in runs that an earlier one has; and where runs first start."""
    firsts, found = {}, {}
    for number, tokens in corpus.items():
        found[number] = set()
        for start, run in enumerate(runs(tokens, length)):
            if firsts.setdefault(run, (number, start))[0] != number:
                found[number].update(range(start, start + length))
    return found, firsts


def holds(tokens, item, length):
    if len(item) < 8:
        return tokens == item
    length = min(length, len(item))
    return bool(set(runs(tokens, length)) & set(runs(item, length)))


def clean(documents, length, seen=0, drop=(), drop_query=(), against=(), **others):
    """The documents that are left, by their numbers, and the log. Cuts fall at tokens.

    The first `seen` have numbers below 0, and are only compared with.
    """
    corpus, log = dict(enumerate(documents, -seen)), []

    def remove(reason, is_doomed):
        for number in list(corpus)[seen:]:
            if is_doomed(number, corpus[number]):
                log.append((number, 0, len(corpus.pop(number)), reason))

    def earlier(number):
        return [own for other, own in corpus.items() if other < number]

    remove("drop", lambda number, _: number in drop)
    remove("drop-query", lambda _, own: any(q in runs(own, len(q)) for q in drop_query))
    remove("against", lambda _, own: any(holds(own, item, length) for item in against))
    if others.get("duplicates"):
        remove("duplicates", lambda number, own: own in earlier(number))
    if share := others.get("near"):
        remove("near", lambda n, own: any(jaccard(own, each) >= share for each in earlier(n)))
    if others.get("cut_repeats"):
        repeated, _ = covered(corpus, length)
        remove("cut-repeats", lambda number, own: len(repeated[number]) == len(own))
        for number, own in list(corpus.items())[seen:]:
            for is_cut, same in itertools.groupby(range(len(own)), repeated[number].__contains__):
                if is_cut:
                    places = list(same)
                    log.append((number, places[0], len(places), "cut-repeats"))
            corpus[number] = tuple(t for at, t in enumerate(own) if at not in repeated[number])
    return dict(list(corpus.items())[seen:]), sorted(log)
