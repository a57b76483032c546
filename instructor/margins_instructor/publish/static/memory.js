// What the site keeps in the student's browser. One that refuses all storage remembers nothing.

export const ROOT = new URL("../..", import.meta.url).pathname;
// Two courses on one host keep their records apart.
const PREFIX = `margins:${ROOT}:`;

export function recall(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function remember(key, text) {
  try {
    localStorage.setItem(PREFIX + key, text);
  } catch {}
}
