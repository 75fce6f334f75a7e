// What follows a phrase, and what keeps it company.

import { figure, h, inked, percent } from "./dom.js";
import { examples } from "./examples.js";
import { bars, choice, hints, notice, numberField, panel, queryField } from "./parts.js";
import { linkAfresh, linkTo, numberIn, queryIn } from "./state.js";

const TOP = 20, WINDOW = 5;
const MEASURES = [["", "log-likelihood"], ["logdice", "logDice"], ["mi", "mutual information"], ["t-score", "t-score"]];

export const title = "Next";

export function form() {
  return [
    h("div.row", {}, queryField("Phrase", "The start of a phrase"), h("button.main", {}, "Show")),
    h(
      "div.row.options",
      {},
      choice("Collocates by", "measure", MEASURES),
      numberField("Window", "window", WINDOW, { min: 1, max: 1000 }),
      numberField("Least count", "least", 1, { min: 1 }),
    ),
  ];
}

export function panels(state, corpus, ask) {
  if (!state.has("q")) {
    const firsts = (phrases) => [...new Set(phrases.map((q, number) => (number % 2 ? q : q.split(" ")[0])))];
    return examples(ask, corpus, (phrases) => firsts(phrases).map((q) => [q, linkTo(state, { q })]));
  }
  return h("div.columns", {}, following(state, corpus, ask), collocates(state, corpus, ask));
}

// Some tokenizers mark the start of a word with a space, and others its inside with ##.
async function joiner(corpus, ask) {
  if (!corpus.traits.is_subword) return (text, token) => text + (corpus.isLetters ? "" : " ") + token;
  corpus.hasSpaces ??= (await ask("next", { context: "", top: 200 })).rows.some((row) => row.token?.[0] === " ");
  return (text, token) => text + (corpus.hasSpaces ? token : ` ${token}`.replace(/^ ##(?=.)/, ""));
}

function following(state, corpus, ask) {
  const text = state.get("q"), next = (top, ids) => ask("next", { context: queryIn(state), top, ids });
  return panel("What follows", async (show) => {
    const [{ rows }, joined] = await Promise.all([next(TOP, corpus.hasIds), joiner(corpus, ask)]);
    if (!rows.length) return notice("Nothing.", "The corpus does not have this phrase.");
    show({ name: "next", rows: (top) => next(top, corpus.hasIds) });
    const needsIds = (token) => state.has("ids") || /\\x[\da-f]{2}|^<0x..>$/.test(token); // a part of a character
    const bar = ({ token, count, probability, ids }) => ({
      label: token === null ? h("i", {}, "end of the document") : inked(token),
      size: count,
      figures: [figure(count), percent(probability)],
      href: token !== null && linkTo(state, { q: joined(text, token), ids: needsIds(token) && ids?.join() }),
    });
    const lines = h("a", { href: linkAfresh(state, "search", { q: text, ids: state.get("ids"), sort: "right" }) }, "see its lines");
    return [bars(["Token", "Count", "Share"], rows.map(bar)), h("p.quiet", {}, "Choose one to go on, or ", lines, ".")];
  });
}

function collocates(state, corpus, ask) {
  const keywords = {
    query: queryIn(state),
    ids: corpus.hasIds,
    measure: state.get("measure") ?? undefined,
    window: numberIn(state, "window", WINDOW),
    min_count: numberIn(state, "least", 1),
  };
  return panel("Collocates", async (show) => {
    const answer = await ask("collocates", { ...keywords, top: TOP }), { rows } = answer;
    if (!rows.length) return notice("None.", hints(answer) ?? "No token is near it that often.");
    show({ name: "collocates", rows: (top) => ask("collocates", { ...keywords, top }) });
    const bar = ({ token, count, frequency, score, ids }) => ({
      label: inked(token),
      size: score,
      figures: [figure(count), figure(frequency), figure(score, 1)],
      href: linkTo(state, { q: String(token), ids: ids?.join() }),
    });
    return bars(["Token", "Near", "In all", "Score"], rows.map(bar));
  });
}
