// An exercise on a page of the book: its boxes or its editor, its reply, and its hints.
//
// Stored: { typed, code, inCode, reply }. `code` is there once the student has changed it.

import { attachHints, keepPainted, make, makeButton, makeReply, put } from "./answers.js";
import { asCode, createBoxes, entries } from "./boxes.js";
import { recall, remember } from "./memory.js";
import { NoPython, Python } from "./python.js";

const PREPARE = "margin_lib.exercises.web.prepare";
const REPLY = "margin_lib.exercises.web.reply";
const GIVE_UP_AFTER = 10_000; // milliseconds. Python itself stops most loops sooner, and names the line.
const SAY_BUSY_AFTER = 300; // milliseconds
const STRIPES = { Correct: "correct", "Not yet": "not-yet", Error: "not-yet", Stopped: "not-yet" };
const NO_PYTHON = { status: "Not checked", message: "Python could not be loaded. Check your connection, and try again." };
const CRASHED = { status: "Stopped", message: "Your code made Python fail. It may have needed too much memory." };

class TooLong extends Error {}

// Students' code has a Python of its own, so that ending it leaves the labs alive.
const python = new Python("exercises");
let queue = Promise.resolve();

// One at a time, and the time limit starts only when Python and the course's modules are loaded.
function run(above, ...rest) {
  async function attempt() {
    let timer;
    try {
      await python.call(PREPARE, above);
      timer = setTimeout(() => python.stop(new TooLong()), GIVE_UP_AFTER);
      return await python.call(REPLY, above, ...rest);
    } catch (error) {
      console.warn(error);
      if (error instanceof NoPython) return NO_PYTHON;
      python.stop(error);
      python.call(PREPARE, above).catch(console.warn); // while the student reads the message
      if (!(error instanceof TooLong)) return CRASHED;
      return { status: "Stopped", message: `Your code ran for ${GIVE_UP_AFTER / 1000} seconds. Is there a loop that never ends?` };
    } finally {
      clearTimeout(timer);
    }
  }
  queue = queue.then(attempt);
  return queue;
}

async function fetchSolution(address) {
  const url = new URL(address, location);
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  const section = page.getElementById(url.hash.slice(1)).closest("section");
  // The check's "Correct" would seem to be about the student's own answer.
  section.querySelectorAll("h2, .margin-output:has(> .mathjax_ignore)").forEach((node) => node.remove());
  for (const node of section.querySelectorAll("[id], [href], [src]")) {
    node.removeAttribute("id");
    for (const name of ["href", "src"].filter((name) => node.hasAttribute(name))) {
      node.setAttribute(name, new URL(node.getAttribute(name), url));
    }
  }
  return make("div", {}, ...section.childNodes);
}

// `codeAbove()` gives the lesson's earlier code cells, with the student's own answers in them.
export function attachExercise(element, store, codeAbove) {
  const exercise = JSON.parse(element.dataset.exercise);
  const { name, title, starter, call, fields, solution } = exercise;
  const check = name.split(".").at(-1);
  const key = `exercise:${check}`;
  const hasPassed = () => Boolean(recall(`exercise:${name}`));
  const read = () => store.read(key) ?? {};
  const update = (change) => store.write(key, { ...read(), ...change });
  const inCode = () => !fields.length || (read().inCode ?? "code" in read());
  function currentCode() {
    const { code, typed } = read();
    return inCode() && typeof code === "string" ? code : asCode(exercise, typed);
  }

  let busy = false;
  function sayBusy() {
    reply.dataset.status = "";
    reply.replaceChildren(python.progress < 1 ? `Loading Python: ${python.percent}%` : "Checking…");
  }
  async function submit() {
    if (busy) return;
    busy = true;
    element.setAttribute("aria-busy", "true");
    const ticker = setInterval(sayBusy, SAY_BUSY_AFTER);
    const code = currentCode();
    const answer = await run(codeAbove(), code, call, inCode() ? [] : entries(fields, read().typed));
    clearInterval(ticker);
    busy = false;
    paintedReply = undefined;
    if (answer.status === "Correct" && !hasPassed()) remember(`exercise:${name}`, new Date().toISOString());
    update({ reply: { ...answer, code } });
    element.setAttribute("aria-busy", "false");
    reply.scrollIntoView({ block: "nearest" });
  }

  const boxes = createBoxes(fields, (field, rows) => update({ typed: { ...read().typed, [field]: rows } }), submit);
  const holder = make("div", { className: "margin-editor" });
  const coding = make("div", {}, holder, make("p", { className: "margin-note" }, "Check runs your code, and then ", make("code", {}, call)));
  let editor;
  let loadingEditor;
  async function loadEditor() {
    const change = (code) => update({ code });
    const label = `Your code for ${title}`;
    try {
      const { createEditor } = await import("./editor.js");
      editor = createEditor(holder, { code: currentCode(), label, change, submit });
    } catch (error) {
      console.warn(error);
      holder.append("The editor could not be loaded. Check your connection, and load the page again.");
    }
  }

  function startAgain() {
    if (confirm("Remove your code, and start again?")) update({ code: undefined, inCode: true, reply: undefined });
  }
  const swap = makeButton("", () => update({ inCode: !inCode() }), "margin-minor");
  const again = makeButton("Start again", startAgain, "margin-minor");
  const passed = make("span", { className: "margin-passed" }, "✓ Passed");
  const bar = make("div", { className: "margin-buttons" }, makeButton("Check", submit, "margin-main"));
  const printed = make("pre", { className: "margin-printed", tabIndex: 0 });
  const reply = makeReply();
  element.querySelector(".margin-unanswerable").replaceWith(boxes.node, coding, bar, reply, printed);
  const findSolution = async () => (solution ? () => fetchSolution(solution) : null);
  attachHints(element.querySelector(".margin-hints"), bar, store, { key: `hints:${check}`, findSolution });
  bar.append(passed, again, swap);

  let paintedReply;
  function paintReply(answer) {
    // A reply stays in view while the student mends the answer, but no longer speaks for it.
    const stale = Boolean(answer) && answer.code !== currentCode();
    const state = JSON.stringify([answer, stale]);
    if (busy || state === paintedReply) return;
    paintedReply = state;
    const stripe = STRIPES[answer?.status] ?? "";
    reply.dataset.status = stale ? "" : stripe;
    reply.setAttribute("aria-live", stale ? "off" : "polite");
    const parts = answer ? [make("b", {}, `${answer.status}.`), ` ${answer.message}`] : [];
    if (stale) parts.unshift(make("span", { className: "margin-note" }, "For your earlier answer:\n"));
    reply.replaceChildren(...parts);
    printed.textContent = answer?.printed ?? "";
    printed.hidden = !printed.textContent;
  }
  keepPainted(element, () => {
    boxes.node.hidden = inCode();
    coding.hidden = !inCode();
    boxes.show(read().typed);
    if (inCode()) {
      loadingEditor ??= loadEditor();
      editor?.show(currentCode());
    }
    put(swap, "textContent", inCode() ? "Use the boxes" : "Use code");
    swap.hidden = !fields.length;
    again.hidden = !inCode() || read().code === undefined;
    passed.hidden = !hasPassed();
    paintReply(read().reply);
  });

  // The starting code is checked once, unseen, while the student thinks. Their own check is then quick.
  let warmingUp;
  function warmUp() {
    warmingUp ??= run(codeAbove(), starter, call);
  }
  element.addEventListener("focusin", warmUp);

  // The code cell as it should be in the notebook, or null if the student has not touched it.
  function cell() {
    const code = currentCode().trimEnd();
    if (code === starter) return null;
    const callsTheCheck = code.includes(`\n${call.split("(")[0]}(`);
    if (callsTheCheck) return code;
    const endsInABlock = /\n\s+\S.*$/.test(code);
    return [code, call].join(endsInABlock ? "\n\n\n" : "\n\n");
  }
  return { element, cellId: exercise.cellId, place: exercise.place, currentCode, cell, warmUp };
}
