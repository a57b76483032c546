// The web host of practice. It keeps the record in the browser, and has a question ready while
// Python loads. The address says what is practised: practice.html#Lesson-5, or #Lesson-2,5.

import { ROOT, recallAll, recallJSON, remember } from "./memory.js";
import { loadDraft, mount, saveDraft, today } from "./practice/view.js";
import { NoPython, shared } from "./python.js";
import "./typeset.js";

const ENTRY = "practice:";
const OPENING = "practice-opening"; // the question that Python chose to begin the next review
const PLAN_AFTER = 500; // milliseconds, so that planning never delays a quick student
const NO_PYTHON = "Python could not be loaded. Check your connection, and try again. What you typed is kept.";

const host = document.querySelector("[data-practice]");
const isCheck = host.dataset.practice === "prerequisites";
const numbers = new Map(JSON.parse(host.dataset.topics)); // of each released lesson, by its topic

const entries = () => [...recallAll(ENTRY).keys()];
// Each name starts with its lesson's topic. An answer to a prediction is kept under its page's name.
const answered = () => [...recallAll("answer:").keys()].map((key) => key.replace(/^\d+_(\w+):/, "$1."));
const done = () => [...recallAll("goal:").keys(), ...recallAll("exercise:").keys(), ...answered()];
const draftKey = ({ mode, lessons }) => `${ROOT}:${mode}:${lessons}`;

function startInAddress() {
  if (isCheck) return { mode: "prerequisites", lessons: [] };
  const listed = location.hash.match(/^#lesson-(\d{1,3}(,\d{1,3})*)$/i)?.[1];
  return listed ? { mode: "lessons", lessons: listed.split(",").map(Number) } : { mode: "review", lessons: [] };
}

// history.py gives the form of an entry.
const attempts = ({ template }) => entries().map((entry) => entry.split(",")).filter(([name]) => name === template);
const isUntried = ({ identity }) => !attempts(identity).length;
const isUnanswered = ({ identity }) => !attempts(identity).some(([, , , seed]) => Number(seed) === identity.seed);

// A question that was drawn when the site was published, and that the student has not answered.
async function drawnInAdvance(topic, { mayBeTried = false } = {}) {
  const drawn = await (await fetch(new URL(`practice/${topic}.json`, import.meta.url))).json();
  const untried = drawn.find(isUntried);
  return mayBeTried ? (untried ?? drawn.find(isUnanswered)) : untried;
}

function firstQuestion({ mode, lessons }) {
  if (isCheck) return drawnInAdvance("prerequisites");
  const topics = [...numbers.keys()];
  if (mode === "lessons") {
    const chosen = topics.find((topic) => lessons.includes(numbers.get(topic)));
    return chosen && drawnInAdvance(chosen, { mayBeTried: true });
  }
  const opening = recallJSON(OPENING);
  if (opening?.day <= today() && isUnanswered(opening)) return opening;
  if (opening?.made === today() && opening.day > today()) return undefined; // today's review is done
  const begun = topics.findLast((topic) => done().some((name) => name.startsWith(`${topic}.`)));
  return drawnInAdvance(begun ?? topics[0]);
}

async function firstDraft(start) {
  try {
    const { identity, question } = await firstQuestion(start);
    return { frame: { place: { ...start, question: identity }, question }, given: [] };
  } catch {
    return null; // there is none, so Python sets the first question
  }
}

async function planNextReview() {
  const { place, question } = await shared.call("margin_lib.practice.machine.opening", today(), entries(), done());
  remember(OPENING, JSON.stringify({ made: today(), day: place.day, identity: place.question, question }));
}

let view = null;
let isReady = false;
let planning;

function sayProgress() {
  if (isReady) return;
  const { percent } = shared;
  view.say(percent < 100 ? `Loading Python: ${percent}%.` : "Starting Python.");
}

async function ask(event) {
  try {
    sayProgress();
    if (!isReady) await shared.start(); // the record is read afterwards, since another tab may add to it
    const frame = await shared.call("margin_lib.practice.machine.answer", event, entries(), done());
    isReady = true;
    if (frame.entry) remember(ENTRY + frame.entry, "");
    if (frame.entry && !isCheck) {
      clearTimeout(planning);
      planning = setTimeout(() => planNextReview().catch(console.warn), PLAN_AFTER);
    }
    return frame;
  } catch (error) {
    console.warn(error);
    throw new Error(error instanceof NoPython ? NO_PYTHON : "Something went wrong. Press Skip, or load the page again.");
  }
}

function adaptLink(link) {
  link.href = link.getAttribute("href").replace(".ipynb#", ".html#");
}

async function begin() {
  const element = document.createElement("div");
  host.replaceChildren(element);
  function onChange(draft) {
    if (!element.isConnected) return; // another view has taken its place
    const { place } = draft.frame;
    saveDraft(draftKey(place), draft);
    if (draftKey(place) === draftKey(startInAddress())) return;
    history.replaceState(null, "", place.lessons.length ? `#Lesson-${place.lessons}` : location.pathname);
  }
  const start = startInAddress();
  const draft = loadDraft(draftKey(start)) ?? (await firstDraft(start));
  if (!element.isConnected) return; // the address changed meanwhile
  view = mount(element, { ask, canChoose: !isCheck, adaptLink, onChange });
  view.open(start, draft);
}

shared.addEventListener("progress", sayProgress);
addEventListener("hashchange", () => {
  // A link to a heading of this page leaves the question alone.
  const isChoice = /^(#lesson-.*)?$/i.test(location.hash);
  if (isChoice && !isCheck) begin().then(() => host.scrollIntoView({ block: "nearest" }));
});
begin();
