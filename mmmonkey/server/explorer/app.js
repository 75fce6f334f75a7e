// Showing the state. A view is a module with a `title`, a `form` and `panels`.

import { asker, indexNames, keepToken, Refusal } from "./api.js";
import * as check from "./check.js";
import * as corpusView from "./corpus.js";
import { h, some } from "./dom.js";
import { fill, formOf, valueOf } from "./form.js";
import * as monkey from "./monkey.js";
import * as next from "./next.js";
import { failure, field, notice } from "./parts.js";
import * as search from "./search.js";
import { changed, currentState, go, linkAfresh, stateAt } from "./state.js";
import { showViewer } from "./viewer.js";

const VIEWS = new Map(Object.entries({ search, next, check, monkey, corpus: corpusView }));
const PATIENCE = 150; // milliseconds for which the old answer stays, so that quick ones do not flash

const [tabs, chooser, asking, answer] = ["header nav", "#corpus", "#asking", "#answer"].map((selector) =>
  document.querySelector(selector),
);
let corpus, shown = {}, work = new AbortController();

// It asks each time, since the server may have been started again with other indexes.
async function corpusOf(state, signal) {
  const names = await indexNames(), name = state.get("index") ?? names[0];
  showChooser(names, name);
  if (!names.includes(name)) throw new Refusal(`There is no index ${name} here; choose another above.`, 422);
  const { rows: [info], traits } = await asker(name, signal)("info", { traits: true });
  chooser.lastChild.textContent = some(info.tokens, "token");
  if (name === corpus?.name && info.content_id === corpus.content_id) return corpus; // with what it has learnt
  return { ...info, name, traits, isLetters: traits.is_small, hasIds: traits.is_subword || traits.is_raw };
}

async function render({ again = false } = {}) {
  const state = currentState(), beneath = changed(state, { open: null });
  if (state.has("token")) {
    keepToken(state.get("token"));
    return go(changed(state, { token: null }), { replace: true });
  }
  if (again || shown.panels !== `${beneath}`) await showView(beneath);
  if (shown.panels === `${beneath}`) showViewer(currentState(), corpus, asker(corpus.name, work.signal));
}

async function showView(state) {
  work.abort();
  const { signal } = (work = new AbortController());
  const name = VIEWS.has(state.get("view")) ? state.get("view") : "search", view = VIEWS.get(name);
  shown.panels = null;
  showViewer(state);
  showTabs(state, name);
  if (shown.view === view) fill(asking.querySelector("form"), state); // now, or it would undo later typing
  const found = await corpusOf(state, signal).catch((error) => signal.aborted || showTrouble(error));
  if (signal.aborted || !found) return;
  document.title = [state.get("q"), view.title, found.name].filter(Boolean).join(" · ");
  if (found !== corpus || shown.view !== view) showForm(name, view, found, state);
  [corpus, shown] = [found, { view, panels: `${state}` }];
  showPanels(h("div.panels", {}, view.panels(state, corpus, asker(corpus.name, signal))), signal);
}

// A plain query goes along between the views that look one up.
function showTabs(state, name) {
  const looksUp = (view) => ["search", "next"].includes(view) && !state.has("pattern");
  if (!tabs.children.length) tabs.append(...[...VIEWS].map(([key, { title }]) => h("a", { "data-view": key }, title)));
  for (const tab of tabs.children) {
    const { view } = tab.dataset, query = { q: state.get("q"), ids: state.get("ids") };
    tab.href = linkAfresh(state, view, looksUp(name) && looksUp(view) ? query : {});
    tab.ariaCurrent = view === name ? "page" : null;
  }
}

function showChooser(names, name) {
  const listed = [...new Set([...names, name])];
  if (chooser.listed !== `${listed}`) {
    const options = listed.map((value) => h("option", { value, disabled: !names.includes(value) }, value));
    // What has been typed goes along, but not what only the old index has.
    const onchange = ({ target }) => {
      const state = asking.querySelector("form")?.state() ?? currentState();
      go(changed(state, { index: target.value, ids: null, page: null, where: null, by: null, open: null }));
    };
    const choice = listed.length > 1 ? h("select", { "aria-label": "Corpus", onchange }, options) : h("b", {}, name);
    chooser.replaceChildren(choice, h("span.quiet"));
    chooser.listed = `${listed}`;
  }
  chooser.firstChild.value = name;
}

function showForm(name, view, corpus, state) {
  const form = formOf(name, view, corpus);
  fill(form, state);
  asking.replaceChildren(h("h1", {}, view.title), form);
  if (document.activeElement === document.body && !matchMedia("(pointer: coarse)").matches) form.querySelector(".text")?.focus();
}

async function showPanels(fresh, signal) {
  const loaded = Promise.all([...fresh.querySelectorAll("section")].map((section) => section.loaded));
  const wasAt = answer.contains(document.activeElement) && document.activeElement;
  await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  if (signal.aborted) return;
  answer.replaceChildren(fresh);
  await loaded;
  if (signal.aborted) return;
  // The link that led here has gone with the old answer, so the keyboard moves to its like.
  if (wasAt && document.activeElement === document.body) {
    const likes = [wasAt.rel && `a[href][rel=${wasAt.rel}]`, ".arrives a", "a[href]"].filter(Boolean);
    likes.map((selector) => fresh.querySelector(selector)).find(Boolean)?.focus({ preventScroll: true });
  }
  const start = fresh.querySelector(".arrives") ?? fresh, { top } = start.getBoundingClientRect();
  if (top < 0 || (start !== fresh && top > innerHeight / 2)) start.scrollIntoView();
}

// In place of all the panels, so that there is one message.
function showTrouble(error) {
  if (error.status !== 401) return answer.replaceChildren(failure(error, () => render({ again: true })));
  const input = field("Token", { type: "password", required: true, pattern: "[!-~]+" });
  const form = h("form.row.options", {}, input, h("button.main", {}, "Open"));
  form.onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.control.value);
    render({ again: true });
  };
  answer.replaceChildren(notice("This server needs its token.", "Whoever started the server has it."), form);
  input.control.focus();
}

// A press on a link ends the editing of a number. An answer to that would take the link away before
// the click, so the number goes along with the link instead.
const linkAt = ({ target }) => target.closest?.('a[href^="#"]');
let pressed = null, edited = {};
addEventListener("mousedown", (event) => ([pressed, edited] = [answer.contains(event.target) && linkAt(event), {}]));
addEventListener("mouseup", () => (pressed = null));
asking.onchange = ({ target }) => {
  if (pressed && target.type === "number") edited = { [target.name]: valueOf(target) };
  else if (target.matches("select, [type=checkbox], [type=number]")) target.form.requestSubmit();
};
addEventListener("click", (event) => {
  if (!linkAt(event) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const state = stateAt(linkAt(event).getAttribute("href"));
  go(changed(state, state.get("view") === currentState().get("view") ? edited : {}));
  edited = {};
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  asking.querySelector(".text")?.focus();
});
addEventListener("statechange", ({ detail }) => render(detail));
addEventListener("popstate", () => render());
render();
