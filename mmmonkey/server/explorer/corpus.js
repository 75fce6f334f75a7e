// A corpus's size and rules, its frequent n-grams, and its entropy.

import { figure, h, inked, svg } from "./dom.js";
import { bars, notice, numberField, panel } from "./parts.js";
import { linkAfresh, numberIn } from "./state.js";

const TOP = 15;
const WIDTH = 440, HEIGHT = 260, LEFT = 34, RIGHT = 14, ABOVE = 14, BELOW = 44;

export const title = "Corpus";

const usualOrder = (corpus) => (corpus.isLetters ? 4 : 2);

export function form(corpus) {
  const bytes = corpus.bytes < 1e6 ? `${figure(corpus.bytes / 1e3)} kB` : `${figure(corpus.bytes / 1e6)} MB`;
  const sizes = [[figure(corpus.tokens), "tokens"], [figure(corpus.vocabulary), "different"], [figure(corpus.documents), "documents"], [bytes, "on disk"]];
  const rules = [
    `Unit: ${corpus.unit}`,
    corpus.traits.takes_text && (corpus.lowercase ? "lower case" : "case kept"),
    corpus.traits.takes_text && (corpus.verbatim ? "verbatim" : "tidied"),
    corpus.spaces !== "keep" && `spaces: ${corpus.spaces}`,
    corpus.punctuation === "drop" && "no punctuation",
    `a document is a ${corpus.document_rule === "file" ? "file or a record" : corpus.document_rule}`,
  ];
  return [
    h("dl.sizes", {}, sizes.map(([size, name]) => h("div", {}, h("dt", {}, name), h("dd", {}, size)))),
    h(
      "div.row.options",
      {},
      h("p.quiet.wide", {}, rules.filter(Boolean).join(" · ")),
      numberField("N-gram length", "order", usualOrder(corpus), { min: 1, max: 1000 }),
    ),
  ];
}

export function panels(state, corpus, ask) {
  return h("div.columns", {}, ngrams(state, corpus, ask), entropy(corpus, ask));
}

function ngrams(state, corpus, ask) {
  const order = numberIn(state, "order", usualOrder(corpus));
  return panel(`Frequent ${order}-grams`, async (show) => {
    const { rows } = await ask("ngrams", { order, top: TOP, ids: corpus.hasIds });
    if (!rows.length) return notice("None.", "No document is so long.");
    show({ name: "ngrams", rows: (top) => ask("ngrams", { order, top }) });
    const bar = ({ text, count, ids }) => ({
      label: inked(text),
      size: count,
      figures: [figure(count)],
      href: linkAfresh(state, "search", { q: text, ids: ids?.join() }),
    });
    return bars(["Text", "Count"], rows.map(bar));
  });
}

function entropy(corpus, ask) {
  return panel("Entropy", async (show) => {
    corpus.entropy ??= (await ask("entropy", { max_order: corpus.isLetters ? 12 : 8 })).rows;
    show({ name: "entropy", rows: corpus.entropy });
    const caution = "Hollow points are undersampled: over a tenth of their n-grams occur once, so they are too low to stand for the language.";
    const value = (row) => h("div", {}, h("dt", {}, `n = ${row.order}`), h("dd", {}, figure(row.conditional, 3)));
    return [curve(corpus.entropy), h("dl.facts.inline", {}, corpus.entropy.map(value)), h("p.quiet", {}, "Bits of the next token, after the n − 1 before it. ", corpus.entropy.some((row) => row.undersampled) && caution)];
  });
}

function curve(rows) {
  const highest = Math.max(...rows.map((row) => row.conditional), 1);
  const step = Math.ceil(highest / 5), top = step * Math.ceil(highest / step);
  const x = (order) => LEFT + 12 + ((order - 1) / (rows.length - 1)) * (WIDTH - LEFT - RIGHT - 12);
  const y = (bits) => ABOVE + (1 - bits / top) * (HEIGHT - ABOVE - BELOW);
  const said = (row) => `Order ${row.order}: ${figure(row.conditional, 3)} bits`;
  const level = (bits) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(bits), y2: y(bits) }),
    svg("text", { x: LEFT - 8, y: y(bits) + 4, "text-anchor": "end" }, bits),
  ];
  const point = (row) => [
    svg("circle", { cx: x(row.order), cy: y(row.conditional), r: 4, class: row.undersampled && "hollow" }, svg("title", {}, said(row))),
    svg("text", { x: x(row.order), y: HEIGHT - BELOW + 20, "text-anchor": "middle" }, row.order),
  ];
  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": rows.map(said).join(". ") },
    Array.from({ length: top / step + 1 }, (_, number) => level(number * step)),
    svg("polyline", { points: rows.map((row) => `${x(row.order)},${y(row.conditional)}`).join(" ") }),
    rows.map(point),
    svg("text", { x: (WIDTH + LEFT) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, "order n"),
  );
}
