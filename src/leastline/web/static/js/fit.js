// The Fit view: data in, and its line, plot and summary out.

import { channel, offerDownloads } from "./api.js";
import { canUndo, data, edit, nextRow, readsFile, replace, restore, undo, withCells } from "./data.js";
import { byId, fill, html, say, showProblem, showRendered, valuesOf } from "./dom.js";
import { Grid } from "./grid.js";
import { offerRemedies } from "./remedies.js";
import { Scatter } from "./scatter.js";
import { offerPairs } from "./solve.js";
import { Source, fileFields, fromExample } from "./source.js";
import { keep, recall } from "./store.js";

const view = byId("view-fit");
const [options, plotKind] = [byId("fit-options"), byId("plot-kind")];
const PLAIN = { at: "", model: "linear", errors: "classic", per: "", kind: "line" };
const send = channel("fit", view, show);
let grid, scatter, source, mostRows;

const settings = () => ({ ...valuesOf(options), ...valuesOf(plotKind) });
const applySettings = (values) => [options, plotKind].forEach((form) => fill(form, values));

function request() {
  const asked = settings();
  // A comma may be a decimal mark and a space may be inside a date, so neither parts values by itself.
  asked.at = asked.at.split(/[a-z:]/i.test(asked.at) ? ";" : /;|,?\s+/);
  return readsFile() ? [{ ...asked, ...fileFields() }, data.file] : [{ ...asked, names: data.names, rows: data.rows }];
}

function refresh({ dragging, typed } = { typed: true }) {
  if (typed) scatter.loosen();
  const [fields, file] = request();
  send(fields, { file, dragging });
  keep("fit", settings());
  showData();
}

function showData() {
  source.show();
  byId("cells").hidden = !data.rows;
  byId("undo").disabled = !canUndo();
  if (data.rows) grid.show(data.names, data.rows, editor.isFull() ? null : nextRow());
}

function show(reply, asked) {
  const { chart, points, error, summary } = reply;
  if (!asked.rows) {
    const columns = reply.columns ? { ...reply.columns, chosen: reply.names } : data.columns;
    replace({ ...data, columns, names: (reply.rows && reply.names) || data.names, rows: reply.rows ?? null }, true);
    showData();
  }
  scatter.show(chart, chart && asked.kind === "residuals" ? null : points, data.names);
  byId("equation").textContent = reply.equation ?? "No line yet";
  if (summary || !asked.rows) byId("per-field").hidden = !reply.per && !asked.per;
  showRendered(byId("summary"), summary ?? "");
  if (summary && !data.rows) {
    byId("summary").append(html("p", { class: "hint" }, `The grid takes up to ${mostRows.toLocaleString("en")} rows of numbers or dates, so these points cannot be edited here.`));
  }
  byId("fit-away").hidden = !summary;
  byId("show-working").hidden = !data.rows || Boolean(reply.per) || asked.model !== "linear";
  showError(error, !asked.rows && !summary);
  for (const paragraph of view.querySelectorAll(".warning, .note, .problem:not(.blame)")) offerRemedies(paragraph, remedy);
}

/** Each error goes beside what can put it right. */
function showError(error, ofFile) {
  const placed = error?.fields?.includes("at");
  showProblem(options, error);
  grid.showProblem(error);
  say(byId("source-problem"), ofFile && error?.message);
  const waiting = data.rows?.filter(([, x, y]) => x.trim() && y.trim()).length < 2 && !error?.row;
  const message = waiting ? "Give at least two pairs, and the line will appear." : error?.message;
  say(byId("fit-problem"), !ofFile && !placed && message);
  byId("fit-problem").classList.toggle("calm", waiting);
}

function remedy(name, value) {
  if (name in PLAIN) {
    applySettings({ [name]: value });
    refresh();
  } else if (name === "drop" && !readsFile()) {
    editor.remove(value.split(",").map(Number), { typed: true });
  } else {
    source.remedy(name, value);
  }
}

// What the grid and the plot may do to the data.
const editor = {
  isFull: () => data.rows?.length >= mostRows,
  point: (row) => scatter.choose(row),
  describe(number) {
    const row = data.rows?.find((each) => each[0] === number);
    return row ? `Row ${number}: (${row[1]}, ${row[2]})` : "";
  },
  move(number, cells, how) {
    edit({ rows: withCells(data.rows, number, cells) }, how.continues);
    refresh(how);
  },
  add(cells) {
    const number = nextRow();
    editor.move(number, cells, {});
    return number;
  },
  remove(numbers, how = {}) {
    edit({ rows: data.rows.filter(([number]) => !numbers.includes(number)) });
    refresh(how);
  },
  rename(names) {
    edit({ names });
    refresh();
  },
  /** Put one pasted column in the grid, from a row down; a first line of words is its name. False if it will not fit. */
  fillDown(first, axis, lines) {
    const names = [...data.names];
    if (/\p{L}/u.test(lines[0]) && !/^\W*\d|\d{4}/.test(lines[0])) names["xy".indexOf(axis)] = lines.shift();
    const numbers = data.rows.map(([number]) => number).filter((number) => number >= first);
    if (data.rows.length - numbers.length + lines.length > mostRows) return false;
    const numberAt = (place) => numbers[place] ?? nextRow() + place - numbers.length;
    edit({ names, rows: lines.reduce((rows, text, place) => withCells(rows, numberAt(place), { [axis]: text }), data.rows) });
    refresh();
    return true;
  },
};

function takeBack() {
  undo();
  refresh();
}

export async function start(shared) {
  mostRows = shared.choices.max_rows;
  await restore(fromExample(shared.examples[0]));
  applySettings(recall("fit", { at: shared.examples[0].at }));
  grid = new Grid(editor);
  scatter = new Scatter(editor);
  source = new Source(shared, (fresh) => {
    if (fresh) applySettings({ ...PLAIN, at: fresh.at ?? "" });
    scatter.choose(null);
    refresh();
    if (fresh?.focus) grid.focus();
  });
  options.oninput = plotKind.oninput = () => refresh();
  byId("undo").onclick = takeBack;
  addEventListener("keydown", (event) => {
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
    if (isUndo && !view.hidden && !event.target.matches("input, textarea")) takeBack();
  });
  byId("show-working").onclick = () => offerPairs(data.names, data.rows, request()[0].at[0]);
  offerDownloads(byId("fit-away"), "fit-file", request, (error) => showError(error, false));
  refresh();
}
