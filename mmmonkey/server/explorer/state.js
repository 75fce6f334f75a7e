// All that the page shows follows from the fragment of its address, which no server is sent.

export function currentState() {
  return new URLSearchParams(location.hash.slice(1));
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

export function linkTo(state, changes) {
  return `#${changed(state, changes)}`;
}

// To a view of the same index, with nothing else carried over.
export function linkAfresh(state, view, changes = {}) {
  return linkTo("", { index: state.get("index"), view, ...changes });
}

export function numberIn(state, key, usual) {
  return state.get(key) ? Number(state.get(key)) : usual;
}
