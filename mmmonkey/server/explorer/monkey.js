// Samples.

import { h, some } from "./dom.js";
import { notice, numberField, panel, queryField } from "./parts.js";
import { linkTo, numberIn } from "./state.js";

const COUNT = 3;

export const title = "Monkey";

function usual(corpus) {
  return corpus.isLetters ? { order: 6, length: 400 } : { order: 3, length: 80 };
}

export function form(corpus) {
  return [
    h("div.row", {}, queryField("Prompt", "A prompt, or nothing"), h("button.main", {}, "Write")),
    h(
      "div.row.options",
      {},
      numberField("Order", "order", usual(corpus).order, { min: 1, max: 1000 }),
      numberField("Length", "length", usual(corpus).length, { min: 1, max: 100_000 }),
      numberField("Temperature", "temperature", 1, { min: 0, step: "any" }),
      numberField("Seed", "seed", 1, { min: 0 }),
    ),
  ];
}

export function panels(state, corpus, ask) {
  const keywords = {
    order: numberIn(state, "order", usual(corpus).order),
    length: numberIn(state, "length", usual(corpus).length),
    temperature: numberIn(state, "temperature", 1, 0),
    seed: numberIn(state, "seed", 1, 0),
    prompt: state.get("q"),
  };
  return panel("Samples", async (show) => {
    const { rows } = await ask("sample", { ...keywords, count: COUNT, longest_copy: true });
    if (!rows.some((row) => row.length)) return notice("Nothing follows the prompt.", "Try a lower order.");
    show({ name: "samples", rows });
    const sample = ({ text, length, longest_copy }) =>
      h(
        "li",
        {},
        h("p.sample.text", {}, text),
        h("p.quiet", {}, `${some(length, "token")}; the longest run that it copies has ${longest_copy}.`),
      );
    const more = h("a.button", { rel: "next", href: linkTo(state, { seed: keywords.seed + 1 }) }, "Write others");
    return [h("ol.spans", {}, rows.map(sample)), h("nav.pages", {}, more)];
  });
}
