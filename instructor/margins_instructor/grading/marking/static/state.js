// What the page has open, as the server last gave it and with the marker's unsaved changes on top.

import { pending, send } from "./outbox.js";
import { applied, pointsOf } from "./scores.js";

export const state = {
  assignment: "",
  part: "",
  answer: "",
  overview: null, // the part's points, its rubric, and each answer's mark
  standing: null, // what has been entered for the open answer
  names: null, // by the answer's id, while the marker asks for them
};

/** Within the page, from an assignment, a part and perhaps an answer. */
export function addressOf({ assignment, part, answer }) {
  const names = [assignment, part, answer].filter(Boolean);
  return `#${names.map(encodeURIComponent).join("/")}`;
}

export function rubric() {
  return state.overview.rubric.map((row) => row.item);
}

export function place(id = state.answer) {
  return state.overview.answers.findIndex((answer) => answer.id === id);
}

export function label(id = state.answer) {
  return state.names?.[id] ?? `Answer ${place(id) + 1}`;
}

/** The open answer's score, unless it was given for other work or other points. */
export function score() {
  const { score, stale } = state.standing;
  return stale || score?.out_of !== state.overview.points ? null : score;
}

export function holders(item) {
  return state.overview.answers.filter((answer) => answer.items.includes(item.id));
}

export function changeAnswer(field, now, delay = 0) {
  const { assignment, part, answer, standing } = state;
  const where = { assignment, part, answer, subject: standing.file, digest: standing.digest };
  record({ ...where, field, was: standing[field], now }, delay);
}

export function changeItem(subject, was, now) {
  record({ assignment: state.assignment, part: state.part, field: "item", subject, was, now });
}

function record(change, delay) {
  send(change, delay);
  overlay([change]);
}

export function overlay(changes = pending()) {
  for (const change of changes) {
    if (change.assignment !== state.assignment || change.part !== state.part) continue;
    if (change.field === "item") overlayItem(change);
    else overlayAnswer(change);
  }
}

function overlayItem({ subject, now }) {
  const rows = state.overview.rubric;
  const index = rows.findIndex((row) => row.item.id === subject);
  if (index >= 0 && !now) rows.splice(index, 1);
  else if (index >= 0) rows[index] = { item: now };
  else if (now) rows.push({ item: now });
}

function overlayAnswer({ answer, field, digest, now }) {
  const isOpen = answer === state.answer && digest === state.standing?.digest;
  if (isOpen) state.standing[field] = now;
  if (field !== "score") return;
  if (isOpen) Object.assign(state.standing, { stale: false, held: "" });
  const listed = state.overview.answers[place(answer)];
  if (!listed) return;
  listed.points = pointsOf(now, rubric());
  listed.waits = listed.points === null;
  listed.items = applied(now, rubric()).map((item) => item.id);
}
