// Rows as a file that is safe to open in a spreadsheet, as the command's --csv is.

import { asJson } from "./api.js";
import { h } from "./dom.js";

const FORMULA = /^(\s*[-=+@－＝＋＠]|[\t\r\n])/;

// Each leaf of an object, under its path.
export function leaves(object, before = "") {
  return Object.entries(object).flatMap(([key, value]) =>
    value?.constructor === Object && Object.keys(value).length ? leaves(value, `${before}${key}.`) : [[before + key, value]],
  );
}

function cell(value) {
  if (["number", "bigint"].includes(typeof value) || value === null || value === undefined) return value ?? "";
  const text = typeof value === "string" ? value : asJson(value);
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function withPlainColumns({ metadata = {}, ids, ...own }) {
  const named = ([path, value]) => [Object.hasOwn(own, path) ? `metadata.${path}` : path, value];
  return new Map([...Object.entries(own), ...leaves(metadata).map(named)]);
}

export function download(name, rows) {
  const flat = rows.map(withPlainColumns);
  const columns = [...new Set(flat.flatMap((row) => [...row.keys()]))];
  const table = [columns, ...flat.map((row) => columns.map((column) => row.get(column)))];
  const lines = table.map((cells) => `${cells.map(cell).join(",")}\r\n`);
  // Without the byte order mark, Excel would not read it as UTF-8.
  const address = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  h("a", { href: address, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
