// A count, a concordance, and the rates in each group of documents.

import { direction, figure, h, joins, onOneLine, some } from "./dom.js";
import { examples } from "./examples.js";
import { bars, choice, field, hints, notice, numberField, panel, place, queryField, toggle } from "./parts.js";
import { changed, go, linkAfresh, linkTo, numberIn, queryIn } from "./state.js";
import { linkToHit } from "./viewer.js";

const PAGE = 25, MOST_GROUPS = 30;
const NEAR = 15; // characters on each side of a hit, which give its line a direction
const SORTS = [["", "corpus order"], ["left", "left context"], ["right", "right context"], ["random", "chance"]];

export const title = "Search";

export function form(corpus) {
  return [
    h("div.row", {}, queryField("Query", "A word or a phrase"), h("button.main", {}, "Search")),
    h(
      "div.row.options",
      {},
      toggle("Pattern", "pattern"),
      corpus.traits.takes_text && !corpus.lowercase && toggle("Any case", "i"),
      numberField("Edits", "edits", 0, { min: 0 }),
      choice("Sort by", "sort", SORTS),
      field("Only where", { name: "filter", placeholder: "field=value", pattern: "[^=]+=.*", dir: "auto" }),
    ),
  ];
}

export function submitted({ filter, edits, ...values }, state) {
  return { ...values, edits: Number(edits) || null, where: [...new Set([...state.getAll("where"), filter])], by: state.get("by") };
}

function searchIn(state) {
  const edits = Math.floor(numberIn(state, "edits", 0)) || undefined;
  return { edits, pattern: state.has("pattern"), ignore_case: state.has("i"), where: state.getAll("where") };
}

export function panels(state, corpus, ask) {
  if (!state.has("q")) return [filters(state), examples(ask, corpus, (found) => tries(state, corpus, found)), help(corpus)];
  const page = Math.floor(Math.min(numberIn(state, "page", 1), 2 ** 40));
  const find = (more) => ask("find", { query: queryIn(state), sort: state.get("sort") ?? "position", ...searchIn(state), ...more });
  const hits = panel("Hits", async (show) => {
    const answer = await find({ offset: (page - 1) * PAGE, limit: PAGE, width: corpus.isLetters ? 70 : 14 });
    if (!answer.rows.length) return nothing(state, answer);
    show({ title: some(answer.total, "hit"), name: "hits", rows: (limit) => find({ limit }) });
    return [hints(answer), concordance(state, answer.rows, page), pages(state, page, answer.total), groupings(state, corpus, ask)];
  });
  return [filters(state), hits, state.has("by") && rates(state, ask)];
}

function tries(state, corpus, phrases) {
  const links = phrases.map((q) => [q, linkAfresh(state, "search", { q })]);
  const word = phrases[0]?.split(" ")[0].replace(/[*?|()\\]/g, "\\$&");
  const q = corpus.isLetters ? `${word}?` : `${word} *`;
  return word ? [...links, [q, linkAfresh(state, "search", { q, pattern: 1, sort: "random" })]] : links;
}

function help(corpus) {
  const one = corpus.isLetters ? [["b?t", "? is any one letter"]] : [["the * of", "* is any one token"]];
  const shapes = corpus.traits.is_scanned && !corpus.isLetters ? [["un*able, b?t", "a word of that shape"]] : [];
  const rest = [["(cat|guide dog)", "either of them"], ["*{0,3}", "a gap of none to three"], ["\\?", "a plain question mark"]];
  const entry = ([typed, meant]) => h("div", {}, h("dt", {}, h("code", {}, typed)), h("dd", {}, meant));
  return panel("In a pattern", async () => h("dl.facts", {}, [...one, ...shapes, ...rest].map(entry)));
}

function nothing(state, answer) {
  const link = (changes, text) => [" ", h("a", { href: linkTo(state, { page: null, ...changes }) }, text)];
  if (answer.total) return notice("There is no such page.", link({}, "Go to the first."));
  const { pattern, ignore_case: anyCase, query, where } = answer.suggested ?? {}, old = state.getAll("where");
  const ways = [
    pattern && link({ pattern: 1 }, "Search for it as a pattern."),
    anyCase && link({ i: 1 }, "Search in any case."),
    query && link({ q: query }, "Search without them."),
    where && link({ q: null, where: [...old, ...where] }, "Use it as a filter."),
    old.length > 0 && link({ where: null }, "Search in all the documents."),
  ];
  return notice("No hits.", hints(answer, ways) ?? [old.length ? "Those documents do not have it." : "The corpus does not have it.", ways]);
}

function filters(state) {
  const all = state.getAll("where");
  const chip = (where) => {
    const href = linkTo(state, { where: all.filter((other) => other !== where), page: null });
    return h("li", {}, h("a.chip", { href, "aria-label": `Remove the filter ${where}` }, h("bdi", {}, where), " ×"));
  };
  return all.length > 0 && h("ul.chips", { "aria-label": "Filters" }, all.map(chip));
}

function concordance(state, rows, page) {
  const line = (hit) => {
    const [left, match, right] = [hit.left, hit.match, hit.right].map(onOneLine);
    const dir = direction(left.slice(-NEAR) + right.slice(0, NEAR)) ?? direction(match);
    const joined = { "data-joins-left": joins(left, match), "data-joins-right": joins(match, right) };
    const cells = [h("span.left", {}, h("span", {}, left)), h("span.match", {}, h("mark", {}, match)), h("span.right", {}, right)];
    const title = hit.edits > 0 && some(hit.edits, "edit");
    return h("li", { title }, h("a", { href: linkToHit(state, hit) }, place(hit), h("span.line.text", { dir, ...joined }, cells)));
  };
  return h("ol.concordance", { start: (page - 1) * PAGE + 1 }, rows.map(line));
}

function pages(state, page, total) {
  const last = Math.ceil(total / PAGE);
  const step = (text, rel, to) => h("a.button", { rel, href: to >= 1 && to <= last && linkTo(state, { page: to }) }, text);
  const onchange = ({ target }) => target.reportValidity() && go(changed(state, { page: target.value }));
  const jump = field("Page", { type: "number", value: page, min: 1, max: last, required: true, onchange });
  const between = h("span.row", {}, jump, `of ${figure(last)}`);
  return last > 1 && h("nav.pages", { "aria-label": "Pages" }, step("← Previous", "prev", page - 1), between, step("Next →", "next", page + 1));
}

// The fields come later, since listing them takes a pass over the metadata.
function groupings(state, corpus, ask) {
  if (corpus.documents < 2) return null;
  const list = h("ul.chips.after", {}, h("li.quiet", {}, "Count by"));
  const link = (by) => {
    const chosen = by === state.get("by"), href = linkTo(state, { by: chosen ? null : by });
    return h("li", {}, h("a.chip", { href, "aria-current": chosen && "true" }, h("bdi", {}, by)));
  };
  const add = (fields) => list.append(...fields.map(link));
  if (corpus.fields) add(corpus.fields);
  else ask("info", { fields: true }).then(({ fields }) => add((corpus.fields = fields)), () => add(["source"]));
  return list;
}

function rates(state, ask) {
  const by = state.get("by");
  const section = panel(`By ${by}`, async (show) => {
    const { rows } = await ask("count", { queries: [queryIn(state)], by, ...searchIn(state) });
    show({ name: "rates", rows });
    // Values of one field are alternatives, so narrowing to one takes the others away.
    const others = state.getAll("where").filter((where) => where.split("=")[0].trim() !== by);
    const bar = (row) => ({
      label: row.value === null ? h("i", {}, "none") : h("bdi", {}, String(row.value)),
      size: row.per_million,
      figures: [figure(row.count), figure(row.per_million, 1)],
      href: linkTo(state, { where: [...others, `${by}=${row.value ?? ""}`], page: null, by: null }),
    });
    const many = rows.length > MOST_GROUPS;
    const shown = many ? rows.toSorted((a, b) => b.count - a.count).slice(0, MOST_GROUPS) : rows;
    const cut = many && h("p.quiet", {}, `The ${MOST_GROUPS} with the most hits, of ${figure(rows.length)}.`);
    return [bars([by, "Hits", "Per million"], shown.map(bar)), cut];
  });
  section.classList.add("arrives");
  return section;
}
