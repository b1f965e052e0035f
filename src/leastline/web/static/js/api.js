// Asking the server. Every number that the page shows comes from there.

import { byId, html } from "./dom.js";

const UNREACHABLE =
  "leastline is not answering. Your work is kept: run “leastline serve” again if it has stopped.";
const FAILED = "leastline met a fault of its own with that. Your work is kept; the terminal has the details.";

async function post(action, fields, file, signal) {
  const body = file ? new Blob([JSON.stringify(fields), "\n", file]) : JSON.stringify(fields);
  const response = await fetch(`api/${action}`, { method: "POST", body, signal });
  if (response.status >= 500) throw new Error(FAILED);
  return response;
}

export const ask = async (action, fields = {}) => (await post(action, fields)).json();

function showTrouble(message, retry) {
  const banner = byId("trouble");
  banner.hidden = !message;
  banner.firstChild.textContent = message;
  banner.lastChild.onclick = retry;
}

export const reportFailure = (error, retry) =>
  showTrouble(error.message === FAILED ? FAILED : UNREACHABLE, retry);

/**
 * A function that sends a request and gives its reply to `show`. A new request cancels an older one, so
 * that a stale reply is never shown; but during a drag it waits its turn, or nothing would ever arrive.
 */
export function channel(action, busyElement, show) {
  let current = null;
  let waiting = null;

  return async function send(fields, { file, dragging } = {}) {
    if (current && dragging) {
      waiting = () => send(fields, { file });
      return;
    }
    current?.abort();
    waiting = null;
    const request = (current = new AbortController());
    busyElement.ariaBusy = "true";
    let reply;
    try {
      reply = await (await post(action, fields, file, request.signal)).json();
    } catch (error) {
      if (request === current) reportFailure(error, () => send(fields, { file }));
    }
    if (request !== current) return;
    current = null;
    busyElement.ariaBusy = String(Boolean(waiting));
    busyElement.classList.toggle("unanswered", !reply);
    if (reply) {
      showTrouble("");
      show(reply, fields);
    }
    waiting?.();
  };
}

/** Make each `data-format` button in `bar` save a file. `request` gives the fields, and any file to send. */
export function offerDownloads(bar, action, request, showError) {
  async function download(button) {
    const [fields, file] = request();
    button.ariaBusy = "true";
    try {
      const response = await post(action, { ...fields, format: button.dataset.format }, file);
      const name = response.headers.get("content-disposition")?.split('"')[1];
      showTrouble("");
      if (name) save(name, await response.blob());
      else showError((await response.json()).error);
    } catch (error) {
      reportFailure(error, () => download(button));
    }
    button.ariaBusy = "false";
  }
  for (const button of bar.querySelectorAll("[data-format]")) button.onclick = () => download(button);
}

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
