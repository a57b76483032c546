// The marking page: start it, and say what its keys and controls do.

import { byId } from "./dom.js";
import { enterDrafts, fields, keepMark, leaveField } from "./fields.js";
import { PAGE, nextUnmarked, openAddress, openPart, refresh, show, step } from "./moving.js";
import { flushIn, outbox } from "./outbox.js";
import { enlarge, turn } from "./pictures.js";
import {
  editItem,
  items,
  listAnswers,
  restoreItemDraft,
  showList,
  toggleItem,
} from "./rubric.js";
import { get, path, request } from "./server.js";
import { state } from "./state.js";
import { showStatus, status } from "./status.js";

const REFRESH = 3000; // milliseconds
const KEYS = {
  n: () => move(nextUnmarked),
  arrowleft: () => move(() => step(-1)),
  arrowright: () => move(() => step(1)),
  a: () => editItem(),
  m: () => byId("mark").focus(),
  c: () => byId("comment").focus(),
  k: keepMark,
  z: () => enlarge(),
  r: () => turn(),
  l: () => listAnswers(),
  "?": () => byId("help-dialog").showModal(),
};

let moving = false;
let typedAhead = []; // the actions of keys that were pressed while an answer loaded

async function move(action) {
  if (moving) return;
  moving = true;
  let moved = false;
  try {
    moved = (await action()) !== false;
    status.failure = "";
  } catch (error) {
    status.failure = `The page could not move on. ${error.message}`;
  }
  moving = false;
  byId("marking").inert = !state.standing;
  byId("assignment").value = state.assignment;
  byId("part").value = state.part;
  showStatus();
  if (!moved) typedAhead = []; // they were meant for another answer
  while (typedAhead.length && !moving && !isTyping()) typedAhead.shift()();
  if (!moving) typedAhead = [];
}

function isTyping() {
  const boxes = "input:not([type=checkbox]), textarea, select";
  return document.activeElement.matches(boxes) || document.querySelector("dialog[open]");
}

function actionOf(event) {
  // A French keyboard gives its digits with Shift, and other signs without.
  const isDigit = /^\d$/.test(event.key);
  const digit = isDigit ? event.key : /^Digit(\d)$/.exec(event.code)?.[1];
  if (!digit) return KEYS[event.key.toLowerCase()];
  let number = digit === "0" ? 10 : Number(digit);
  if (event.shiftKey && !isDigit) number += 10;
  return () => toggleItem(number - 1);
}

addEventListener("keydown", (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  const action = isPlain && byId("shortcuts").checked && !isTyping() && actionOf(event);
  if (!action || !state.standing) return;
  event.preventDefault();
  if (moving) typedAhead.push(action);
  else action();
});

async function showNames({ target }) {
  const wanted = target.checked;
  byId("names").checked = wanted;
  byId("list-names").checked = wanted;
  state.names = wanted ? await get(path(state.assignment, "names")) : null;
  show();
  showList();
}

async function keepUp() {
  try {
    if (state.standing) await refresh();
    else await move(openAddress);
  } catch (error) {
    status.failure = error.message;
    showStatus();
  }
}

function choose(assignment, part) {
  leaveField(); // or the next key would choose again
  return move(() => enterDrafts() && openPart(assignment, part));
}

byId("next").onclick = KEYS.n;
byId("previous").onclick = KEYS.arrowleft;
byId("following").onclick = KEYS.arrowright;
byId("help").onclick = KEYS["?"];
byId("names").onchange = showNames;
byId("list-names").onchange = showNames;
byId("assignment").onchange = ({ target }) => choose(target.value);
byId("part").onchange = ({ target }) => choose(state.assignment, target.value);
byId("shortcuts").checked = !localStorage.getItem("margins keys off");
byId("shortcuts").onchange = ({ target }) => {
  localStorage.setItem("margins keys off", target.checked ? "" : "yes");
};
addEventListener("hashchange", () => move(() => enterDrafts() && openAddress()));
addEventListener("pagehide", () => {
  request(`${path("leave")}?page=${PAGE}`, { method: "POST", keepalive: true }).catch(() => {});
});

fields.onChange = show;
items.onChange = show;
outbox.onChange = showStatus;
outbox.onSaved = () => state.standing && keepUp();
status.onDiscard = keepUp;

flushIn(0);
await move(openAddress);
leaveField();
if (state.standing) restoreItemDraft();
setInterval(keepUp, REFRESH);
