// Say whether everything is saved, and if it is not, why.

import { byId, count, element, setText } from "./dom.js";
import { hasDraft } from "./fields.js";
import { discard, insist, outbox, pending } from "./outbox.js";
import { pointsOf } from "./scores.js";
import { addressOf, rubric, state } from "./state.js";

const FIELDS = { score: "mark", extra: "extra credit", comment: "comment", item: "rubric item" };

export const status = { failure: "", onDiscard: () => {} }; // `failure` is that of a reading
let drawn = "";

export function showStatus() {
  const changes = pending();
  const refused = changes.filter((change) => change.refusal);
  const waiting = changes.length - refused.length;
  const unsaved = Boolean((outbox.failure && waiting) || refused.length || hasDraft());
  let text = "Saved";
  if (waiting) text = "Saving…";
  if (unsaved) text = "Not saved";
  setText(byId("saved"), text);
  byId("saved").classList.toggle("unsaved", unsaved);

  let failure = status.failure;
  if (outbox.failure && waiting) {
    const kept = "This browser keeps your work, and goes on trying.";
    failure = `Not saved: ${count(waiting, "change")}. ${outbox.failure} ${kept}`;
  }
  if (drawn === JSON.stringify([failure, refused])) return;
  drawn = JSON.stringify([failure, refused]);
  const lines = failure ? [element("p", {}, failure)] : [];
  byId("trouble").replaceChildren(...lines, ...refused.map(refusalLine));
}

function refusalLine(change) {
  const { refusal, key } = change;
  const what = element("a", { href: addressOf(change) }, `Your ${FIELDS[change.field]}`);
  const mine = ` (${describe(change, change.now)}) is not saved. ${refusal.error}`;
  const line = element("p", {}, what, mine);
  const drop = () => {
    discard(key);
    status.onDiscard();
  };
  if ("theirs" in refusal) {
    line.append(` Theirs is ${describe(change, refusal.theirs)}.`);
    line.append(element("button", { onclick: drop }, "Keep theirs"));
    line.append(element("button", { onclick: () => insist(key) }, "Use mine"));
  } else {
    line.append(element("button", { onclick: drop }, "Discard it"));
  }
  return line;
}

function describe({ assignment, part, field }, value) {
  if (value === null) return "none";
  if (field === "item") return `${value.deduction} off: “${value.text}”`;
  if (field === "comment") return `“${value}”`;
  if (field === "extra") return `${value}`;
  const isOpen = assignment === state.assignment && part === state.part;
  const points = isOpen ? pointsOf(value, rubric()) : value.typed;
  return points === null ? count(value.items.length, "item") : `${points} of ${value.out_of}`;
}
