"""Draws the README's chart from the tables of docs/benchmarks.md: python -m benchmarks.chart

Every row with a ratio on both untuned corpora is drawn, and its bar is the worse of the two.
"""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
RATIO = re.compile(r"([\d,.]+)x (faster|smaller|slower|larger)")


def results(page: str) -> list[tuple[float, str, str]]:
    """How many times better we are, the page's words for that, and the work with its peer."""
    found = []
    for line in page.splitlines():
        if line.startswith("|") and len(pair := list(RATIO.finditer(line))) == 2:
            work, peer = (cell.strip() for cell in line.replace("`", "").split("|")[1:3])
            worse = min(pair, key=times_better)
            found.append((times_better(worse), worse[0], f"{work} ({peer})"))
    return sorted(found)


def times_better(ratio: re.Match[str]) -> float:
    number = float(ratio[1].replace(",", ""))
    return number if ratio[2] in ("faster", "smaller") else 1 / number


def main() -> None:
    ratios, words, labels = zip(*results((DOCS / "benchmarks.md").read_text("utf-8")), strict=True)
    figure = Figure((10, 0.9 + 0.23 * len(ratios)), layout="constrained")
    axes = figure.subplots()
    colors = ["#0072B2" if ratio >= 1 else "#D55E00" for ratio in ratios]
    bars = axes.barh(labels, [ratio - 1 for ratio in ratios], 0.65, left=1, color=colors)
    axes.bar_label(bars, words, padding=3, fontsize=9)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(min(ratios) / 12, max(ratios) * 12), ylim=(-1, len(ratios)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(labelsize=9)
    figure.supxlabel("Times better than the peer, on the worse of two untuned corpora", size=10)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images/speed.png", dpi=100)


if __name__ == "__main__":
    main()
