// Making elements. Strings only ever become text nodes, so a corpus cannot write markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// The tag may have classes, as in "p.quiet".
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElement(name), { class: classes.join(" "), ...attributes }, children);
}

export function svg(name, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

export function figure(number, digits = 0) {
  const places = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return number === null ? "–" : number.toLocaleString("en", places);
}

export function some(number, thing) {
  return `${figure(number)} ${thing}${number === 1 ? "" : "s"}`;
}

export function percent(share) {
  return share > 0 && share < 0.0005 ? "< 0.1%" : `${figure(100 * share, 1)}%`;
}

export function onOneLine(text) {
  return text.replace(/[ \t\r\n]+/g, " ");
}

// A token or an n-gram, with signs for the characters that have no ink.
export function inked(text) {
  const picture = (control) => String.fromCharCode(0x2400 + control.charCodeAt(0));
  const signs = String(text).replace(/\n/g, "↵").replace(/\t/g, "⇥").replace(/[\0-\x1f]/g, picture);
  return h("bdi.text", {}, signs.replace(/^ +| +$/g, (spaces) => "␣".repeat(spaces.length)));
}

// That of most of its letters; null if it has none.
export function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(letter));
  return letters.length ? (2 * leftward.length > letters.length ? "rtl" : "ltr") : null;
}

// Whether Arabic writes the last letter of one text onto the first of the other.
export function joins(before, after) {
  return /(?![ءآأؤإاةد-زوٱ-ٷڈ-ڙۀۃ-ۋےۓە])(?=\p{L})\p{scx=Arabic}\p{M}*$/u.test(before) && /^(?!ء)(?=\p{L})\p{scx=Arabic}/u.test(after);
}

// The text with some stretches marked. Their bounds are in code points, and ascend.
export function marked(text, stretches) {
  const pieces = [];
  let unit = 0, point = 0;
  const upTo = (end) => {
    const first = unit;
    for (; point < end && unit < text.length; point++) unit += text.codePointAt(unit) > 0xffff ? 2 : 1;
    return text.slice(first, unit);
  };
  for (const [start, end] of stretches) pieces.push(upTo(start), h("mark", {}, upTo(end)));
  return [...pieces, text.slice(unit)];
}
