// A pasted text, with the stretches that the corpus has, its closest passage and its likely sources.

import { figure, h, marked, onOneLine, percent, some } from "./dom.js";
import { excerpts } from "./examples.js";
import { notice, numberField, panel, place } from "./parts.js";
import { linkTo, numberIn } from "./state.js";
import { linkToHit } from "./viewer.js";

const MOST_LISTED = 100;

export const title = "Check a text";

const usualLength = (corpus) => (corpus.isLetters ? 50 : 13);

export function form(corpus) {
  const placeholder = "Paste a text, to see which of it the corpus has";
  return [
    h("textarea.text", { name: "text", rows: 6, dir: "auto", "aria-label": "Text", placeholder }),
    h(
      "div.row.options",
      {},
      numberField("Shortest match, in tokens", "least", usualLength(corpus), { min: 1 }),
      h("button.main", {}, "Check"),
    ),
  ];
}

export function panels(state, corpus, ask) {
  if (state.has("kept")) return notice("The text was too long for a link.", "Paste it again.");
  if (!state.has("text")) return example(state, corpus, ask);
  // A browser makes line feeds of pasted line ends, and a verbatim index tells the two apart.
  const typed = state.get("text"), items = [...new Set([typed, ...(corpus.verbatim ? [typed.replace(/\r?\n/g, "\r\n")] : [])])];
  const least = numberIn(state, "least", usualLength(corpus));
  const overlap = () => ask("overlap", { items, min_length: least, differences: true });
  return [copied(state, items, overlap), sources(state, typed, ask)];
}

function copied(state, items, overlap) {
  return panel("Copied text", async (show) => {
    const [row] = (await overlap()).rows.sort((a, b) => b.share - a.share);
    const near = row?.similarity > 0 && row.similarity < 1 && nearCopy(state, row);
    if (near && !row.spans.length) return near;
    if (!row?.spans.length) {
      return notice("Nothing is copied.", `The longest match has ${some(row?.longest ?? 0, "token")}.`);
    }
    const rows = row.spans.flatMap(({ sources, ...span }) =>
      sources.map(({ document, source, line, metadata }) => ({ ...span, document, source, line, metadata })),
    );
    show({ title: `${percent(row.share)} of its ${some(row.tokens, "token")} are in the corpus`, name: "spans", rows });
    const cut = row.spans.length > MOST_LISTED;
    return [
      h("div.passage.text", { tabindex: 0 }, marked(items[row.item], joined(row.spans))),
      h("ol.spans", {}, row.spans.slice(0, MOST_LISTED).map((span) => entry(state, span))),
      cut && h("p.quiet", {}, `The first ${MOST_LISTED} of ${figure(row.spans.length)} spans.`),
      near,
    ];
  });
}

function nearCopy(state, { similarity, closest, differences }) {
  const side = (pieces, tag) => h("p.text", { dir: "auto" }, pieces.map(([text, differs]) => (differs ? h(tag, {}, text) : text)));
  return h(
    "div.near",
    {},
    h("h3", {}, `A near copy, ${percent(similarity)} similar`),
    h("div", {}, h("p.quiet", {}, "This text"), side(differences[0], "del")),
    h("div", {}, h("p.quiet", {}, h("a", { href: linkToHit(state, closest) }, place(closest))), side(differences[1], "ins")),
  );
}

function sources(state, text, ask) {
  const source = ({ spans, ...document }) => {
    const { hit } = spans.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
    const size = `${some(spans.length, "rare span")}, relevance ${figure(document.relevance, 1)}`;
    const link = h("a", { href: linkToHit(state, hit) }, place(hit));
    return h("li", {}, h("p.quiet", {}, link, " ", size), h("p.text", { dir: "auto" }, onOneLine(hit.match)));
  };
  return panel("Likely sources", async (show) => {
    const { rows } = await ask("trace", { texts: [text] });
    if (!rows.length) return h("p.quiet", {}, "No document has a long span of it.");
    show({ name: "sources", rows: rows.map(({ item, spans, ...row }) => ({ ...row, spans: spans.length })) });
    return h("ol.sources", {}, rows.map(source));
  });
}

function joined(spans) {
  const stretches = [];
  for (const { char_start: start, char_end: end } of spans.filter((span) => span.char_start !== null)) {
    if (stretches.at(-1)?.[1] >= start) stretches.at(-1)[1] = Math.max(end, stretches.at(-1)[1]);
    else stretches.push([start, end]);
  }
  return stretches;
}

function entry(state, span) {
  const source = (hit) => h("li", {}, h("a.chip", { href: linkToHit(state, hit) }, place(hit)));
  const size = `${some(span.end - span.start, "token")}, ${some(span.count, "time")} in the corpus`;
  return h(
    "li",
    {},
    h("p.text", { dir: "auto" }, onOneLine(span.text)),
    h("ul.chips", {}, h("li.quiet", {}, size), span.sources.map(source)),
  );
}

function example(state, corpus, ask) {
  return panel("From this corpus, try", async () => {
    const [first, second] = await excerpts(ask, corpus, 2, 24);
    const text = `${first}\n${second.split(" ").reverse().join(" ")}`;
    const link = h("a.chip", { href: linkTo(state, { text }) }, "A copied passage, and a jumbled one");
    return h("ul.chips", {}, h("li", {}, link));
  });
}
