// Things to try, taken from the corpus.

import { h } from "./dom.js";
import { panel } from "./parts.js";

const WORD = String.raw`\p{L}[\p{L}\p{M}'’]*`;
const PHRASE = new RegExp(String.raw`(?<=\s)${WORD} ${WORD}(?=[\s\p{P}])`, "gu");
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2,3}/gu;
const SHOWN = 6;

// Runs of the corpus, from random places.
export async function excerpts(ask, corpus, count, words) {
  const length = corpus.isLetters ? 6 * words : words;
  return (await ask("sample", { order: length, length, count, seed: 1 })).rows.map((row) => row.text);
}

// Short phrases with some ink in them, which occur more than once if any do.
async function phrases(ask, corpus) {
  const texts = await excerpts(ask, corpus, 80, 8);
  const found = texts.flatMap((text) => ` ${text}`.match(PHRASE) ?? text.match(UNSPACED) ?? []);
  const starts = texts.map((text) => text.trim().split(/\s+/).slice(0, 2).join(" ").slice(0, 12));
  const queries = [...new Set(found.length ? found : starts)].filter(Boolean);
  const worth = ({ query, count }) => Math.min(count, 30) * Math.min(query.length, 12);
  const rows = (await ask("count", { queries })).rows.filter((row) => row.count);
  return rows.sort((a, b) => worth(b) - worth(a)).slice(0, SHOWN).map((row) => row.query);
}

// `links` gives the text and the address of each link, from the phrases.
export function examples(ask, corpus, links) {
  return panel("From this corpus, try", async () => {
    corpus.phrases ??= await phrases(ask, corpus);
    const link = ([text, href]) => h("li", {}, h("a.chip.text", { href }, h("bdi", {}, text)));
    return h("ul.chips", {}, links(corpus.phrases).map(link));
  });
}
