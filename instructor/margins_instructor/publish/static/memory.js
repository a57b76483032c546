// What the site keeps in the student's browser. If the browser refuses, the page says so.

export const ROOT = new URL("../..", import.meta.url).pathname;
// Two courses on one host keep their records apart.
const PREFIX = `margins:${ROOT}:`;
const REFUSED =
  "This browser is not saving your work: its storage is turned off or full. " +
  "What you do here will be lost when you leave the page.";
const DOWNLOAD = " To keep your answers, press Download at the top of the page.";

// What could not be stored lasts as long as the page, so that Download still has it.
const unsaved = new Map();

export function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

// An entry that is missing or damaged is undefined.
export function recallJSON(key) {
  try {
    return JSON.parse(recall(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

// Every entry whose key starts with `prefix`, under the rest of its key.
export function recallAll(prefix) {
  const keys = [...unsaved.keys()];
  try {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    keys.push(...stored.map((key) => key.slice(PREFIX.length)));
  } catch {}
  const wanted = keys.filter((key) => key.startsWith(prefix));
  return new Map(wanted.map((key) => [key.slice(prefix.length), recall(key)]));
}

export function remember(key, text) {
  try {
    localStorage.setItem(PREFIX + key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
    warn();
  }
}

export function forget(key) {
  unsaved.delete(key);
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {}
}

// After another tab has stored something, and after Back, which runs no script again.
export function onChange(listener) {
  addEventListener("storage", () => listener());
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) listener();
  });
}

function warn() {
  if (document.querySelector(".margin-unsaved")) return;
  const notice = Object.assign(document.createElement("div"), { className: "margin-unsaved" });
  notice.setAttribute("role", "alert");
  const close = Object.assign(document.createElement("button"), { textContent: "Close" });
  close.addEventListener("click", () => (notice.hidden = true));
  notice.append(REFUSED, document.querySelector(".margin-bar [download]") ? DOWNLOAD : "", close);
  document.body.append(notice);
}
