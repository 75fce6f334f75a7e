// A view's form: from the state to its controls, and back.

import { h } from "./dom.js";
import { afresh, currentState, go } from "./state.js";

const LINE_END = "↵"; // an input of one line would drop it

export function formOf(name, view, corpus) {
  const form = h("form", { "aria-label": view.title }, view.form(corpus));
  // The state that its controls stand for.
  form.state = () => {
    const state = currentState(), values = Object.fromEntries(controlsOf(form).map((own) => [own.name, valueOf(own)]));
    const keepsIds = values.q === state.get("q") && !values.pattern && !values.i;
    return afresh(state, name, { ids: keepsIds && state.get("ids"), ...(view.submitted?.(values, state) ?? values) });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    go(form.state());
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  return form;
}

export function fill(form, state) {
  for (const control of controlsOf(form)) {
    control.exact = state.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = state.has(control.name);
    else if (control.type === "search") control.value = control.exact.replace(/\r?\n|\r/g, LINE_END);
    else control.value = control.exact || (control.defaultValue ?? "");
    control.shown = control.value;
  }
}

function controlsOf(form) {
  return [...form.querySelectorAll("[name]")];
}

// A control cannot hold every text, so one that is untouched stands for what it was given.
export function valueOf(control) {
  if (control.type === "checkbox") return control.checked && control.value;
  if (control.value === control.shown) return control.exact;
  return control.type === "search" ? control.value.replaceAll(LINE_END, "\n") : control.value;
}
