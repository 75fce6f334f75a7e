"""The estimates' mean error, in bits, over 10 texts from each source of known entropy."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mmmonkey

ESTIMATES = ["conditional", "miller_madow", "chao_shen", "held_out", "rate"]
HEADING = ["Source", "Tokens", "Order", "Truth", *(f"`{name}`" for name in ESTIMATES)]


def rows(folder: Path) -> Iterator[str]:
    rng = np.random.default_rng(0)
    for name, symbols, walks, orders in (
        ("Zipf, 10,000 words", 10_000, False, [1, 2]),
        ("Markov, 27 letters", 27, True, [2, 4]),
    ):
        shares = np.arange(1.0, symbols + 1) ** (-2 if walks else -1)
        shares /= shares.sum()
        truth = -shares @ np.log2(shares)
        for length in 2_000, 20_000, 200_000:
            tables = []
            for _ in range(10):
                draws = rng.choice(symbols, length, p=shares)
                # A walk round a ring, whose steps are the draws, has the draws' entropy.
                mmmonkey.build_from(
                    [(draws + 1).cumsum() % symbols if walks else draws], folder / "a.mmk"
                )
                tables.append(mmmonkey.entropy_table(folder / "a.mmk", max(orders), estimate=True))
            for order in orders:
                means = [np.mean([getattr(t[order - 1], n) for t in tables]) for n in ESTIMATES]
                errors = " | ".join(f"{mean - truth:+.2f}" for mean in means)
                yield f"| {name} | {length:,} | {order} | {truth:.2f} | {errors} |"
