// The web host of a lesson's answers: it keeps them in the browser, and puts them into the download.

import { FORMS, attach, make, refresh } from "./answers.js";
import { attachExercise } from "./exercise.js";
import { ROOT, onChange, recallAll, recallJSON, remember } from "./memory.js";
import { shared } from "./python.js";

const METADATA = "margins_answers"; // where the notebook keeps what is not in a code cell
const PAGE = location.pathname.slice(ROOT.length).replace(/\.html$/, "");
const PREFIX = `answer:${PAGE}:`;
const isObject = (value) => typeof value === "object" && value !== null;

const store = {
  read(key) {
    const value = recallJSON(PREFIX + key);
    return isObject(value) ? value : undefined;
  },
  write(key, value) {
    remember(PREFIX + key, JSON.stringify(value));
    refresh(document.body);
    document.dispatchEvent(new Event("margin-answered"));
  },
};

for (const element of document.querySelectorAll(FORMS)) attach(element, store);

// The lesson's code cells, by their places in the notebook.
const program = JSON.parse(document.querySelector("script.margin-program")?.textContent ?? "{}");
function codeAbove(place) {
  const own = new Map(exercises.map((exercise) => [exercise.place, exercise.currentCode()]));
  const earlier = Object.keys(program).map(Number).filter((other) => other < place);
  return earlier.map((other) => own.get(other) ?? program[other]);
}
const exercises = [...document.querySelectorAll(".margin-exercise")].map((element, number) =>
  attachExercise(element, store, () => codeAbove(exercises[number].place)),
);
onChange(() => refresh(document.body));

// An exercise that comes into view gets ready, but only after the labs, whose downloads it shares.
const watcher = new IntersectionObserver(async (seen) => {
  for (const { target } of seen.filter(({ isIntersecting }) => isIntersecting)) {
    watcher.unobserve(target);
    try {
      await shared.start();
      exercises.find(({ element }) => element === target).warmUp();
    } catch {} // Check will try again, and say what is wrong
  }
});
exercises.forEach(({ element }) => watcher.observe(element));

async function withAnswers(address) {
  const notebook = await (await fetch(address, { cache: "no-cache" })).json();
  for (const exercise of exercises.filter((exercise) => exercise.cell())) {
    let cell = notebook.cells.find(({ id }) => id === exercise.cellId);
    // The site may have been published again while this page was open.
    if (!cell) {
      cell = { cell_type: "code", id: exercise.cellId, metadata: {} };
      notebook.cells.push(cell);
    }
    Object.assign(cell, { source: exercise.cell(), outputs: [], execution_count: null });
  }
  const keys = [...recallAll(PREFIX).keys()].filter((key) => !key.startsWith("exercise:"));
  notebook.metadata[METADATA] = Object.fromEntries(keys.map((key) => [key, store.read(key)]));
  return new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
}

// With the time in its name, a download cannot replace an earlier one in which work has gone on.
function withTime(name) {
  const time = new Date().toISOString().slice(0, 19).replace(/\D/g, "-");
  return name.replace(/\.ipynb$/, `-${time}.ipynb`);
}

async function download(event) {
  event.preventDefault();
  const link = event.currentTarget;
  try {
    const file = URL.createObjectURL(await withAnswers(link.href));
    make("a", { href: file, download: withTime(link.download) }).click();
  } catch (error) {
    console.warn(error);
    alert("The notebook could not be downloaded. Check your connection, and try again.");
  }
}
for (const link of document.querySelectorAll(`a[download][href$="${PAGE.split("/").at(-1)}.ipynb"]`)) {
  link.addEventListener("click", download);
}
