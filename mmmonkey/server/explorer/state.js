// All that the page shows follows from its state, which is the fragment of its address. No server
// is sent that. A text too long for an address stays in the tab's history, and `kept` stands for it.

const LONGEST = 20_000; // characters

// Of a fragment, which may be a link's.
export function stateAt(hash) {
  const state = new URLSearchParams(hash.slice(1)), text = history.state?.text;
  return state.has("kept") && text ? changed(state, { kept: null, text }) : state;
}

export function currentState() {
  return stateAt(location.hash);
}

// The state with some keys changed. An empty value drops its key, and a list repeats it.
export function changed(state, changes) {
  const next = new URLSearchParams(state);
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of [values].flat()) if (value || value === 0) next.append(key, value);
  }
  return next;
}

// For a view of the same index, with nothing else carried over.
export function afresh(state, view, changes = {}) {
  return changed("", { index: state.get("index"), view, ...changes });
}

export function linkTo(state, changes = {}) {
  const isLong = (changes.text ?? state.get("text"))?.length > LONGEST;
  return `#${changed(state, isLong ? { ...changes, text: null, kept: 1 } : changes)}`;
}

export function linkAfresh(state, view, changes) {
  return linkTo(afresh(state, view, changes));
}

// Going where the page is already asks again, and adds nothing to the history.
export function go(state, { replace = false } = {}) {
  const isSame = `${state}` === `${currentState()}`;
  const entry = { text: state.get("text"), isOwn: !(isSame || replace) || history.state?.isOwn };
  history[isSame || replace ? "replaceState" : "pushState"](entry, "", linkTo(state));
  dispatchEvent(new CustomEvent("statechange", { detail: { again: isSame } }));
}

export function numberIn(state, key, usual, least = 1) {
  const number = Number(state.get(key) || NaN);
  return number >= least ? number : usual;
}

// A query is text, unless it came from tokens that text cannot single out.
export function queryIn(state) {
  return state.get("ids")?.match(/\d+/g)?.map(BigInt) ?? state.get("q");
}
