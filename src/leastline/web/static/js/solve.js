// The Solve view: what a question gives, its worked solution, and a check of the user's own answer.

import { channel, offerDownloads } from "./api.js";
import {
  afterPause,
  byId,
  capitalised,
  field,
  fill,
  html,
  options,
  showProblem,
  textInput,
  valuesOf,
} from "./dom.js";
import { Steps, showMark } from "./steps.js";
import { keep, recall } from "./store.js";

// The usual shapes of question, each with made-up numbers to start from. Any other given can be added.
const FORMS = {
  pairs: ["Pairs of values", { x: "2, 3, 5, 6, 8", y: "65, 70, 85, 88, 95", at_x: "7" }],
  totals: ["Totals", { n: "8", sum_x: "40", sum_y: "112", sum_xx: "260", sum_xy: "650", at_x: "" }],
  deviations: ["Sums about the means", { mean_x: "12", mean_y: "41", sxx: "80", sxy: "200", at_x: "" }],
  summary: [
    "Means, standard deviations and r",
    { mean_x: "20", mean_y: "64", sd_x: "4", sd_y: "10", r: "0.6", at_x: "24" },
  ],
  covariance: [
    "Means, variance and covariance",
    { mean_x: "15", mean_y: "30", var_x: "16", cov: "-12", at_x: "" },
  ],
  lines: ["The two regression lines", { lines: "x + 2y = 11; 3x + 2y = 17", var_x: "" }],
  coded: [
    "Coded totals",
    {
      coding: "u = (x - 50)/10; v = y - 20",
      n: "5",
      sum_u: "5",
      sum_v: "10",
      sum_uu: "15",
      sum_uv: "35",
      at_x: "",
    },
  ],
  other: ["Something else", {}],
};
const SYMBOLS = {
  x: "x",
  y: "y",
  f: "f",
  n: "n",
  r: "r",
  r2: "R²",
  sse: "Σe²",
  cov: "Cov",
  sum_x: "Σx",
  sum_y: "Σy",
  sum_xx: "Σx²",
  sum_xy: "Σxy",
  sum_yy: "Σy²",
  sum_u: "Σu",
  sum_v: "Σv",
  sum_uu: "Σu²",
  sum_uv: "Σuv",
  sum_vv: "Σv²",
  sxx: "Sxx",
  sxy: "Sxy",
  syy: "Syy",
};
const SHORT_LABELS = {
  x: "values, or classes such as 10-20",
  y: "values",
  at_x: "estimate y when x is",
  at_y: "estimate x when y is",
};
const NO_SETTINGS = { method: "", find: "", x_name: "", y_name: "", x_unit: "", y_unit: "" };

const form = byId("question");
const own = byId("own-answer");
const send = channel("solve", byId("worked"), show);
const sendAnswer = channel("check", own, (reply) =>
  showMark(byId("own-verdict"), reply.error ? reply : Object.values(reply.marks)[0]),
);
// Each form keeps its own question, so that looking at another loses nothing.
const state = recall("solve", { form: "pairs", syllabus: "plain", questions: {}, own: {}, shown: 1 });
let choices, steps;

const current = () =>
  (state.questions[state.form] ??= { ...NO_SETTINGS, givens: { ...FORMS[state.form][1] } });
const givens = () => current().givens;
const question = () => ({ ...current(), syllabus: state.syllabus });

/** Messages call a given by its name in the command, such as sd_x. The form calls it by its label. */
const inWords = (message) =>
  capitalised(
    message
      .replace(/^\w+: /, "")
      .replace(/\b[a-z]+_[a-z]+\b/g, (name) =>
        name in choices.quantities ? `the ${choices.quantities[name]}` : name,
      ),
  );

function givenField([name, value]) {
  const label = SHORT_LABELS[name] ?? choices.givens[name];
  const words =
    name in SYMBOLS ? [html("b", { class: "maths" }, SYMBOLS[name]), ` ${label}`] : capitalised(label);
  // Lists and equations need the whole width.
  return field(words, textInput({ name, value }), name in choices.quantities ? {} : { class: "field wide" });
}

function showGivens() {
  byId("givens").replaceChildren(...Object.entries(givens()).map(givenField));
  const others = Object.entries(choices.givens).filter(([name]) => !(name in givens()));
  byId("more-givens").replaceChildren(
    new Option("It also gives…", ""),
    ...options(Object.fromEntries(others)),
  );
}

function refresh() {
  keep("solve", state);
  showMark(byId("own-verdict"), null);
  if (Object.values(givens()).some((text) => text.trim())) send(question());
  else show({ steps: [] });
}

function show({ error, steps: worked }) {
  showProblem(form, error && { ...error, message: inWords(error.message) }, byId("solve-problem"));
  byId("worked").classList.toggle("unanswered", Boolean(error));
  byId("solve-away").hidden = !worked?.length;
  if (worked) steps.show(worked);
}

function readForm() {
  const values = valuesOf(form);
  for (const name of Object.keys(givens())) givens()[name] = values[name];
  for (const name of Object.keys(NO_SETTINGS)) current()[name] = values[name];
  state.syllabus = values.syllabus;
  keep("solve", state);
}

/** Go to this view with pairs from the Fit view. */
export function offerPairs([x_name, y_name], pairs) {
  Object.assign(state, { form: "pairs", shown: null });
  state.questions.pairs = { ...NO_SETTINGS, x_name, y_name, givens: pairs };
  location.hash = "solve";
}

export function start(shared) {
  choices = shared.choices;
  form.elements.form.append(...Object.entries(FORMS).map(([name, [title]]) => new Option(title, name)));
  steps = new Steps(byId("solve-steps"), state.shown, (shown) =>
    keep("solve", Object.assign(state, { shown })),
  );
  const refreshSoon = afterPause(refresh);
  form.oninput = ({ target }) => {
    if (target.id === "more-givens") return;
    readForm();
    state.form = form.elements.form.value;
    (target.name === "form" ? enter : target.matches("select") ? refresh : refreshSoon)();
  };
  offerMoreGivens();
  byId("clear-givens").onclick = () => {
    const blanks = Object.keys(FORMS[state.form][1]).map((name) => [name, ""]);
    state.questions[state.form] = { ...NO_SETTINGS, givens: Object.fromEntries(blanks) };
    enter();
  };
  offerCheck();
  offerDownloads(
    byId("solve-away"),
    "solution-file",
    () => [question()],
    (error) => show({ error }),
  );
}

function offerMoreGivens() {
  const select = byId("more-givens");
  const add = (name) => {
    givens()[name] = "";
    showGivens();
    form.elements[name].focus();
  };
  // Keys change a closed list at every press, so there only Enter means that the choice is made.
  let browsing = false;
  select.onkeydown = (event) => {
    browsing = true;
    setTimeout(() => (browsing = false));
    if (event.key !== "Enter" || !select.value) return;
    event.preventDefault();
    add(select.value);
  };
  select.onchange = () => browsing || add(select.value);
}

function offerCheck() {
  const { quantity, answer } = own.elements;
  const hint = () =>
    (answer.placeholder = { line: "y = 2x + 3", line_xy: "x = 2y + 3" }[quantity.value] ?? "");
  fill(own, state.own);
  hint();
  own.oninput = () => {
    keep("solve", Object.assign(state, { own: valuesOf(own) }));
    showMark(byId("own-verdict"), null);
    hint();
  };
  own.onsubmit = () => sendAnswer({ ...question(), answers: { [quantity.value]: answer.value } });
}

export function enter() {
  steps.shown = state.shown;
  fill(form, { form: state.form, ...question() });
  showGivens();
  refresh();
}
