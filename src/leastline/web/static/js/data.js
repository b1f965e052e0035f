// The data being fitted, with its history. It is never changed in place, so undoing is going back to an old one.
//
// { origin, names, rows }, and for a file or paste also { file, name, pasted, reading, columns }.
// Until `edited`, a file is itself what is fitted, just as by the command; its rows are only a view of it.

import { keep, keepFile, recall, recallFile } from "./store.js";

const MOST_UNDOS = 100;
const history = [];
export let data = null;

function become(next) {
  if (next.file !== data?.file) keepFile(next.file);
  data = next;
  keep("data", { ...data, file: data.file?.size });
}

/** Take up the kept data, or else `otherwise`. */
export async function restore(otherwise) {
  const kept = recall("data", otherwise);
  const stored = await recallFile();
  // Another tab may have kept a different file since.
  const file = stored && stored.size === kept.file ? stored : null;
  data = file || kept.rows ? { ...kept, file } : otherwise;
}

/** The kept names and rows, for the other views. */
export const currentPairs = () => data ?? recall("data", null);

/** Replace the data. If this `continues` the last change, as in a drag, one undo takes back both. */
export function replace(next, continues = false) {
  if (!continues) history.push(data);
  if (history.length > MOST_UNDOS) history.shift();
  become(next);
}

export const canUndo = () => history.length > 0;

export const undo = () => canUndo() && become(history.pop());

export const readsFile = () => Boolean(data.file) && !data.edited;

export const nextRow = () => (data.rows.at(-1)?.[0] ?? 0) + 1;

export const edit = (changes, continues) => replace({ ...data, ...changes, edited: true }, continues);

/** The rows, with new cells for one of them. A row past the last is added. */
export function withCells(rows, number, cells) {
  const changed = ([, x, y]) => [number, cells.x ?? x, cells.y ?? y];
  if (number > (rows.at(-1)?.[0] ?? 0)) return [...rows, changed([number, "", ""])];
  return rows.map((row) => (row[0] === number ? changed(row) : row));
}
