// The fit's plot, whose points can be chosen, moved, added and removed by pointer or keyboard.

import { Axis, extent } from "./axis.js";
import { byId } from "./dom.js";
import { Plot, onDrag, showLegend } from "./plot.js";

const NO_CHART = { dots: [], curves: [], bands: [], marks: [] };
const ARROWS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowUp: ["y", 1], ArrowDown: ["y", -1] };
const NEIGHBOURS = { n: 1, p: -1, PageDown: 1, PageUp: -1 };

const curveKind = (curve) => (curve.dashed ? "best dashed" : "best");
const bandKind = (band) => (band.opacity > 0.2 ? "band" : "band faint");
const markKind = (marks) => (marks.filled ? "predicted" : "flagged");

export class Scatter {
  #plot = new Plot(byId("fit-plot"));
  #chart = NO_CHART;
  #points = null;
  #chosen = null;
  #dragging = false;
  // After an edit made here, the axes stay still: they would otherwise slide under the hand.
  #steady = false;

  /** `editor` changes the rows: `move(row, cells, how)`, `add(cells)`, `remove(rows)` and `describe(row)`. */
  constructor(editor) {
    this.editor = editor;
    const host = this.#plot.host;
    onDrag(
      host,
      (event) => this.#grab(event),
      () => this.#release(),
    );
    host.addEventListener("pointermove", (event) => host.classList.toggle("near", this.#near(event) >= 0));
    host.addEventListener("dblclick", (event) => {
      if (this.#near(event) < 0) this.#add(this.#plot.valuesAt(this.#plot.pixelsOf(event)));
    });
    host.addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
    host.addEventListener("focus", () => host.matches(":focus-visible") && this.#place < 0 && this.#step(1));
    byId("add-point").onclick = () => {
      this.#addInGap();
      host.focus({ preventScroll: true });
    };
    byId("remove-point").onclick = () => this.#remove();
  }

  /** Let the axes follow the data again. */
  loosen() {
    this.#steady = false;
  }

  /** `points` are the editable ones, if any; `chart` is absent when there is no line. */
  show(chart, points, names) {
    this.#chart = chart ?? NO_CHART;
    // A reply lags behind the hand, and must not pull the dragged point back.
    if (!this.#dragging) this.#points = points;
    const { dots, curves, bands, marks } = this.#chart;
    const layers = [...(points ? [points] : dots), ...curves, ...marks];
    const axis = (name, dated) => {
      const old = this.#plot[name];
      const values = layers.flatMap((layer) => layer[name]);
      const held = points?.[name].every((value) => old?.share(value) > 0 && old.share(value) < 1);
      return this.#steady && (held || this.#dragging) ? old : new Axis(extent(values), dated);
    };
    const labels = chart ? [chart.x_label, chart.y_label] : (names ?? ["x", "y"]);
    const described = { x: axis("x", (chart ?? points)?.dated), y: axis("y"), labels };
    this.#plot.show(described, (plot) => this.#shapes(plot));
    const keyed = (list, kind) =>
      list.filter((layer) => layer.label).map((layer) => [kind(layer), layer.label]);
    showLegend(byId("legend"), [
      ...keyed(curves, curveKind),
      ...keyed(bands, bandKind),
      ...keyed(marks, markKind),
    ]);
    this.#showTools();
  }

  choose(row) {
    this.#chosen = row;
    this.#plot.redraw();
    this.#showTools();
  }

  get #place() {
    return this.#points?.rows.indexOf(this.#chosen) ?? -1;
  }

  #shapes(plot) {
    const { dots, curves, bands, marks } = this.#chart;
    const place = this.#place;
    const marked = (layer) =>
      layer.x.flatMap((x, at) => [
        plot.ring(x, layer.y[at], markKind(layer), layer.filled ? 0.42 : 0.85),
        plot.label(x, layer.y[at], layer.texts[at] ?? ""),
      ]);
    return [
      ...bands.map((band) => plot.band(band, bandKind(band))),
      ...(this.#points ? [this.#points] : dots).map((layer) => plot.dots(layer)),
      ...curves.map((curve) => plot.curve(curve, curveKind(curve))),
      ...marks.flatMap(marked),
      ...(place < 0 ? [] : [plot.ring(this.#points.x[place], this.#points.y[place], "chosen", 1.05)]),
    ];
  }

  #showTools() {
    const chosen = this.#place >= 0;
    byId("picture").classList.toggle("editable", Boolean(this.#points));
    byId("add-point").disabled = !this.#points || this.editor.isFull();
    byId("remove-point").disabled = !chosen;
    byId("point-status").textContent = chosen ? this.editor.describe(this.#chosen) : "";
    byId("plot-tip").hidden = chosen || !this.#points;
  }

  /** The place of the point that the pointer is nearest, if it is within reach. */
  #near(event) {
    const plot = this.#plot;
    const [across, down] = plot.pixelsOf(event);
    let [nearest, reach] = [-1, (event.pointerType === "touch" ? 2 : 1.2) * plot.em];
    this.#points?.x.forEach((x, place) => {
      const distance = Math.hypot(plot.px(x) - across, plot.py(this.#points.y[place]) - down);
      if (distance < reach) [nearest, reach] = [place, distance];
    });
    return nearest;
  }

  #grab(start) {
    const [plot, place] = [this.#plot, this.#near(start)];
    this.choose(place < 0 ? null : this.#points.rows[place]);
    if (place < 0) return null;
    // An equation that wrapped to a new line would push the plot from under the hand.
    byId("equation").style.height = `${byId("equation").offsetHeight}px`;
    const from = [plot.px(this.#points.x[place]), plot.py(this.#points.y[place])];
    return (event) => {
      const shift = [event.clientX - start.clientX, event.clientY - start.clientY];
      // A click that wobbles must not round the point's typed values.
      if (!this.#dragging && Math.hypot(...shift) < 4) return;
      const [x, y] = plot.valuesAt([from[0] + shift[0], from[1] + shift[1]]);
      const continues = this.#dragging;
      this.#dragging = true;
      this.#move({ x: plot.x.snapped(x), y: plot.y.snapped(y) }, continues);
    };
  }

  #release() {
    this.#dragging = false;
    byId("equation").style.height = "";
  }

  #move(values, continues) {
    const cells = {};
    for (const [name, value] of Object.entries(values)) {
      this.#points[name][this.#place] = value;
      cells[name] = this.#plot[name].text(value);
    }
    this.#steady = true;
    this.editor.move(this.#chosen, cells, { continues, dragging: this.#dragging });
    this.choose(this.#chosen);
  }

  #add([x, y]) {
    if (byId("add-point").disabled) return;
    const plot = this.#plot;
    [x, y] = [plot.x.snapped(x), plot.y.snapped(y)];
    this.#steady = true;
    const row = this.editor.add({ x: plot.x.text(x), y: plot.y.text(y) });
    for (const [name, value] of Object.entries({ rows: row, x, y })) this.#points[name].push(value);
    this.choose(row);
  }

  /** Add a point near the middle, where it will not hide behind another. */
  #addInGap() {
    const { x, y } = this.#plot;
    const isTaken = (share) =>
      this.#points?.x.some(
        (value, at) => Math.hypot(x.share(value) - share, y.share(this.#points.y[at]) - 0.5) < 0.04,
      );
    this.#add([x.at([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8].find((share) => !isTaken(share)) ?? 0.5), y.at(0.5)]);
  }

  #remove() {
    const [row, place] = [this.#chosen, this.#place];
    if (place < 0) return;
    this.#step(1);
    for (const name of ["rows", "x", "y"]) this.#points[name].splice(place, 1);
    this.#steady = true;
    this.editor.remove([row]);
    this.choose(this.#chosen);
  }

  /** Choose the next point from left to right, or the one before. */
  #step(by) {
    if (!this.#points?.rows.length) return;
    const order = [...this.#points.rows.keys()].sort((a, b) => this.#points.x[a] - this.#points.x[b]);
    this.choose(this.#points.rows[order.at((order.indexOf(this.#place) + by) % order.length)]);
  }

  /** Whether the key was used. */
  #press(event) {
    if (!this.#points || event.ctrlKey || event.metaKey || event.altKey) return false;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key in NEIGHBOURS) this.#step(NEIGHBOURS[key]);
    else if (key === "a") this.#addInGap();
    else if (key === "Delete" || key === "Backspace") this.#remove();
    else if (key === "Escape") this.choose(null);
    else if (key in ARROWS && this.#place >= 0) {
      const [name, sign] = ARROWS[key];
      const distance = sign * this.#plot[name].stride * (event.shiftKey ? 5 : 1);
      this.#move({ [name]: this.#points[name][this.#place] + distance }, event.repeat);
    } else return false;
    return true;
  }
}
