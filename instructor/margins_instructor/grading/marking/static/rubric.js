// The list of rubric items, the form that changes one, and the list of answers that have one.

import { byId, count, element, setText } from "./dom.js";
import { dropDraft, leaveField } from "./fields.js";
import { CORRECT, readPoints, signed, withItemToggled } from "./scores.js";
import { addressOf, changeAnswer, changeItem, holders, label, rubric, score, state } from "./state.js";

const DRAFT = "draft item";

export const items = { onChange: () => {} };
let drawn = ""; // the rubric that the list shows
let edited = null; // the item in the form, or null for a new one
let listed = null; // the item whose answers are listed, or null for all the answers

export function showRubric() {
  const rows = state.overview.rubric;
  if (drawn !== JSON.stringify(rows)) {
    drawn = JSON.stringify(rows);
    byId("rubric").replaceChildren(...rows.map(itemRow));
  }
  rubric().forEach((item, index) => {
    const [apply, list] = byId("rubric").children[index].children;
    const number = holders(item).length;
    apply.setAttribute("aria-pressed", Boolean(score()?.items.includes(item.id)));
    list.setAttribute("aria-label", `List the ${count(number, "answer")} with item ${index + 1}`);
    setText(list, `${number}`);
  });
}

function itemRow({ item, html }, index) {
  const row = byId("item-row").content.firstElementChild.cloneNode(true);
  const [apply, list, edit] = row.children;
  const [key, points, text] = apply.children;
  key.textContent = `${index < 10 ? "" : "⇧"}${(index + 1) % 10}`;
  key.style.visibility = index < 20 ? "" : "hidden";
  points.textContent = signed(-item.deduction);
  if (html) text.innerHTML = html;
  else text.textContent = item.text; // until the server has typeset it
  apply.onclick = () => toggleItem(index);
  list.onclick = () => listAnswers(item);
  list.title = "List the answers that have this item";
  edit.onclick = () => editItem(item);
  edit.setAttribute("aria-label", `Edit item ${index + 1}`);
  return row;
}

export function toggleItem(index) {
  const item = rubric()[index];
  if (!item) return;
  dropDraft("mark");
  changeAnswer("score", withItemToggled(score(), rubric(), item, state.overview.points));
  items.onChange();
  byId("rubric").children[index].scrollIntoView({ block: "nearest" });
}

export function editItem(item = null, typed = null) {
  edited = item;
  setText(byId("item-title"), item ? "Change the item" : "Add an item");
  byId("item-points").value = typed?.points ?? item?.deduction ?? "";
  byId("item-points").disabled = item?.id === CORRECT;
  byId("item-text").value = typed?.text ?? item?.text ?? "";
  byId("item-delete").hidden = !item || item.id === CORRECT;
  const effect = item
    ? `This changes ${count(holders(item).length, "marked answer")}.`
    : "It is applied to this answer. Write formulas between $ signs.";
  setText(byId("item-effect"), effect);
  setText(byId("item-error"), "");
  byId("item-dialog").showModal();
  byId("item-points").select();
}

/** Open the form again as it was before a reload. */
export function restoreItemDraft() {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT));
  if (draft?.address === location.hash) editItem(draft.edited, draft);
}

function saveItem(event) {
  const most = state.overview.points;
  const deduction = readPoints(byId("item-points").value.replace(/^\s*[-−]/, ""), most);
  const text = byId("item-text").value.trim();
  if (deduction === null || !text) {
    event.preventDefault();
    const fault = `An item takes off a number of points from 0 to ${most}.`;
    setText(byId("item-error"), deduction === null ? fault : "Say what the student is told.");
    byId(deduction === null ? "item-points" : "item-text").focus();
    return;
  }
  const id = edited?.id ?? crypto.randomUUID().replaceAll("-", "");
  changeItem(id, edited, { id, deduction, text });
  if (!edited) toggleItem(rubric().length - 1);
  closeForm();
}

function deleteItem() {
  const number = count(holders(edited).length, "answer");
  const effect = "An answer that has no other item and no typed mark will need marking again.";
  if (!confirm(`Delete this item, and take it off ${number}? ${effect}`)) return;
  changeItem(edited.id, edited, null);
  closeForm();
}

function closeForm() {
  byId("item-dialog").close();
  items.onChange();
  leaveField();
}

export function listAnswers(item = null) {
  listed = item;
  showList();
  byId("list-dialog").showModal();
}

export function showList() {
  const answers = listed ? holders(listed) : state.overview.answers;
  const which = listed ? ` with item ${rubric().findIndex(({ id }) => id === listed.id) + 1}` : "";
  setText(byId("list-title"), count(answers.length, "answer") + which);
  const rows = answers.map(({ id, points }) => {
    const href = addressOf({ ...state, answer: id });
    const link = element("a", { href, onclick: () => byId("list-dialog").close() }, label(id));
    const mark = points === null ? "not marked" : `${points} / ${state.overview.points}`;
    return element("li", {}, link, element("span", {}, mark));
  });
  byId("list-dialog").querySelector("ul").replaceChildren(...rows);
}

const form = byId("item-dialog").querySelector("form");
form.onsubmit = saveItem;
form.oninput = () => {
  const typed = { points: byId("item-points").value, text: byId("item-text").value };
  sessionStorage.setItem(DRAFT, JSON.stringify({ ...typed, edited, address: location.hash }));
};
byId("item-text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
byId("item-dialog").onclose = () => sessionStorage.removeItem(DRAFT);
byId("item-delete").onclick = deleteItem;
byId("add").onclick = () => editItem();
byId("list").onclick = () => listAnswers();
