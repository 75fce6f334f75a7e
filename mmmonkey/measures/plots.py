"""Plots of entropy, novelty and comparisons, sized for a journal's page."""

from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from itertools import cycle, groupby
from math import nan
from operator import attrgetter
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np

from ..errors import UsageError, WrongTypeError
from ..statistics.ngram_entropy import UNDERSAMPLED
from ..storage.atomic_replace import replacing
from ..storage.output_guard import FileKind, check_output, opens_with, sources_of
from ..support.argument_checks import PathLike, as_path, as_paths, import_extra, one_of
from .comparisons import Comparison, OrderComparison
from .entropy_table import TextEntropy
from .novelty_curve import Novelty

FIGURES = ("orders", "h2-h1")
# Without dates, the same table gives the same file.
FORMATS: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
# Matplotlib marks each format near its start. Any other image or PDF must not be overwritten.
SIGNATURES = rb"\x89PNG.*Software\0Matplotlib|<\?xml.*>Matplotlib v|%PDF-1\.\d\n%\xac\xdc \xab\xba"
PLOT = FileKind("a plot", tuple(f".{form}" for form in FORMATS), opens_with(SIGNATURES))
# Okabe and Ito's palette, whose colours colour-blind readers can tell apart.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
MARKERS = "osD^vP<>"
STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,
    "svg.hashsalt": "mmmonkey",
    "text.parse_math": False,  # a file's name is not a formula
}


def plot(
    table: Sequence[Any],
    path: PathLike | None = None,
    figure: str = "orders",
    *,
    sources: PathLike | Iterable[PathLike] = (),
) -> Any:
    """Plot the result of `entropy_table`, `novelty`, `compare` or `compare_orders`.

    It returns a matplotlib figure. For entropy, `figure` is "orders" or "h2-h1". The file gets no
    wider read permissions than the table's texts, or than any further `sources`.
    """
    one_of("figure", figure, FIGURES)
    drawers: dict[type, Callable[[Any, Any], None]] = {
        TextEntropy: _by_order if figure == "orders" else _h2_against_h1,
        Novelty: _novelty_curve,
        Comparison: _texts_heat,
        OrderComparison: _orders_heat,
    }
    kinds = set(map(type, table)) if isinstance(table, Sequence) else set()
    if len(kinds) != 1 or not kinds <= drawers.keys():
        raise WrongTypeError(
            "plot takes what entropy_table, novelty, compare or compare_orders gives."
        )
    inputs = [*sources_of(table), *as_paths(sources)]
    target = None if path is None else check_plot_path(path, inputs)
    with import_extra("matplotlib", "plot").rc_context(STYLE):
        page = import_extra("matplotlib.figure", "plot").Figure((6.5, 4), layout="constrained")
        drawers[type(table[0])](page, table)
        if hasattr(table[0], "rules"):
            note = _rules_note(table, int(18 * page.get_figwidth()))
            page.supxlabel(note, size=7, color="0.35", x=0.01, ha="left")
        if target:
            form, picture = target.suffix.lower()[1:], BytesIO()
            page.savefig(picture, format=form, metadata=FORMATS[form])
            with replacing(target, PLOT, inputs) as file:
                file.write(picture.getvalue())
    return page


def check_plot_path(path: PathLike, sources: Iterable[PathLike] = ()) -> Path:
    """Validate a plot's path early, so that a mistake shows before the work is done."""
    target = Path(as_path(path))
    if target.suffix.lower()[1:] not in FORMATS:
        raise UsageError(f"A plot's name ends in .png, .svg or .pdf, and {target} does not.")
    import_extra("matplotlib", "plot")
    check_output(target, PLOT, sources)
    return target


def _labels(names: Sequence[str]) -> dict[str, str]:
    """Map names to labels, dropping folders and extensions if the labels stay distinct."""
    short = {name: Path(name).stem or name for name in names}
    if len(set(short.values())) < len(short):
        short = {name: name for name in names}
    return {
        name: "".join(c if c.isprintable() else "?" for c in label) for name, label in short.items()
    }


def _rules_note(table: Sequence[Any], width: int) -> str:
    labels = _labels([row[0] for row in table])
    texts: dict[str, dict[str, None]] = {}
    for row in table:
        texts.setdefault(row.rules, {})[labels[row[0]]] = None
    lines = []
    for rules, names in texts.items():
        whose = f" of {', '.join(names)}" if len(texts) > 1 else ""
        lines.append(fill(f"Text rules{whose}: {rules}", width))
    return "\n".join(lines)


def _by_order(page: Any, table: Sequence[TextEntropy]) -> None:
    axes, labels, keys = page.subplots(), _labels([row.source for row in table]), []
    texts = groupby(table, attrgetter("source"))
    for (source, group), colour, marker in zip(texts, cycle(COLOURS), cycle(MARKERS)):
        rows = [row for row in group if row.ngrams]
        orders, bits = [row.order for row in rows], [row.conditional for row in rows]
        sound = [nan if row.undersampled else row.conditional for row in rows]
        line = {"color": colour, "marker": marker, "clip_on": False}
        if rows and rows[0].shuffled is not None:
            axes.plot(orders, [row.shuffled for row in rows], ":", color=colour, linewidth=1)
        axes.plot(orders, bits, "--", markerfacecolor="white", linewidth=0.9, **line)
        keys += axes.plot(orders, sound, label=labels[source], **line)
    if any(row.undersampled for row in table):
        label = f"undersampled: over {UNDERSAMPLED:.0%}\nof n-grams occur once"
        keys += axes.plot(
            [], "--o", color="0.4", markerfacecolor="white", linewidth=0.9, label=label
        )
    if any(row.shuffled is not None for row in table):
        sample = max(row.sample_tokens or 0 for row in table)
        is_partial = any(row.tokens > sample for row in table)
        part = f"\n(first {sample:,} tokens)" if is_partial else ""
        keys += axes.plot([], ":", color="0.4", linewidth=1, label=f"same text, shuffled{part}")
    axes.set(xlabel="Order n", ylabel="Conditional entropy (bits per token)", ylim=(0, None))
    axes.xaxis.get_major_locator().set_params(integer=True, nbins=12)
    page.set_size_inches(6.5, max(4, 0.19 * len(keys) + 0.8))
    page.legend(
        keys, [key.get_label() for key in keys], loc="outside right upper", handlelength=2.6
    )


def _novelty_curve(page: Any, table: Sequence[Novelty]) -> None:
    axes, shares = page.subplots(), [nan if row.novel is None else 100 * row.novel for row in table]
    axes.plot([row.order for row in table], shares, "-o", color=COLOURS[0], clip_on=False)
    axes.set(xlabel="Order n", ylabel="n-grams that the corpus lacks (%)", ylim=(0, 100))
    axes.xaxis.get_major_locator().set_params(integer=True, nbins=12)


def _h2_against_h1(page: Any, table: Sequence[TextEntropy]) -> None:
    h1, h2 = ({row.source: row for row in table if row.order == order} for order in (1, 2))
    if not h1 or h1.keys() != h2.keys():
        raise UsageError("A plot of h2 against h1 needs the orders 1 and 2 of each text.")
    axes, labels = page.subplots(), _labels(list(h1))
    points = {labels[name]: (h1[name].conditional, h2[name].conditional) for name in h1}
    faces = ["white" if h2[name].undersampled else COLOURS[0] for name in h1]
    axes.scatter(*zip(*points.values(), strict=True), s=24, c=faces, edgecolors=COLOURS[0])
    if "white" in faces:
        axes.scatter([], [], s=24, c="white", edgecolors=COLOURS[0], label="h₂ is undersampled")
        axes.legend(loc="lower right", frameon=True, fancybox=False)
    axes.set(
        xlabel="h₁: entropy of a token (bits)", ylabel="h₂: entropy given the token before (bits)"
    )
    axes.margins(0.15)
    page.draw_without_rendering()
    _label_points(axes, points)


def _label_points(axes: Any, points: dict[str, tuple[float, float]]) -> None:
    """Put each label at the nearest of several positions where it covers nothing."""
    boxes = import_extra("matplotlib.transforms", "plot").Bbox
    taken = [
        boxes([spot, spot]).padded(4) for spot in axes.transData.transform(list(points.values()))
    ]
    places = [(x, y) for y in (0, 8, -8, 17, -17, 26, -26) for x in (6, -6)]
    for label, point in points.items():
        for x, y in [*places, places[0]]:
            note = axes.annotate(
                label,
                point,
                (x, y),
                textcoords="offset points",
                size=8,
                ha="left" if x > 0 else "right",
                va="center",
            )
            box = note.get_window_extent()
            note.remove()
            if not box.count_overlaps(taken) and axes.bbox.containsx(box.x0):
                break
        axes.add_artist(note).set_clip_on(False)
        if abs(y) > 8:
            line = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 3}
            axes.annotate("", point, (x, y), textcoords="offset points", arrowprops=line)
        taken.append(box)


def _texts_heat(page: Any, table: Sequence[Comparison]) -> None:
    labels = _labels([name for row in table for name in row[:2]])
    cells = {(labels[row.second], labels[row.first]): row.divergence for row in table}
    names = list(labels.values())
    cells |= {(b, a): bits for (a, b), bits in cells.items()}
    cells |= {(name, name): 0.0 for name in names}
    side = min(3 + 0.35 * len(names), 20)
    page.set_size_inches(side + 1.2, side)
    axes = page.subplots()
    image = _heat(axes, names, names, cells, 0, None)
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    page.colorbar(
        image, label=f"Jensen–Shannon divergence of {table[0].order}-grams (bits)", shrink=0.85
    )


def _orders_heat(page: Any, table: Sequence[OrderComparison]) -> None:
    labels = _labels([row.source for row in table])
    lowers, orders = sorted({row.lower for row in table}), sorted({row.order for row in table})
    across = min(len(labels), 3)
    down = -(-len(labels) // across)
    page.set_size_inches(1.8 + 2.4 * across, 0.8 + 2.5 * down)
    least = min(0, *(row.correlation for row in table))
    for place, (source, label) in enumerate(labels.items(), 1):
        axes = page.add_subplot(down, across, place, title=label)
        cells = {(row.lower, row.order): row.correlation for row in table if row.source == source}
        image = _heat(axes, lowers, orders, cells, least, 1)
        axes.set(xlabel="Observed order n", ylabel="Predicting order m")
    page.colorbar(image, ax=page.axes, label="Correlation of counts", shrink=0.85)


def _heat(
    axes: Any,
    rows: list[Any],
    columns: list[Any],
    cells: dict[Any, float],
    least: float,
    most: float | None,
) -> Any:
    values = np.array([[cells.get((row, column), nan) for column in columns] for row in rows])
    image = axes.imshow(values, cmap="Blues", vmin=least, vmax=most)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if len(columns) <= 16:  # more columns leave no room for numbers
        for y, x in np.argwhere(~np.isnan(values)):
            ink = "white" if image.norm(values[y, x]) > 0.6 else "black"
            axes.text(x, y, f"{values[y, x]:.3f}", ha="center", va="center", size=7.5, color=ink)
    return image
