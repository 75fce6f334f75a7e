// The pieces that views are made of.

import { download } from "./csv.js";
import { figure, h } from "./dom.js";

const MOST_DOWNLOADED = 100_000; // rows

export function queryField(label, placeholder) {
  const input = { name: "q", type: "search", dir: "auto", "aria-label": label, placeholder };
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h("input.query.text", { ...input, ...plain });
}

export function field(label, attributes) {
  return h("label", {}, h("span", {}, label), h("input", { autocomplete: "off", ...attributes }));
}

export function numberField(label, name, usual, bounds) {
  return field(label, { name, type: "number", value: usual, ...bounds });
}

export function toggle(label, name) {
  return h("label.toggle", {}, h("input", { type: "checkbox", name, value: 1 }), label);
}

// The first option is the usual one, and has no value.
export function choice(label, name, options) {
  const each = options.map(([value, text]) => Object.assign(h("option", {}, text), { value }));
  return h("label", {}, h("span", {}, label), h("select", { name }, each));
}

export function notice(heading, ...more) {
  return h("div.notice", {}, h("strong", {}, heading), h("div", {}, more));
}

export function failure(error, retry) {
  const again = error.status !== 422 && h("button", { type: "button", onclick: retry }, "Try again");
  return h("div.notice.failure", { role: "alert" }, h("p", {}, error.message), again);
}

// What the server doubts about a query. `link` may offer a way on.
export function hints(answer, link) {
  return answer.hints && h("p.hint", { role: "note" }, answer.hints.join(" ").replaceAll("`", ""), link);
}

// A section that waits for its content. A late answer fills a section that has left the page, and so
// is never seen. `load` is given `show`, which sets the heading and the rows to download, and
// `attempt`, for later work: that shows its failure, or the note that it returns, in one place.
export function panel(title, load) {
  const heading = h("h2", { "aria-live": "polite" }, title), tools = h("div.tools"), told = h("div"), body = h("div");
  const section = h("section.panel", {}, h("header", {}, heading, tools), told, body);
  const attempt = async (work) => {
    section.setAttribute("aria-busy", "true");
    told.replaceChildren();
    const note = await work().catch((error) => failure(error, () => attempt(work)));
    told.replaceChildren(note ?? "");
    section.removeAttribute("aria-busy");
  };
  const show = ({ title, name, rows }) => {
    const onclick = () => section.hasAttribute("aria-busy") || attempt(() => downloaded(name, rows));
    if (title) heading.textContent = title;
    if (name) tools.replaceChildren(h("button", { type: "button", "aria-label": `Download ${name} as CSV`, onclick }, "↓ CSV"));
  };
  section.loaded = attempt(async () => {
    body.replaceChildren(h("div.waiting", { role: "status" }, h("span", {}, "Working…")));
    body.replaceChildren(h("div", {}, await load(show, attempt).finally(() => body.replaceChildren())));
  });
  return section;
}

// `rows` are at hand, or it is a function that asks for so many at most.
async function downloaded(name, rows) {
  const all = Array.isArray(rows) ? rows : (await rows(MOST_DOWNLOADED + 1)).rows;
  if (all === rows || all.length <= MOST_DOWNLOADED) return download(name, all);
  download(`first-${MOST_DOWNLOADED}-${name}`, all.slice(0, MOST_DOWNLOADED));
  return h("p.hint", { role: "status" }, `The file has only the first ${figure(MOST_DOWNLOADED)} rows; the command gives them all.`);
}

// Each bar has a `label`, a `size`, some `figures` and perhaps a link.
export function bars(headings, rows) {
  const greatest = Math.max(...rows.map((row) => row.size), Number.MIN_VALUE);
  const line = ({ label, size, figures, href }) =>
    h(
      "tr",
      {},
      h("td.bar", { "--share": Math.max(size, 0) / greatest }, h(href ? "a" : "span", { href }, label)),
      figures.map((text) => h("td", {}, text)),
    );
  const head = h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)));
  return h("table.bars", {}, h("thead", {}, head), h("tbody", {}, rows.map(line)));
}

export function place(hit) {
  const name = hit.source ? `${hit.source.split(/[\\/]/).pop()}:${hit.line}` : `#${hit.document}`;
  return h("span.place", { title: fullPlace(hit) }, h("bdi", {}, name));
}

export function fullPlace(hit) {
  return hit.source ? `${hit.source}, line ${hit.line}` : `Document ${hit.document}`;
}
