// Start-up, and moving between the views. Each view starts when it is first shown.

import { ask, reportFailure } from "./api.js";
import { byId, options, showRendered } from "./dom.js";
import * as eye from "./eye.js";
import * as fit from "./fit.js";
import * as practise from "./practise.js";
import * as sheets from "./sheets.js";
import * as solve from "./solve.js";
import { forgetAll, keep, recall } from "./store.js";

const lesson = { start: (shared) => showRendered(byId("lesson"), shared.lesson) };
const VIEWS = { fit, eye, solve, practise, sheets, lesson };
const started = {};

async function showView(shared) {
  const asked = location.hash.slice(1);
  const current = Object.hasOwn(VIEWS, asked) ? asked : "fit";
  for (const name of Object.keys(VIEWS)) {
    byId(`view-${name}`).hidden = name !== current;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === current ? "page" : null;
  }
  document.title = `${byId(`view-${current}`).dataset.title} · leastline`;
  scrollTo(0, 0);
  await (started[current] ??= Promise.resolve(VIEWS[current].start(shared)));
  VIEWS[current].enter?.();
}

function offerThemes() {
  const root = document.documentElement;
  root.dataset.theme = recall("theme", "");
  byId("theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    keep("theme", (root.dataset.theme = next === system ? "" : next));
  };
}

async function start() {
  const read = async (path, form) => (await fetch(path))[form]();
  const [choices, examples, lesson] = await Promise.all([
    ask("choices"),
    read("examples.json", "json"),
    read("lesson.html", "text"),
  ]);
  for (const select of document.querySelectorAll("[data-choices]")) {
    select.append(...options(choices[select.dataset.choices]));
  }
  for (const example of examples) {
    const y = example.y.split(" ");
    example.rows = example.x.split(" ").map((x, place) => [place + 1, x, y[place]]);
  }
  const shared = { choices, examples, lesson };
  addEventListener("hashchange", () => showView(shared));
  showView(shared);
}

offerThemes();
addEventListener("submit", (event) => event.preventDefault());
for (const form of document.forms) form.autocomplete = "off";
for (const button of document.querySelectorAll("[data-print]")) button.onclick = () => print();
// Left alone, a file dropped on the page would replace it.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
byId("forget").onclick = async () => {
  if (!confirm("Clear the data, questions and settings that this browser has kept?")) return;
  await forgetAll();
  location.reload();
};
start().catch((error) => reportFailure(error, () => location.reload()));
