// Messages name the command's options, such as --day-first. Here each becomes a button that does the same.

import { html } from "./dom.js";

// Each option's pattern gives the button's words, the control that it stands for, and any value to set.
const REMEDIES = [
  [/^--(day|month)-first$/, (order) => [`${order} first`, "order", order]],
  [/^--decimal (\w+)$/, (mark) => [`decimal ${mark}`, "decimal", mark]],
  [/^--decimal$/, () => ["Decimal mark", "decimal"]],
  [/^--missing none$/, () => ["no gap markers", "missing", "none"]],
  [/^--missing (.+)$/, (code) => [`gap marker ${code}`, "missing", code]],
  [/^--missing$/, () => ["Gap markers", "missing"]],
  [/^--drop (.+)$/, (rows) => [`leave out ${rows}`, "drop", rows]],
  [/^--drop$/, () => ["Leave out rows", "drop"]],
  [/^--sheet$/, () => ["Sheet", "sheet"]],
  [/^--skip$/, () => ["Skip lines", "skip"]],
  [/^--encoding$/, () => ["Encoding", "encoding"]],
  [/^--model exp$/, () => ["exponential", "model", "exp"]],
  [/^--errors hc3$/, () => ["HC3 errors", "errors", "hc3"]],
  [/^--errors newey-west$/, () => ["Newey-West errors", "errors", "newey-west"]],
  [/^-x and -y$/, () => ["the lists of columns", "x"]],
];
const OPTION =
  /(-x and -y|--[a-z-]+(?: (?:point|comma|none|exp|hc3|newey-west|-?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?)\b)?)/i;

function asButton(option, apply) {
  const [pattern, describe] = REMEDIES.find(([each]) => each.test(option)) ?? [];
  if (!pattern) return option;
  const [words, control, value] = describe(option.match(pattern)[1]);
  const button = html("button", { class: "remedy", type: "button" }, words);
  button.onclick = () => apply(control, value);
  return button;
}

/** `apply(control, value)` is called when one of the paragraph's buttons is pressed. */
export function offerRemedies(paragraph, apply) {
  const pieces = paragraph.textContent.split(OPTION);
  paragraph.replaceChildren(...pieces.map((piece, place) => (place % 2 ? asButton(piece, apply) : piece)));
}
