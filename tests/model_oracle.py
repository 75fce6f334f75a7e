"""The language models, straight from their definitions."""

from collections import Counter, defaultdict

import oracle

START, END, UNKNOWN = ("start",), None, ("unknown",)


class Model:
    def __init__(self, corpus, order):
        self.order, self.after = order, defaultdict(Counter)
        for document in corpus:
            padded = (START, *document, END)
            for end in range(1, len(padded)):
                for start in range(max(end - order + 1, 0), end + 1):
                    self.after[padded[start:end]][padded[end]] += 1
        self.outcomes = [*self.after[()], UNKNOWN]

    def distribution(self, context):
        probabilities = dict.fromkeys(self.outcomes, 1 / len(self.outcomes))
        for length in range(min(self.order - 1, len(context)) + 1):
            if (ending := context[len(context) - length :]) in self.after:
                probabilities = self.refine(ending, probabilities)
        return probabilities


class Fallback(Model):
    def refine(self, context, lower):
        seen = self.after[context]
        reserve = 1 / max(len(seen), 2)
        new = sum(p for token, p in lower.items() if token not in seen)
        return {
            token: (1 - reserve) * seen[token] / seen.total()
            if token in seen
            else reserve * p / new
            for token, p in lower.items()
        }


class KneserNey(Model):
    def __init__(self, corpus, order):
        super().__init__(corpus, order)
        self.counts, sizes = defaultdict(Counter), defaultdict(Counter)
        for context, seen in self.after.items():
            if len(context) == order - 1 or context[:1] == (START,):
                self.counts[context] = seen
            if context:
                self.counts[context[1:]].update(seen.keys())
        for context, seen in self.counts.items():
            sizes[len(context)].update(seen.values())
        self.discounts = {length: self.estimate(n) for length, n in sizes.items()}

    @staticmethod
    def estimate(n):
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            discounts = [c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3)]
            if min(discounts) > 0:
                return [0, *discounts]
        return [0, 0.5, 1, 1.5]

    def refine(self, context, lower):
        counts, discounts = self.counts[context], self.discounts[len(context)]
        taken = {token: discounts[min(count, 3)] for token, count in counts.items()}
        total, freed = counts.total(), sum(taken.values())
        return {t: (counts[t] - taken.get(t, 0) + freed * p) / total for t, p in lower.items()}


def longest_context(corpus, context):
    """Its length, and what follows it."""
    length = oracle.matches(corpus, context)[-1][0] if context else 0
    seen = oracle.following(corpus, context[len(context) - length :])
    seen[END] += 0 if length else len(corpus)
    return length, +seen
