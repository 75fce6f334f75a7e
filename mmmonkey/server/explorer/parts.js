// The pieces that views are made of.

import { download } from "./csv.js";
import { h } from "./dom.js";

export function queryField(label, placeholder) {
  const input = { name: "q", type: "search", dir: "auto", "aria-label": label, placeholder };
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h("input.query.text", { ...input, ...plain });
}

export function field(label, attributes) {
  return h("label", {}, h("span", {}, label), h("input", { autocomplete: "off", ...attributes }));
}

export function numberField(label, name, usual, bounds) {
  return field(label, { name, type: "number", placeholder: usual, ...bounds });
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
  return h("div.notice", {}, h("strong", {}, heading), h("p", {}, more));
}

export function failure(error, retry) {
  const again = error.status !== 422 && h("button", { type: "button", onclick: retry }, "Try again");
  return h("div.notice.failure", { role: "alert" }, h("p", {}, error.message), again);
}

// A section that waits for its content. `load` is given `show`, which sets the heading and the
// rows to download. A late answer fills a section that has left the page, and so is never seen.
export function panel(title, load) {
  const heading = h("h2", { "aria-live": "polite" }, title), tools = h("div.tools"), body = h("div");
  const section = h("section.panel", {}, h("header", {}, heading, tools), body);
  const show = ({ title, name, rows }) => {
    if (title) heading.textContent = title;
    if (name) tools.replaceChildren(downloadButton(name, rows));
  };
  const run = async () => {
    section.setAttribute("aria-busy", "true");
    body.replaceChildren(h("div.waiting", { role: "status" }, h("span", {}, "Working…")));
    const content = await load(show).catch((error) => failure(error, run));
    body.replaceChildren(h("div", {}, content));
    section.removeAttribute("aria-busy");
  };
  section.loaded = run();
  return section;
}

function downloadButton(name, rows) {
  const button = h("button", { type: "button", "aria-label": `Download ${name} as CSV` }, "↓ CSV");
  button.onclick = async () => {
    button.disabled = true;
    try {
      download(name, typeof rows === "function" ? await rows() : rows);
    } catch (error) {
      button.closest("header").after(failure(error, () => button.click()));
    }
    button.disabled = false;
  };
  return button;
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
