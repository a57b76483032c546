// What the student has done and where they stopped reading, and from these where to go on.
//
// A lesson's card holds its tasks in order, as answers.py describes them.

import { ROOT, onChange, recall, recallJSON, remember } from "./memory.js";

const GLANCE = 15_000; // milliseconds. A shorter visit, with nothing answered, leaves no trace.

const doneAt = (task) => recall(task.key);
const isLeft = (task) => !task.optional && !doneAt(task);

// On a lesson's page, notes the section that is being read.
function keepPlace(lesson) {
  let seenFor = 0;
  let shownAt = performance.now();
  function note() {
    if (shownAt !== null) seenFor += performance.now() - shownAt;
    shownAt = document.hidden ? null : performance.now();
    if (seenFor < GLANCE) return;
    const isReached = (heading) => heading.getBoundingClientRect().top < innerHeight / 2;
    const heading = [...document.querySelectorAll("article h2")].findLast(isReached);
    // The top of the page, where Download is, is no reason to forget a place further down.
    const section = heading?.parentNode.id ?? recallJSON(`place:${lesson}`)?.section;
    remember(`place:${lesson}`, JSON.stringify({ section, at: new Date().toISOString() }));
  }
  document.addEventListener("margin-answered", () => (seenFor = GLANCE));
  addEventListener("pagehide", note);
  document.addEventListener("visibilitychange", note); // a phone may close a hidden page unheard
  addEventListener("pageshow", () => (seenFor = 0));
}

function placeIn(page) {
  const place = recallJSON(`place:${page}`);
  if (place) return place;
  const only = recallJSON("place"); // an older site's one entry, for whichever lesson was last read
  return only?.lesson === page && only.section ? { ...only, at: "0" } : undefined;
}

// The lesson with the newest of the dates that `dates` gives.
function newest(lessons, dates) {
  const dated = lessons.flatMap((lesson) => dates(lesson).filter(Boolean).map((date) => ({ lesson, date })));
  return dated.reduce((best, other) => (other.date >= best.date ? other : best), dated[0])?.lesson;
}

// The lesson that was last worked in or, if that is finished, the next one that is not.
function lessonToGoOnWith(lessons) {
  const worked = newest(lessons, ({ tasks }) => tasks.map(doneAt));
  const current = worked ?? newest(lessons, ({ page }) => [placeIn(page)?.at]);
  if (!current || !current.tasks.length) return current;
  const start = lessons.indexOf(current);
  return [...lessons.slice(start), ...lessons.slice(0, start)].find(({ tasks }) => tasks.some(isLeft));
}

// The first task that is not done, or else the start of what is still to be read before it.
function whereIn({ page, tasks, sections }) {
  const place = tasks.findIndex(isLeft);
  const task = tasks[place];
  const read = sections.findIndex(({ anchor }) => anchor === placeIn(page)?.section);
  const start = Math.max(task?.resume ?? -1, read);
  if (task) {
    const wasSkipped = tasks.slice(place).some(doneAt);
    const wasReadPast = start > task.section;
    const followsAnother = tasks[place - 1]?.section === task.section;
    if (wasSkipped || wasReadPast || followsAnother) return task;
  }
  return sections[start] ?? { anchor: "", title: "" };
}

function countTasks({ card, tasks }) {
  const counts = Object.entries({ goal: "Goals met", exercise: "Exercises passed" }).map(([kind, label]) => {
    const own = tasks.filter((task) => task.key.startsWith(kind) && (!task.optional || doneAt(task)));
    return own.length ? `${label}: ${own.filter(doneAt).length} of ${own.length}` : "";
  });
  const tick = tasks.some(isLeft) ? "" : "✓ ";
  const text = tick + counts.filter(Boolean).join(" · ");
  card.querySelector(".margin-done").textContent = tasks.some(doneAt) ? text : "";
}

function showProgress(cards) {
  const lessons = cards.map((card) => ({ card, ...JSON.parse(card.dataset.lesson) }));
  lessons.forEach(countTasks);
  const offer = document.querySelector(".margin-resume");
  const lesson = lessonToGoOnWith(lessons);
  offer.hidden = !lesson;
  if (!lesson) return;
  const { anchor, title } = whereIn(lesson);
  offer.querySelector("b").textContent = `Go on with ${lesson.card.querySelector("b").textContent}`;
  offer.querySelector("span").textContent = title;
  offer.href = anchor ? `${lesson.card.href}#${anchor}` : lesson.card.href;
}

const lesson = location.pathname.slice(ROOT.length).match(/^(?!00)\d\d_\w+/)?.[0];
if (lesson) keepPlace(lesson);

const cards = [...document.querySelectorAll("[data-lesson]")];
if (cards.length) {
  showProgress(cards);
  onChange(() => showProgress(cards));
}
