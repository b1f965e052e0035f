// The Worksheets view.

import { channel, offerDownloads } from "./api.js";
import { afterPause, byId, fill, html, showProblem, showRendered, valuesOf } from "./dom.js";
import { freshSeed } from "./practise.js";
import { keep, recall } from "./store.js";

const form = byId("sheet-options");
const send = channel("worksheet", byId("sheet"), show);

function request() {
  const values = valuesOf(form);
  return { ...values, kinds: new FormData(form).getAll("kinds"), key: values.part === "key" };
}

function refresh() {
  // The sheet on screen, its key and its downloads must all come from one seed.
  if (!form.elements.seed.value.trim() && document.activeElement !== form.elements.seed)
    fill(form, { seed: freshSeed() });
  keep("sheets", request());
  if (form.elements.seed.value.trim()) send(request());
}

function show({ error, sheet }, asked) {
  showProblem(form, error, byId("sheet-problem"));
  byId("sheet").classList.toggle("unanswered", Boolean(error));
  if (sheet) showRendered(byId("sheet"), sheet);
  if (sheet && asked.printing) print();
}

export function start({ choices }) {
  const { kinds = [], ...kept } = recall("sheets", {});
  for (const [name, title] of Object.entries(choices.kinds)) {
    const box = html("input", { type: "checkbox", name: "kinds", value: name });
    box.checked = kinds.includes(name);
    byId("sheet-kinds").append(html("label", {}, box, title));
  }
  fill(form, kept);
  const refreshSoon = afterPause(refresh);
  form.oninput = ({ target }) => (target.type === "text" ? refreshSoon : refresh)();
  form.elements.seed.onblur = ({ target }) => target.value.trim() || refresh();
  byId("print-sheet").onclick = () => send({ ...request(), printing: true });
  byId("new-sheet").onclick = () => {
    fill(form, { seed: freshSeed() });
    refresh();
  };
  offerDownloads(
    byId("sheet-away"),
    "worksheet-file",
    () => [request()],
    (error) => show({ error }),
  );
  refresh();
}
