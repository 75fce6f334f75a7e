// A count, a concordance, and the rates in each group of documents.

import { leaves } from "./csv.js";
import { direction, figure, h, marked, onOneLine, some } from "./dom.js";
import { examples } from "./examples.js";
import { bars, choice, field, fullPlace, notice, panel, place, queryField, toggle } from "./parts.js";
import { linkAfresh, linkTo, numberIn } from "./state.js";

const PAGE = 25, MOST_DOWNLOADED = 100_000, MOST_GROUPS = 30;
const SORTS = [["", "corpus order"], ["left", "left context"], ["right", "right context"], ["random", "chance"]];

export const title = "Search";

export function form(corpus) {
  return [
    h("div.row", {}, queryField("Query", "A word or a phrase"), h("button.main", {}, "Search")),
    h(
      "div.row.options",
      {},
      toggle("Pattern", "pattern"),
      corpus.unit !== "id" && !corpus.lowercase && toggle("Any case", "i"),
      choice("Sort by", "sort", SORTS),
      field("Only where", { name: "filter", placeholder: "field=value", pattern: "[^=]+=.*", dir: "auto" }),
    ),
  ];
}

export function submitted({ filter, ...values }, state) {
  return { ...values, where: [...new Set([...state.getAll("where"), filter])], by: state.get("by") };
}

function searchIn(state) {
  return { pattern: state.has("pattern"), ignore_case: state.has("i"), where: state.getAll("where") };
}

function findIn(state) {
  return { query: state.get("q"), sort: state.get("sort") ?? "position", ...searchIn(state) };
}

export function panels(state, corpus, ask) {
  if (!state.has("q")) return [examples(ask, corpus, (found) => tries(state, corpus, found)), help(corpus)];
  const offset = (numberIn(state, "page", 1) - 1) * PAGE;
  const hits = panel("Hits", async (show) => {
    const rows = await ask("find", { ...findIn(state), offset, limit: PAGE, width: corpus.isLetters ? 70 : 14 });
    if (!rows.length) return nothing(state, offset);
    const { total } = rows[0], limit = Math.min(total, MOST_DOWNLOADED);
    const name = limit < total ? `first-${limit}-hits` : "hits";
    show({ title: some(total, "hit"), name, rows: () => ask("find", { ...findIn(state), limit }) });
    return [concordance(state, rows, offset), pages(state, offset, total), groupings(state, corpus, rows)];
  });
  return [filters(state), hits, state.has("by") && rates(state, ask)];
}

function tries(state, corpus, phrases) {
  const links = phrases.map((q) => [q, linkAfresh(state, "search", { q })]);
  const word = phrases[0]?.split(" ")[0].replace(/[*?|\\]/g, "\\$&");
  const q = corpus.isLetters ? `${word}?` : `${word} *`;
  return word ? [...links, [q, linkAfresh(state, "search", { q, pattern: 1, sort: "random" })]] : links;
}

function help(corpus) {
  const one = corpus.isLetters ? [["b?t", "? is any one letter"]] : [["the * of", "* is any one token"]];
  const shapes = ["word", "whitespace"].includes(corpus.unit) ? [["un*able, b?t", "a word of that shape"]] : [];
  const rest = [["cat|dog", "either of them"], ["*{0,3}", "a gap of none to three"], ["\\?", "a plain question mark"]];
  const entry = ([typed, meant]) => h("div", {}, h("dt", {}, h("code", {}, typed)), h("dd", {}, meant));
  return panel("In a pattern", async () => h("dl.facts", {}, [...one, ...shapes, ...rest].map(entry)));
}

function nothing(state, offset) {
  const link = (changes, text) => [" ", h("a", { href: linkTo(state, { page: null, ...changes }) }, text)];
  if (offset) return notice("There is no such page.", link({}, "Go to the first."));
  return notice(
    "No hits.",
    state.has("where") ? "Those documents do not have it." : "The corpus does not have it.",
    !state.has("pattern") && /[*?|]/.test(state.get("q")) && link({ pattern: 1 }, "Search for it as a pattern."),
    state.has("where") && link({ where: null }, "Search in all of them."),
  );
}

function filters(state) {
  const all = state.getAll("where");
  const chip = (where) => {
    const href = linkTo(state, { where: all.filter((other) => other !== where), page: null });
    return h("li", {}, h("a.chip", { href, "aria-label": `Remove the filter ${where}` }, h("bdi", {}, where), " ×"));
  };
  return all.length > 0 && h("ul.chips", { "aria-label": "Filters" }, all.map(chip));
}

function concordance(state, rows, offset) {
  const dir = direction(rows.map((hit) => hit.left + hit.match + hit.right).join(""));
  const line = (hit, number) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: linkTo(state, { hit: offset + number + 1 }) },
        place(hit),
        h("span.left.text", {}, h("span", {}, onOneLine(hit.left))),
        h("span.match.text", {}, h("mark", {}, onOneLine(hit.match))),
        h("span.right.text", {}, onOneLine(hit.right)),
      ),
    );
  return h("ol.concordance", { dir, start: offset + 1 }, rows.map(line));
}

function pages(state, offset, total) {
  const page = offset / PAGE + 1, last = Math.min(offset + PAGE, total);
  const step = (text, rel, to, exists) => h("a.button", { rel, href: exists && linkTo(state, { page: to }) }, text);
  return (
    total > PAGE &&
    h(
      "nav.pages",
      { "aria-label": "Pages" },
      step("← Previous", "prev", page - 1, page > 1),
      h("span", {}, `${figure(offset + 1)}–${figure(last)} of ${figure(total)}`),
      step("Next →", "next", page + 1, last < total),
    )
  );
}

function groupings(state, corpus, rows) {
  const named = ([path]) => (["source", "document"].includes(path) ? `metadata.${path}` : path);
  const fields = [...new Set([...rows.flatMap((hit) => leaves(hit.metadata).map(named)), "source"])];
  const link = (by) => {
    const chosen = by === state.get("by"), href = linkTo(state, { by: chosen ? null : by });
    return h("li", {}, h("a.chip", { href, "aria-current": chosen && "true" }, h("bdi", {}, by)));
  };
  return corpus.documents > 1 && h("ul.chips.after", {}, h("li.quiet", {}, "Count by"), fields.slice(0, 12).map(link));
}

function rates(state, ask) {
  const by = state.get("by");
  const section = panel(`By ${by}`, async (show) => {
    const rows = await ask("count", { queries: [state.get("q")], by, ...searchIn(state) });
    show({ name: "rates", rows });
    const bar = (row) => ({
      label: row.value === null ? h("i", {}, "none") : h("bdi", {}, String(row.value)),
      size: row.per_million,
      figures: [figure(row.count), figure(row.per_million, 1)],
      href: linkTo(state, { where: [...state.getAll("where"), `${by}=${row.value ?? ""}`], page: null, by: null }),
    });
    const many = rows.length > MOST_GROUPS;
    const shown = many ? rows.toSorted((a, b) => b.count - a.count).slice(0, MOST_GROUPS) : rows;
    const cut = many && h("p.quiet", {}, `The ${MOST_GROUPS} with the most hits, of ${figure(rows.length)}.`);
    return [bars([by, "Hits", "Per million"], shown.map(bar)), cut];
  });
  section.classList.add("arrives");
  return section;
}

// For the dialog: one hit with much of its document, and on request all of it.
export function detail(state, corpus, ask) {
  return panel("Document", async (show) => {
    const offset = numberIn(state, "hit") - 1, width = corpus.isLetters ? 1500 : 300;
    const [hit] = await ask("find", { ...findIn(state), offset, limit: 1, width });
    if (!hit) return notice("There is no such hit.");
    show({ title: fullPlace(hit) });
    const text = h("div.passage.text", { dir: direction(hit.left + hit.right), tabindex: 0 });
    const fill = (...pieces) => {
      text.replaceChildren(...pieces);
      requestAnimationFrame(() => text.querySelector("mark")?.scrollIntoView({ block: "center" }));
    };
    const isCut = hit.start > width || hit.right.length >= width;
    const whole = h("button", { type: "button" }, "Show the whole document");
    whole.onclick = async () => {
      whole.disabled = true;
      try {
        const [row] = await ask("document", { number: hit.document });
        fill(...marked(row.text, hit.char_start === null ? [] : [[hit.char_start, hit.char_end]]));
        whole.remove();
        text.focus();
      } catch (error) {
        whole.replaceWith(h("p.quiet", { role: "alert" }, error.message));
      }
    };
    fill(hit.start > width ? "…" : "", hit.left, h("mark", {}, hit.match), hit.right);
    const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));
    const fact = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", { dir: "auto" }, shown(value)));
    return [h("dl.facts.inline", {}, [["document", hit.document], ...leaves(hit.metadata)].map(fact)), text, isCut && whole];
  });
}
