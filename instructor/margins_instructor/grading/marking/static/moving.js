// Open parts and answers, and keep what is open in step with the server.

import { byId, count, element, setText } from "./dom.js";
import { enterDrafts, showFields } from "./fields.js";
import { outbox, pending } from "./outbox.js";
import { fetchDocument, showAnswer } from "./pictures.js";
import { showRubric } from "./rubric.js";
import { get, path } from "./server.js";
import { addressOf, label, overlay, place, state } from "./state.js";
import { showStatus, status } from "./status.js";

export const PAGE = crypto.randomUUID(); // tells this page from another marker's

let assignments = [];
let offered = null; // the part that the next press of N opens
let moves = 0;
let requests = 0;

export function show() {
  showStatus();
  if (!state.standing) return;
  const { answers } = state.overview;
  const marked = answers.filter((answer) => !answer.waits).length;
  const number = `${place() + 1} of ${answers.length}`;
  setText(byId("who"), state.names ? `${label()} (${number})` : `Answer ${number}`);
  Object.assign(byId("progress").firstChild, { max: answers.length, value: marked });
  setText(byId("progress").lastChild, `${marked} of ${answers.length} marked`);
  showRubric();
  showFields();
}

function notice(text) {
  setText(byId("notice"), text);
}

/** What the address names, or else the first unmarked answer. */
export async function openAddress() {
  ({ assignments } = await get(path("assignments")));
  byId("assignment").replaceChildren(...assignments.map((name) => new Option(name)));
  const [assignment, part, answer] = location.hash.slice(1).split("/").map(decodeURIComponent);
  if (assignments.includes(assignment)) return openPart(assignment, part, answer);
  const first = await firstWaiting(assignments);
  return openPart(first?.assignment ?? assignments.at(-1), first?.id);
}

async function firstWaiting(names) {
  for (const assignment of names) {
    const { parts } = await get(path(assignment, "parts")).catch(unlessUnreadable);
    const isOpen = (part) => assignment === state.assignment && part.id === state.part;
    const found = parts.find((part) => part.waiting && !isOpen(part));
    if (found) return { ...found, assignment };
  }
  return null;
}

function unlessUnreadable(error) {
  if (error.status !== 500) throw error;
  return { parts: [] };
}

export async function openPart(assignment, wanted, answer) {
  const { parts } = await get(path(assignment, "parts"));
  const named = parts.find(({ id }) => id === wanted);
  const { id: part, title } = named ?? parts.find(({ waiting }) => waiting) ?? parts[0];
  const unsaved = pending();
  const [overview, question, names] = await Promise.all([
    get(path(assignment, "parts", part)),
    get(path(assignment, "parts", part, "question")),
    state.names && get(path(assignment, "names")),
  ]);
  const { answers } = overview;
  if (!answers.length) throw new Error(`${assignment} has no notebook to mark.`);
  const opened = await answerToOpen({ assignment, part }, answers, answer);

  // Only now, so that a failure leaves the page as it was.
  Object.assign(state, { assignment, part, overview, names });
  byId("assignment").value = assignment;
  showParts(parts);
  byId("question").innerHTML = question.html;
  byId("question").scrollTop = 0;
  document.title = `Marking ${assignment}: ${title}`;
  display({ ...opened, unsaved: [...unsaved, ...opened.unsaved] });
  if (!answers.some(waits)) notice("Every answer here has its mark.");
}

async function answerToOpen(where, answers, wanted) {
  if (answers.some(({ id }) => id === wanted)) return fetchAnswer(where, wanted);
  const free = await firstFree(where, answers);
  if (free) return free;
  const { id } = answers.find(waits) ?? answers[0];
  return fetchAnswer(where, id);
}

function showParts(parts) {
  const groups = [
    ["Marked by hand", parts.filter((part) => part.byHand)],
    ["Checked automatically", parts.filter((part) => !part.byHand)],
  ];
  const option = ({ id, title, waiting }) => {
    const left = waiting && id !== state.part ? ` (${waiting} to mark)` : "";
    return new Option(title + left, id);
  };
  const used = groups.filter(([, own]) => own.length);
  byId("part").replaceChildren(
    ...used.map(([label, own]) => element("optgroup", { label }, ...own.map(option))),
  );
  byId("part").value = state.part;
}

const waits = (answer) => answer.waits;

async function fetchAnswer({ assignment, part }, id) {
  const unsaved = pending(); // one may be saved after the server has answered
  const answer = await get(`${path(assignment, "parts", part, "answers", id)}?page=${PAGE}`);
  return { ...answer, id, unsaved };
}

/** The first that still awaits a mark, and that no other marker has open. */
async function firstFree(where, answers) {
  for (const { id } of answers.filter(waits)) {
    const answer = await fetchAnswer(where, id).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (answer?.standing.waits && !answer.standing.taken) return answer;
  }
  return null;
}

function display(answer) {
  moves += 1;
  offered = null;
  Object.assign(state, { answer: answer.id, standing: answer.standing });
  overlay([...answer.unsaved, ...pending()]);
  history.replaceState(null, "", addressOf(state));
  showAnswer(state.assignment, answer);
  byId("work").scrollTop = 0;
  scrollTo(0, 0);
  notice(answer.standing.taken ? "Another marker has this answer open." : "");
  show();
  prepareNext().catch(() => {}); // a failure is reported when the answer is wanted
}

/** The other answers, starting after the open one. */
function later() {
  const { answers } = state.overview;
  return [...answers.slice(place() + 1), ...answers.slice(0, Math.max(place(), 0))];
}

/** Have the server typeset the next answer, and convert its scans, while this one is read. */
async function prepareNext() {
  const { assignment, part } = state;
  const next = later().find(waits);
  if (!next) return;
  const { documents } = await get(path(assignment, "parts", part, "answers", next.id));
  await Promise.all(documents.slice(0, 3).map((id) => fetchDocument(assignment, id)));
}

export async function step(by) {
  const { answers } = state.overview;
  const { id } = answers.at((place() + by) % answers.length);
  if (enterDrafts()) display(await fetchAnswer(state, id));
}

/** Returns false if it stays where it is. */
export async function nextUnmarked() {
  if (!enterDrafts()) return false;
  const answer = await firstFree(state, later());
  if (answer) return display(answer);
  // A second press is needed, so that no key meant for this proof marks another.
  if (offered) return openPart(offered.assignment, offered.id);

  await refresh();
  const left = state.overview.answers.filter(waits);
  const others = left.filter(({ id }) => id !== state.answer).length;
  offered = await firstWaiting(new Set([state.assignment, ...assignments]));
  let here = "Every answer here has its mark.";
  if (others) here = `Other markers have the last ${count(others, "answer")} open.`;
  if (left.length > others) here = "This is the last unmarked answer here.";
  let then = left.length ? "" : "Run margins grade again to write the totals and the feedback.";
  if (offered) then = `Press N again for ${offered.assignment}, “${offered.title}”.`;
  notice(`${here} ${then}`);
  return false;
}

/** Take in what other markers and `margins grade` have done. */
export async function refresh() {
  if (!state.standing) return;
  requests += 1;
  const version = () => `${moves} ${requests} ${outbox.activity}`;
  const before = version();
  const url = `${path(state.assignment, "parts", state.part)}?answer=${state.answer}&page=${PAGE}`;
  const { standing, ...overview } = await get(url);
  status.failure = "";
  if (version() !== before) return showStatus(); // the reply may be out of date
  if (standing?.digest === state.standing.digest && standing.file === state.standing.file) {
    Object.assign(state, { overview, standing });
    overlay();
  } else {
    // It is not swapped under the marker's hands: a key might then mark work that was not read.
    if (standing) state.overview = overview;
    overlay();
    notice("A run of margins grade has replaced this work. Reload to see what counts now.");
  }
  show();
}
