// Making and finding elements, and reading and marking forms. Text always goes in as text.

export const byId = (id) => document.getElementById(id);

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function filled(element, attributes, children) {
  setAttributes(element, attributes).append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Only for markup that the server rendered, in which it has escaped the user's text. */
export function showRendered(element, markup) {
  element.innerHTML = markup;
  return element;
}

export const capitalised = (text) => (/^[a-z]{2}/.test(text) ? text[0].toUpperCase() + text.slice(1) : text);

export const options = (labels) =>
  Object.entries(labels).map(([name, label]) => new Option(capitalised(label), name));

export const field = (label, input, attributes = {}) =>
  html("label", { class: "field", ...attributes }, html("span", {}, ...[label].flat()), input);

export const textInput = (attributes) =>
  html("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

export const valuesOf = (form) => Object.fromEntries(new FormData(form));

export function fill(form, values) {
  for (const [name, value] of Object.entries(values)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
}

/** Show a message, or hide its place if there is none. */
export function say(element, message) {
  element.textContent = message || "";
  element.hidden = !message;
}

export function clearBlame(container) {
  for (const note of container.querySelectorAll(".blame")) note.remove();
  for (const input of container.querySelectorAll("[aria-invalid]")) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-describedby");
  }
}

let notes = 0;

/** Mark inputs as being at fault, and return a note that describes them. */
export function blame(inputs, message) {
  const note = html("p", { class: "problem blame", role: "alert", id: `blame-${++notes}` }, message);
  for (const input of inputs) setAttributes(input, { "aria-invalid": "true", "aria-describedby": note.id });
  return note;
}

/** Put an error beside the fields that it names, or else in `fallback`. With no error, clear both. */
export function showProblem(form, error, fallback) {
  clearBlame(form);
  const inputs = [...form.elements].filter(
    (input) => error?.fields?.includes(input.name) && input.closest(".field"),
  );
  if (fallback) say(fallback, inputs.length ? "" : error?.message);
  if (!inputs.length) return;
  // A field that is typed in keeps its place: the note goes below its whole row.
  const place = inputs.at(-1).closest(".field");
  const row = [...place.parentElement.children].filter((other) => other.offsetTop === place.offsetTop);
  row.at(-1).after(blame(inputs, error.message));
  place.closest("details")?.setAttribute("open", "");
}

/** Run `action` once calls have paused, so that a half-typed value is not called wrong. */
export function afterPause(action, milliseconds = 300) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
