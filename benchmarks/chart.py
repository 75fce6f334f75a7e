"""Draws the README's chart from the tables of docs/benchmarks.md: python -m benchmarks.chart"""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
# Each bar's row, and its peer there. Of several tables with the row, the first counts.
ROWS = [
    ("Count a 5-gram", "infini-gram"),
    ("Count a 5-gram", "tokengrams `contains`"),
    ("Count 5-grams in a batch, all cores", "tokengrams `contains`"),
    ("`next_many`, 1,000 contexts of 4, all cores", "`batch_count_next`"),
    ("Sample a token at order 5", "tokengrams"),
    ("Sample a word at order 3", "compiled markovify"),
    ("`overlap`, a token of novel text", "infini-gram"),
    ("Count `the * of`", "ripgrep"),
    ("Build from ids", "infini-gram"),
    ("JSON Lines to a GPT-2 index, `tokenizers` 1.x", "infini-gram"),
    ("From text to perplexity", "KenLM"),
    ("`export`", "`lmplz`"),
    ("Whole duplicates, `.jsonl`", "datatrove"),
    ("Near duplicates", "datatrove"),
    ("Repeated passages", "datatrove"),
    ("Score, in the library", "`query`"),
    ("`score`, as a process", "`query`"),
]
OWNERS = {"`batch_count_next`": "tokengrams", "`lmplz`": "KenLM", "`query`": "KenLM"}


def main() -> None:
    page = (DOCS / "benchmarks.md").read_text("utf-8")
    ratios = {}
    for work, peer in ROWS:
        row = rf"\| {re.escape(work)}(?::[^|]*)? \|[^|]*\| {peer}[^|]*\| ([\d,.]+)(x| of its)"
        number, kind = re.search(row, page).groups()
        ratio, label = float(number.replace(",", "")), f"{work}, beside {OWNERS.get(peer, peer)}"
        ratios[label.replace("`", "")] = ratio if kind == "x" else 1 / ratio
    ours, theirs = re.search(r"File size \| ([\d.]+)[^|]*\| infini-gram ([\d.]+)", page).groups()
    ratios["Size of a full index, beside infini-gram"] = float(theirs) / float(ours)

    [compact, *_] = re.findall(r"\| Size \| ([\d.]+) B/token \| full", page)
    ratios["Size of a compact index, beside infini-gram"] = float(theirs) / float(compact)

    figure = Figure((8.5, 5.3), layout="constrained")
    axes, values = figure.subplots(), list(ratios.values())
    colors = ["#0072B2" if ratio >= 1 else "#D55E00" for ratio in values]
    bars = axes.barh(list(ratios), [ratio - 1 for ratio in values], 0.65, left=1, color=colors)
    labels = [f"{ratio:.{(ratio < 10) + (ratio < 1)}f}x" for ratio in values]
    axes.bar_label(bars, labels, padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(0.03, 1000), xlabel="Times better, in the same run (log scale)")
    axes.set_xticks([0.1, 1, 10, 100, 1000], ["0.1", "1", "10", "100", "1,000"])
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images/speed.png", dpi=110)


if __name__ == "__main__":
    main()
