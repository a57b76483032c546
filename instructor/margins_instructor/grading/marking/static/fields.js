// The mark, the comment and the extra credit of the open answer.

import { byId, setText } from "./dom.js";
import { adjustmentOf, applied, deduction, pointsOf, readPoints, signed, withTypedMark } from "./scores.js";
import { changeAnswer, rubric, score, state } from "./state.js";

const TYPING_PAUSE = 400; // milliseconds before a comment is sent

export const fields = { onChange: () => {} };

const NUMBERS = {
  mark: {
    what: "A mark",
    most: () => state.overview.points,
    value: () => pointsOf(score(), rubric()),
    enter: (typed) => {
      changeAnswer("score", withTypedMark(score(), rubric(), typed, state.overview.points));
    },
  },
  extra: {
    what: "Extra credit",
    most: () => state.overview.mostExtra,
    value: () => state.standing.extra,
    enter: (points) => changeAnswer("extra", points || null),
  },
};

// A number is entered only once it is whole, since "3" starts "35". Until then the tab keeps it.
const draftKey = (id) => `draft ${state.assignment} ${state.part} ${state.answer} ${id}`;
const draft = (id) => sessionStorage.getItem(draftKey(id));

export function hasDraft() {
  return Object.keys(NUMBERS).some((id) => draft(id) !== null);
}

export function dropDraft(id) {
  sessionStorage.removeItem(draftKey(id));
  showError(id, "");
}

/** Enter what is typed. If it is refused, go to its box and return false. */
export function enterDrafts() {
  const refused = Object.keys(NUMBERS).find((id) => !enter(id));
  if (refused) byId(refused).focus();
  return !refused;
}

function enter(id) {
  const text = draft(id);
  if (text === null) return true;
  const { what, most, enter } = NUMBERS[id];
  const points = readPoints(text, most());
  if (points === null && text.trim()) {
    showError(id, `“${text}” is not saved. ${what} is a number from 0 to ${most()}.`);
    return false;
  }
  enter(points);
  dropDraft(id);
  fields.onChange();
  return true;
}

function showError(id, text) {
  setText(byId(`${id}-error`), text);
  byId(id).setAttribute("aria-invalid", Boolean(text));
}

export function showFields() {
  const { standing } = state;
  for (const [id, number] of Object.entries(NUMBERS)) {
    setValue(id, draft(id) ?? String(number.value() ?? ""));
  }
  setValue("comment", standing.comment ?? "");
  byId("mark").placeholder = standing.held ? "" : (standing.automatic ?? "");
  setText(byId("out-of"), `out of ${state.overview.points}`);
  setText(byId("sum"), explanation());
  const hasExtra = Boolean(byId("extra").value) || document.activeElement === byId("extra");
  byId("extra-field").hidden = !hasExtra;
  byId("give-extra").hidden = hasExtra;
  byId("held").hidden = !standing.held;
  setText(byId("held").firstChild, `${standing.held}. Mark it again.`);
  byId("keep").hidden = !canKeep();
}

function setValue(id, text) {
  if (byId(id).value !== text) byId(id).value = text; // setting it would move the caret
}

function explanation() {
  const { points } = state.overview;
  const { automatic, extra, held } = state.standing;
  const mark = pointsOf(score(), rubric());
  const items = applied(score(), rubric());
  const adjustment = items.length ? adjustmentOf(score()) : 0;
  const notes = [];
  if (mark === null) notes.push(automatic === null || held ? "not marked" : "given automatically");
  if (adjustment) notes.push(`with ${signed(adjustment)} of your own`);
  if (deduction(items) > points) notes.push("items stop at 0");
  if (extra) notes.push(`and ${extra} of extra credit`);
  return notes.join(", ");
}

function canKeep() {
  const { stale, score } = state.standing;
  return stale && score.out_of === state.overview.points;
}

export function keepMark() {
  if (!canKeep()) return;
  const old = state.standing.score;
  const items = applied(old, rubric()).map((item) => item.id);
  changeAnswer("score", { ...old, items });
  fields.onChange();
}

export function leaveField() {
  byId("work").focus({ preventScroll: true, focusVisible: false });
}

for (const id of Object.keys(NUMBERS)) {
  const box = byId(id);
  box.onfocus = () => box.select();
  box.onblur = () => document.hasFocus() && enter(id);
  box.oninput = () => {
    sessionStorage.setItem(draftKey(id), box.value);
    fields.onChange();
  };
  box.onkeydown = (event) => {
    if (event.key === "Escape") dropDraft(id);
    if (["Enter", "Escape"].includes(event.key) && enter(id)) {
      leaveField();
      fields.onChange();
    }
  };
}

byId("comment").oninput = ({ target }) => {
  changeAnswer("comment", target.value || null, TYPING_PAUSE);
};
byId("comment").onkeydown = (event) => {
  const isDone = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (event.key === "Escape" || isDone) leaveField();
};
byId("keep").onclick = keepMark;
byId("give-extra").onclick = () => {
  byId("extra-field").hidden = false;
  byId("extra").focus();
  byId("give-extra").hidden = true;
};
