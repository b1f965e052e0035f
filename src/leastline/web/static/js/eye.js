// The By eye view: the user's own line, its errors as squares, and then the least-squares line.

import { ask, channel, reportFailure } from "./api.js";
import { Axis, extent } from "./axis.js";
import { currentPairs } from "./data.js";
import { byId, html, say, setAttributes, svg } from "./dom.js";
import { Plot, onDrag, showLegend } from "./plot.js";
import { keep, recall } from "./store.js";

// Each handle's place across the plot, and how it moves the line's heights at the two outer handles.
const HANDLES = [
  { name: "Left end of your line", across: 0.15, moves: [1, 0] },
  { name: "Your whole line", across: 0.5, moves: [1, 1] },
  { name: "Right end of your line", across: 0.85, moves: [0, 1] },
];
const [LEFT, WHOLE, RIGHT] = HANDLES;
const KEYS = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1, PageUp: 10, PageDown: -10 };
const PRAISE = [
  [0.98, "Bullseye!"],
  [0.85, "Very close."],
  [0.6, "Not far off."],
  [0, "There is room to do better."],
];
const UNTRIED = { heights: [0.5, 0.5], revealed: false };

const view = byId("view-eye");
const plot = new Plot(byId("eye-plot"));
const sendPoints = channel("fit", view, showPoints);
const sendLine = channel("by-eye", byId("eye-panel"), showScore);
// { choice, names, rows, revealed }, and the line's `heights` as shares of the plot's height.
let state, examples, points, best;

/** The line's share of the height, a share of the way across. */
function heightAt(across) {
  const [left, right] = state.heights;
  return left + ((right - left) * (across - LEFT.across)) / (RIGHT.across - LEFT.across);
}

function squares() {
  const drawn = points.x.map((x, place) => {
    const [across, top] = [plot.px(x), plot.py(points.y[place])];
    const side = plot.py(plot.y.at(heightAt(plot.x.share(x)))) - top;
    // Each square lies on the side of its point that is away from the line.
    const rising = state.heights[1] >= state.heights[0] ? -1 : 1;
    return [`M${across} ${top}v${side}h${side * rising}v${-side}Z`, `M${across} ${top}v${side}`];
  });
  const few = drawn.length <= 100;
  const shapes = few ? drawn.map(([square]) => square) : [drawn.map(([square]) => square).join("")];
  return [
    ...shapes.map((d) => svg("path", { class: "square", d })),
    svg("path", { class: "error", d: drawn.map(([, error]) => error).join("") }),
  ];
}

function shapes() {
  for (const { element, across } of HANDLES) {
    const y = plot.y.at(heightAt(across));
    Object.assign(element.style, { left: `${plot.px(plot.x.at(across))}px`, top: `${plot.py(y)}px` });
    const [low, now, high] = [plot.y.low, y, plot.y.high].map((value) => plot.y.text(plot.y.snapped(value)));
    setAttributes(element, { "aria-valuemin": low, "aria-valuenow": now, "aria-valuemax": high });
  }
  const yours = { x: [plot.x.low, plot.x.high], y: [0, 1].map((across) => plot.y.at(heightAt(across))) };
  return [
    ...squares(),
    plot.curve(yours, "yours"),
    ...(state.revealed ? [plot.curve(best, "best")] : []),
    plot.dots(points),
  ];
}

function showPoints(reply) {
  say(byId("eye-problem"), reply.error?.message);
  view.classList.toggle("empty", !reply.chart);
  points = reply.chart && reply.points;
  if (!points) return;
  best = reply.chart.curves[0];
  const x = new Axis(extent(points.x, 0.12), points.dated);
  plot.show(
    {
      x,
      y: new Axis(extent([...points.y, ...best.y], 0.2)),
      labels: [reply.chart.x_label, reply.chart.y_label],
    },
    shapes,
  );
  update();
}

function showScore({ error, yours, best, closeness, verdict }) {
  say(byId("eye-problem"), error?.message);
  if (error) return;
  for (const [whose, line] of [
    ["your", yours],
    ["best", best],
  ]) {
    byId(`${whose}-sse`).value = line.sse;
    byId(`${whose}-equation`).textContent = line.equation;
  }
  byId("closeness").value = closeness;
  byId("eye-verdict").replaceChildren(
    html("strong", {}, PRAISE.find(([least]) => closeness >= least)[1]),
    " ",
    verdict,
  );
}

function update(dragging = false) {
  keep("eye", state);
  plot.redraw();
  byId("revealed").hidden = !state.revealed;
  byId("reveal").textContent = state.revealed ? "Hide it again" : "Reveal the best line";
  byId("reveal").classList.toggle("primary", !state.revealed);
  showLegend(byId("eye-legend"), [
    ["yours", "your line"],
    ["square", "error²"],
    ...(state.revealed ? [["best", "least-squares line"]] : []),
  ]);
  const line = [LEFT, RIGHT].flatMap(({ across }) => [plot.x.at(across), plot.y.at(heightAt(across))]);
  sendLine({ names: state.names, rows: state.rows, line }, { dragging });
}

/** Move the line from `heights`, but never so far that a handle leaves the plot. */
function shift({ moves }, heights, by) {
  const moved = heights.filter((_, end) => moves[end]);
  by = Math.max(-Math.min(...moved), Math.min(1 - Math.max(...moved), by));
  state.heights = heights.map((height, end) => height + moves[end] * by);
  update(true);
}

function grab(start) {
  if (!points) return null;
  const [x, y] = plot.valuesAt(plot.pixelsOf(start));
  const onLine = Math.abs(plot.y.share(y) - heightAt(plot.x.share(x))) * plot.height < 1.5 * plot.em;
  const handle = HANDLES.find(({ element }) => element === start.target) ?? (onLine && WHOLE);
  const heights = state.heights;
  return handle && ((event) => shift(handle, heights, (start.clientY - event.clientY) / plot.height));
}

function addHandle(handle) {
  const attributes = {
    role: "slider",
    tabindex: 0,
    "aria-label": handle.name,
    "aria-orientation": "vertical",
  };
  handle.element = html("div", { class: handle === WHOLE ? "handle small" : "handle", ...attributes });
  handle.element.onkeydown = (event) => {
    if (!(event.key in KEYS) || event.altKey) return;
    event.preventDefault();
    shift(handle, state.heights, KEYS[event.key] * (event.shiftKey ? 0.05 : 0.005));
  };
  plot.host.append(handle.element);
}

function load(next) {
  state = next;
  byId("eye-data").value = state.choice;
  byId("eye-origin").textContent =
    state.choice === "own" ? "These are the points from Fit." : "These points are made up.";
  sendPoints({ names: state.names, rows: state.rows });
}

function choose(choice) {
  const { names, rows } = choice === "own" ? currentPairs() : examples[choice];
  load({ choice, names, rows, ...UNTRIED });
}

async function chooseFresh() {
  try {
    const { x, y, x_name, y_name } = (await ask("practice", { kind: "pairs" })).arguments;
    const rows = x.split(", ").map((text, place) => [place + 1, text, y.split(", ")[place]]);
    load({ choice: "fresh", names: [x_name, y_name], rows, ...UNTRIED });
  } catch (error) {
    reportFailure(error, chooseFresh);
  }
}

export function start(shared) {
  examples = shared.examples;
  const select = byId("eye-data");
  select.append(
    ...examples.map(({ title }, place) => new Option(title, place)),
    new Option("Your data, from Fit", "own"),
  );
  select.append(html("option", { value: "fresh", disabled: "", hidden: "" }, "New points"));
  select.onchange = () => choose(select.value);
  byId("eye-fresh").onclick = chooseFresh;
  byId("reveal").onclick = () => {
    state.revealed = !state.revealed;
    update();
  };
  HANDLES.forEach(addHandle);
  onDrag(plot.host, grab);
  const kept = recall("eye", null);
  // Not the example that Fit opens with, whose line has been seen.
  if (kept) load(kept);
  else choose("1");
}

export function enter() {
  const own = currentPairs();
  byId("eye-data").querySelector("[value=own]").disabled = !own?.rows;
  if (state.choice === "own" && own?.rows && JSON.stringify(own.rows) !== JSON.stringify(state.rows))
    choose("own");
}
