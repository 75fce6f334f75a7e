// Showing the state. A view is a module with a `title`, a `form` and `panels`.

import { asker, indexNames, keepToken } from "./api.js";
import * as check from "./check.js";
import * as corpusView from "./corpus.js";
import { h, some } from "./dom.js";
import * as monkey from "./monkey.js";
import * as next from "./next.js";
import { failure, field, notice } from "./parts.js";
import * as search from "./search.js";
import { changed, currentState, linkAfresh, linkTo } from "./state.js";

const VIEWS = new Map(Object.entries({ search, next, check, monkey, corpus: corpusView }));
const PATIENCE = 150; // milliseconds for which the old answer stays, so that quick ones do not flash

const [tabs, chooser, asking, answer, dialog] = ["header nav", "#corpus", "#asking", "#answer", "dialog"].map(
  (selector) => document.querySelector(selector),
);
const corpora = new Map();
let names, shown = {}, work = new AbortController();

async function corpusOf(state) {
  names ??= await indexNames();
  const name = state.get("index") ?? names[0];
  if (!corpora.has(name)) {
    const [info] = await asker(name)("info");
    corpora.set(name, { ...info, name, isLetters: ["char", "grapheme", "byte"].includes(info.unit) });
  }
  return corpora.get(name);
}

async function render() {
  if (currentState().has("token")) {
    keepToken(currentState().get("token"));
    history.replaceState(null, "", linkTo(currentState(), { token: null }));
  }
  const state = currentState(), address = location.hash;
  const name = VIEWS.has(state.get("view")) ? state.get("view") : "search", view = VIEWS.get(name);
  const corpus = await corpusOf(state).catch((error) => address === location.hash && showTrouble(error));
  if (!corpus || address !== location.hash) return;
  document.title = [state.get("q"), view.title, corpus.name].filter(Boolean).join(" · ");

  const before = shown;
  shown = { form: `${name} ${corpus.name}`, panels: `${changed(state, { hit: null })}` };
  if (shown.form !== before.form) showForm(name, corpus);
  for (const tab of tabs.children) tab.href = linkAfresh(state, tab.dataset.view, carried(state, name, tab));
  if (shown.form !== before.form || shown.panels !== before.panels) {
    fillForm(state);
    showPanels(view, changed(state, { hit: null }), corpus);
  }
  showDetail(view, state, corpus);
}

// A plain query goes along between the views that look one up.
function carried(state, from, tab) {
  const looksUp = (view) => ["search", "next"].includes(view);
  return looksUp(from) && looksUp(tab.dataset.view) && !state.has("pattern") ? { q: state.get("q") } : {};
}

function showForm(name, corpus) {
  const view = VIEWS.get(name), form = h("form", { "aria-label": view.title }, view.form(corpus));
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form)), state = currentState();
    location.hash = linkAfresh(state, name, view.submitted?.(values, state) ?? values);
  };
  form.onchange = ({ target }) => {
    if (target.matches("select, [type=checkbox], [type=number]")) form.requestSubmit();
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  asking.replaceChildren(h("h1", {}, view.title), form);
  if (!tabs.children.length) tabs.append(...[...VIEWS].map(([key, { title }]) => h("a", { "data-view": key }, title)));
  for (const tab of tabs.children) tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  showChooser(corpus);
  if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches) form.querySelector(".text")?.focus();
}

function showChooser(corpus) {
  if (!chooser.children.length) {
    const options = names.map((name) => h("option", { value: name }, name));
    const onchange = ({ target }) => (location.hash = linkTo(currentState(), { index: target.value, page: null, where: null, by: null }));
    chooser.append(names.length > 1 ? h("select", { "aria-label": "Corpus", onchange }, options) : h("b", {}, corpus.name), h("span.quiet"));
  }
  chooser.firstChild.value = corpus.name;
  chooser.lastChild.textContent = some(corpus.tokens, "token");
}

function fillForm(state) {
  for (const control of asking.querySelectorAll("[name]")) {
    if (control.type === "checkbox") control.checked = state.has(control.name);
    else control.value = state.get(control.name) ?? "";
  }
}

async function showPanels(view, state, corpus) {
  work.abort();
  const { signal } = (work = new AbortController());
  const fresh = h("div.panels", {}, view.panels(state, corpus, asker(corpus.name, signal)));
  const loaded = Promise.all([...fresh.querySelectorAll("section")].map((section) => section.loaded));
  const wasAt = answer.contains(document.activeElement) && document.activeElement;
  await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  if (signal.aborted) return;
  answer.replaceChildren(fresh);
  await loaded;
  // The link that led here has gone with the old answer, so the keyboard moves to its like.
  if (wasAt && !signal.aborted && document.activeElement === document.body) {
    const likes = [wasAt.rel && `a[href][rel=${wasAt.rel}]`, ".arrives a", "a[href]"].filter(Boolean);
    likes.map((selector) => fresh.querySelector(selector)).find(Boolean)?.focus();
  }
}

function showDetail(view, state, corpus) {
  if (!(view.detail && state.has("hit") && state.has("q"))) return dialog.close();
  const close = h("button.close", { type: "button", "aria-label": "Close", onclick: () => dialog.close() }, "×");
  dialog.replaceChildren(close, view.detail(state, corpus, asker(corpus.name, work.signal)));
  if (!dialog.open) dialog.showModal();
}

function showTrouble(error) {
  shown = {};
  work.abort();
  asking.replaceChildren();
  if (error.status !== 401) return answer.replaceChildren(failure(error, render));
  const input = field("Token", { type: "password", required: true, pattern: "[!-~]+" });
  const form = h("form.row.options", {}, input, h("button.main", {}, "Open"));
  form.onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.control.value);
    render();
  };
  answer.replaceChildren(notice("This server needs its token.", "Whoever started the server has it."), form);
  input.control.focus();
}

dialog.onclose = () => {
  if (!dialog.open && currentState().has("hit")) location.hash = linkTo(currentState(), { hit: null });
};
dialog.onclick = ({ target }) => {
  if (target === dialog) dialog.close();
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  asking.querySelector(".text")?.focus();
});
addEventListener("hashchange", render);
render();
