// The grid of pairs. A row is [number, x, y], and its cells stay the text that was typed.

import { blame, byId, clearBlame, html, textInput } from "./dom.js";

const AXES = ["x", "y"];
const SEVERAL_CELLS = /[\t;|]|\d,? +[-\d]+(?![\d:])/;
const DOWN = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

export class Grid {
  #host = byId("grid");
  #names = AXES.map((axis) =>
    textInput({ "aria-label": `Name of ${axis}`, placeholder: "name", maxlength: 200 }),
  );
  #body = html("div", { class: "grid-body" });
  #lines = new Map();
  #typingIn = null;

  /** `editor` has `move(row, cells, how)`, `remove(rows)`, `rename(names)`, `fillDown(…)` and `point(row)`. */
  constructor(editor) {
    const heads = AXES.map((axis, place) => html("label", {}, html("i", {}, axis), this.#names[place]));
    this.#host.append(html("div", { class: "grid-row grid-head" }, html("span"), ...heads), this.#body);
    const rowOf = (event) => Number(event.target.parentElement.dataset.row);
    this.#host.addEventListener("input", (event) => {
      const cell = event.target;
      const continues = this.#typingIn === cell;
      this.#typingIn = cell;
      if (cell.name) editor.move(rowOf(event), { [cell.name]: cell.value }, { continues, typed: true });
      else
        editor.rename(
          this.#names.map((name) => name.value),
          continues,
        );
    });
    this.#host.addEventListener("focusin", (event) => {
      this.#typingIn = null;
      editor.point(rowOf(event));
    });
    this.#body.addEventListener("click", (event) => {
      if (event.target.matches("button")) editor.remove([rowOf(event)], { typed: true });
    });
    this.#body.addEventListener("keydown", (event) => this.#press(event));
    this.#body.addEventListener("paste", (event) => {
      const lines = event.clipboardData.getData("text/plain").trimEnd().split(/\r?\n/);
      const cells = pastedCells(lines, event.target);
      if (cells && editor.fillDown(rowOf(event), cells)) event.preventDefault();
    });
  }

  /** Show these rows, then one empty row if `spare` gives it a number. Cells that are right already are left alone. */
  show(names, rows, spare) {
    names.forEach((name, place) => setValue(this.#names[place], name));
    const wanted = new Map([...rows, ...(spare ? [[spare, "", ""]] : [])].map((row) => [row[0], row]));
    for (const [number, line] of this.#lines) {
      if (wanted.has(number)) continue;
      line.remove();
      this.#lines.delete(number);
    }
    let previous = null;
    for (const [number, x, y] of wanted.values()) {
      let line = this.#lines.get(number);
      if (!line) {
        this.#lines.set(number, (line = newLine(number)));
        if (previous) previous.after(line);
        else this.#body.prepend(line);
      }
      setValue(line.children[1], x);
      setValue(line.children[2], y);
      previous = line;
    }
  }

  showProblem(error) {
    clearBlame(this.#body);
    const line = this.#lines.get(error?.row);
    line?.append(blame([line.querySelector(`[name=${error.axis}]`)], error.message));
  }

  focus() {
    this.#body.querySelector("input").focus();
  }

  #press(event) {
    const { key, target: cell } = event;
    if (!(key in DOWN) || !cell.name) return;
    event.preventDefault();
    const line = cell.parentElement;
    const next = DOWN[key] > 0 ? line.nextElementSibling : line.previousElementSibling;
    // Enter goes along the pair, as one reads a question; the arrows keep to their column.
    const along = cell.name === "x" ? line.children[2] : next?.children[1];
    const target = key === "Enter" ? along : next?.querySelector(`[name=${cell.name}]`);
    target?.focus();
    target?.select();
  }
}

/** A paste as cells to fill down from this one; or null if it is one value, or a table to be read afresh. */
function pastedCells(lines, cell) {
  const pairs = lines.map((line) => line.split("\t"));
  const startsAfresh = lines.length > 1 && !cell.parentElement.previousElementSibling;
  if (pairs.every((pair) => pair.length === 2) && !startsAfresh) return pairs.map(([x, y]) => ({ x, y }));
  // Beside a column of x, 1,5 is one number; by itself it may be a pair.
  const isWide = (line) => SEVERAL_CELLS.test(line) || (cell.name === "x" && line.includes(","));
  return lines.length < 2 || lines.some(isWide) ? null : lines.map((line) => ({ [cell.name]: line }));
}

function setValue(input, text) {
  if (input.value !== text) input.value = text;
}

function newLine(number) {
  const cells = AXES.map((axis) =>
    textInput({ name: axis, "aria-label": `${axis} in row ${number}`, enterkeyhint: "next" }),
  );
  const remove = html("button", { class: "quiet", tabindex: -1, "aria-label": `Remove row ${number}` }, "×");
  return html(
    "div",
    { class: "grid-row", "data-row": number },
    html("span", {}, String(number)),
    ...cells,
    remove,
  );
}
