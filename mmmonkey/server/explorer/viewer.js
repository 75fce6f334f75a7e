// A hit in its document, in a dialog over any view. `open` has its document, token and size.

import { asJson } from "./api.js";
import { leaves } from "./csv.js";
import { h, marked } from "./dom.js";
import { fullPlace, panel } from "./parts.js";
import { changed, currentState, go, linkTo } from "./state.js";

const TOKENS_PER_LETTER = 4; // at most
const DOUBLE_CLICK = 500; // milliseconds

const dialog = document.querySelector("dialog");
let openedAt = 0, isBeside = false;

export function linkToHit(state, hit) {
  return linkTo(state, { open: [hit.document, hit.start, [...hit.match].length].join(".") });
}

export function showViewer(state, corpus, ask) {
  const place = state.get("open")?.match(/^(\d+)\.(\d+)\.(\d+)$/)?.slice(1).map(Number);
  if (!(place && corpus)) return dialog.close();
  const close = h("button.close", { type: "button", "aria-label": "Close", onclick: leave }, "×");
  dialog.replaceChildren(close, excerpt(...place, corpus, ask));
  if (dialog.open) return;
  dialog.showModal();
  openedAt = performance.now();
}

function excerpt(number, start, size, corpus, ask) {
  return panel("Document", async (show, attempt) => {
    const length = (corpus.hasIds ? TOKENS_PER_LETTER : 1) * size, width = corpus.isLetters ? 1500 : 300;
    const { rows: [hit], tokens } = await ask("document", { number, start, length, width });
    show({ title: fullPlace(hit) });
    const passage = h("div.passage.text", { tabindex: 0 });
    const fill = (text, from, before = "", after = "") => {
      passage.replaceChildren(before, ...marked(text, from === null ? [] : [[from, from + size]]), after);
      requestAnimationFrame(() => passage.querySelector("mark")?.scrollIntoView({ block: "center" }));
    };
    const [before, after] = [start > width, start + length + width < tokens].map((isCut) => (isCut ? "…" : ""));
    fill(hit.left + hit.match + hit.right, [...hit.left].length, before, after);
    const whole = h("button", { type: "button" }, "Show the whole document");
    whole.onclick = () =>
      attempt(async () => {
        fill((await ask("document", { number })).rows[0].text, hit.char_start);
        whole.remove();
        passage.focus();
      });
    const shown = (value) => (typeof value === "string" ? value : asJson(value));
    const fact = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", { dir: "auto" }, shown(value)));
    const facts = [["document", number], ...leaves(hit.metadata)].map(fact);
    return [h("dl.facts.inline", {}, facts), passage, (before || after) && whole];
  });
}

// Back to where it was opened from, if that was this page.
function leave() {
  if (history.state?.isOwn) history.back();
  else go(changed(currentState(), { open: null }), { replace: true });
}

dialog.oncancel = (event) => {
  event.preventDefault();
  leave();
};
// Neither the end of a selection nor the second half of a double click is a click beside it.
dialog.onmousedown = ({ target }) => (isBeside = target === dialog && performance.now() - openedAt > DOUBLE_CLICK);
dialog.onclick = ({ target }) => {
  if (isBeside && target === dialog) leave();
};
