// Work kept in the browser across reloads. Where storage is refused or full, the page works without it.

const PREFIX = "leastline.1.";

export function recall(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch (error) {
    console.warn("This work will not survive a reload.", error);
  }
}

// A file may be far larger than localStorage allows, so it goes in a cache.
const withCache = (use) => (window.caches?.open(PREFIX).then(use) ?? Promise.resolve()).catch(() => null);

export const keepFile = (blob) =>
  withCache((cache) => (blob ? cache.put("kept-file", new Response(blob)) : cache.delete("kept-file")));

export const recallFile = () => withCache(async (cache) => (await cache.match("kept-file"))?.blob());

export async function forgetAll() {
  await keepFile(null);
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  }
}
