"""Draws the README's chart from the tables of docs/benchmarks.md: python -m benchmarks.chart"""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
# Each bar's row, and its peer there.
ROWS = [
    ("Build from ids", "infini-gram"),
    ("Count a 5-gram", "infini-gram"),
    ("Count a 5-gram", "tokengrams `contains`"),
    ("Count 5-grams in a batch, all cores", "tokengrams `contains`"),
    ("Next tokens, context of 4", "tokengrams"),
    ("Sample a token at order 5", "tokengrams"),
    ("`overlap`, a token of novel text", "infini-gram"),
    ("From text to perplexity", "KenLM"),
    ("Sample a word at order 3", "compiled markovify"),
]


def main() -> None:
    page = (DOCS / "benchmarks.md").read_text("utf-8")
    ratios = {}
    for work, peer in ROWS:
        [ratio] = re.findall(rf"\| {work} \|[^|]*\| {peer}[^|]*\| ([\d,.]+)x faster", page)
        ratios[f"{work}, beside {peer}".replace("`", "")] = float(ratio.replace(",", ""))
    figure = Figure((8.5, 3.2), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(ratios), [r - 1 for r in ratios.values()], 0.65, left=1, color="#0072B2")
    axes.bar_label(bars, [f"{ratio:.{int(ratio < 10)}f}x" for ratio in ratios.values()], padding=3)
    axes.set(xscale="log", xlim=(1, 1000), xlabel="Times faster, in the same run (log scale)")
    axes.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images/speed.png", dpi=110)


if __name__ == "__main__":
    main()
