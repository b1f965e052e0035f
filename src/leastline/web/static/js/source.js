// Where data comes from: a file, a paste, an example or the keyboard; and how a file is read.

import { data, replace } from "./data.js";
import { afterPause, byId, fill, say, valuesOf } from "./dom.js";

const form = byId("reading");
const view = byId("view-fit");
const LISTS = ["missing", "drop"];
const PASTED = "the pasted text";

export const fromExample = ({ title, names, rows }) => ({
  origin: `${title}. The data is made up.`,
  names,
  rows,
});

/** The fields of a request to fit the file. */
export function fileFields() {
  const { x, y, ...reading } = data.reading;
  for (const name of LISTS) reading[name] = reading[name]?.split(";").map((text) => text.trim());
  return { name: data.name, x, y, reading };
}

export class Source {
  #pastedFile = null;

  /** `changed(options)` is called after the data is replaced. `options` come only with new data. */
  constructor({ examples, choices }, changed) {
    Object.assign(this, { changed, limit: choices.max_body });
    this.#offerExamples(examples);
    this.#offerFiles();
    this.#offerPasting();
    byId("blank").onclick = () =>
      this.#load({ origin: "Type a pair in each row.", names: ["", ""], rows: [] }, { focus: true });
    const reread = afterPause(() => this.#reread());
    form.oninput = ({ target }) => (target.matches("select") ? this.#reread(target.name) : reread());
  }

  show() {
    const { file, origin, edited, columns, reading, names } = data;
    const guessed =
      columns?.usable.length > 2 && !reading.x ? " It has several columns: choose x and y." : "";
    byId("origin").textContent =
      origin + (edited && file ? " Edited here; the original is unchanged." : guessed);
    form.hidden = !file;
    this.#showPasted();
    if (!file) return;
    const listed = (list = []) => list.map((name) => new Option(name, name));
    byId("sheet-field").hidden = !(columns?.sheets.length > 1);
    form.elements.sheet.replaceChildren(new Option("The first with a table", ""), ...listed(columns?.sheets));
    for (const axis of "xy") form.elements[axis].replaceChildren(...listed(columns?.names));
    const typing = document.activeElement.matches("#reading input") && document.activeElement.name;
    const chosen = { x: columns?.chosen?.[0] ?? names[0], y: columns?.chosen?.[1] ?? names[1], ...reading };
    for (const { name } of form.elements) {
      if (name !== typing) fill(form, { [name]: chosen[name] ?? "" });
    }
  }

  /** Set one of the reading controls; or, with no value, lead the user to it. */
  remedy(name, value) {
    const control = form.elements[name];
    form.querySelector("details").open ||= Boolean(control.closest("details"));
    if (value === undefined) return control.focus();
    control.value = LISTS.includes(name) && control.value ? `${control.value}; ${value}` : value;
    this.#reread();
  }

  #load(next, options = {}) {
    replace(next);
    byId("paste-box").hidden = !next.pasted;
    this.changed(options);
  }

  #loadFile(file, name, pasted = false) {
    const origin = pasted ? "From the pasted text." : `From ${name}.`;
    if (pasted) this.#pastedFile = file;
    if (this.#fits(file, name))
      this.#load({ origin, file, name, pasted, reading: {}, names: ["x", "y"], rows: null });
  }

  #fits(file, name) {
    // The rest of a request needs a little room too.
    if (file.size < this.limit - 2 ** 16) return true;
    const command = `leastline fit ${name === PASTED ? "FILE" : JSON.stringify(name)} --report report.html`;
    say(
      byId("source-problem"),
      `The page takes up to ${this.limit / 2 ** 20} MB. The command takes any size: ${command}`,
    );
    return false;
  }

  #reread(changed) {
    const reading = valuesOf(form);
    const before = data.columns?.chosen;
    if (!["x", "y"].includes(changed)) {
      // Another sheet, or other lines, may have other columns.
      const moved =
        changed === "sheet" ||
        ["skip", "encoding"].some((name) => reading[name] !== (data.reading[name] ?? ""));
      if (moved) for (const axis of "xy") delete reading[axis];
    } else if (reading.x === reading.y && before) {
      [reading.y, reading.x] = before;
    }
    replace({ ...data, reading, edited: false });
    this.changed(changed === "x" || changed === "sheet" ? {} : undefined);
  }

  #offerExamples(examples) {
    const select = byId("examples");
    select.append(...examples.map(({ title }, place) => new Option(title, place)));
    select.onchange = () => {
      const example = examples[select.value];
      if (example) this.#load(fromExample(example), { at: example.at });
    };
    select.onblur = () => (select.value = "");
  }

  #offerFiles() {
    const open = async (file) => {
      if (!file || !this.#fits(file, file.name)) return;
      try {
        // A copy, since a file that is saved again can no longer be read through its old handle.
        this.#loadFile(new Blob([await file.arrayBuffer()]), file.name);
      } catch {
        say(byId("source-problem"), `${file.name} cannot be read. If it is a folder, choose a file in it.`);
      }
    };
    byId("open").onclick = () => byId("file").click();
    byId("file").onchange = async ({ target }) => {
      await open(target.files[0]);
      target.value = "";
    };
    addEventListener("dragover", (event) =>
      view.classList.toggle("dropping", event.dataTransfer.types.includes("Files")),
    );
    addEventListener("dragleave", () => view.classList.remove("dropping"));
    addEventListener("drop", (event) => {
      view.classList.remove("dropping");
      if (!view.hidden) open(event.dataTransfer.files[0]);
    });
  }

  #offerPasting() {
    const box = byId("pasted");
    byId("paste").onclick = () => {
      byId("paste-box").hidden = !byId("paste-box").hidden;
      byId("paste").ariaExpanded = String(!byId("paste-box").hidden);
      box.focus();
    };
    box.oninput = afterPause(
      () => box.value.trim() && this.#loadFile(new Blob([box.value]), PASTED, true),
      200,
    );
    addEventListener("paste", (event) => {
      const text = event.clipboardData.getData("text/plain");
      const elsewhere = view.hidden || event.defaultPrevented || event.target.closest?.("textarea, form");
      if (elsewhere || !text.trim().includes("\n")) return;
      event.preventDefault();
      box.value = text;
      this.#loadFile(new Blob([text]), PASTED, true);
    });
  }

  /** After a reload or an undo, the box gets its text back. */
  async #showPasted() {
    const { file, pasted } = data;
    if (pasted && file && file !== this.#pastedFile) {
      this.#pastedFile = file;
      byId("paste-box").hidden = false;
      byId("pasted").value = await file.text();
    }
    byId("paste").ariaExpanded = String(!byId("paste-box").hidden);
  }
}
