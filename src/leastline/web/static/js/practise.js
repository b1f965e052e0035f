// The Practise view. A question is known by its seed, from which the server makes it again to mark it.

import { channel } from "./api.js";
import { byId, capitalised, field, fill, html, say, showRendered, textInput, valuesOf } from "./dom.js";
import { Steps, showMark } from "./steps.js";
import { keep, recall } from "./store.js";

const [options, answers] = [byId("practice-options"), byId("practice-answers")];
const send = channel("practice", byId("view-practise"), show);
const state = recall("practise", { options: {}, solved: 0 });
let steps, shownSeed;

export const freshSeed = () => String(Math.floor(Math.random() * 1e6));

function refresh() {
  keep("practise", state);
  send({ ...state.options, seed: state.seed, answers: state.checked, reveal: state.revealed });
}

function fresh() {
  const unanswered = { typed: {}, checked: {}, revealed: false, counted: false };
  Object.assign(state, { options: valuesOf(options), seed: freshSeed(), ...unanswered });
  refresh();
}

function answerField([name, label]) {
  const input = textInput({ name, value: state.typed[name] ?? "", "aria-describedby": `mark-${name}` });
  return html(
    "div",
    { class: "answer" },
    field(capitalised(label), input),
    html("p", { id: `mark-${name}`, role: "status" }),
  );
}

function show(reply) {
  say(byId("practice-problem"), reply.error?.message);
  if (reply.error) return;
  if (shownSeed !== state.seed) {
    shownSeed = state.seed;
    showRendered(byId("practice-question"), reply.question);
    byId("answer-fields").replaceChildren(...Object.entries(reply.asked).map(answerField));
    steps.shown = 1;
  }
  const names = Object.keys(reply.asked);
  for (const name of names) showMark(byId(`mark-${name}`), reply.marks[name]);
  const allRight = names.every((name) => reply.marks[name]?.correct);
  if (allRight && !state.counted) {
    keep("practise", Object.assign(state, { solved: state.solved + 1, counted: true }));
  }
  byId("mark").classList.toggle("primary", !allRight);
  byId("next-question").classList.toggle("primary", allRight);
  byId("tally").textContent =
    `${allRight ? "All right! " : ""}${state.solved ? `${state.solved} solved so far.` : ""}`;
  byId("practice-steps").hidden = !reply.steps;
  byId("give-up").textContent = reply.steps ? "Hide solution" : "Show solution";
  steps.show(reply.steps ?? []);
}

export function start() {
  steps = new Steps(byId("practice-steps"), 1);
  fill(options, state.options);
  options.oninput = byId("next-question").onclick = fresh;
  answers.oninput = ({ target }) => {
    state.typed[target.name] = target.value;
    delete state.checked[target.name];
    showMark(byId(`mark-${target.name}`), null);
    keep("practise", state);
  };
  answers.onsubmit = () => {
    state.checked = { ...state.typed };
    if (Object.values(state.checked).some((text) => text.trim())) refresh();
    else answers.querySelector("input").focus();
  };
  byId("give-up").onclick = () => {
    // A question whose solution has been seen is not counted as solved.
    Object.assign(state, { revealed: !state.revealed, counted: true });
    refresh();
  };
  (state.seed ? refresh : fresh)();
}
