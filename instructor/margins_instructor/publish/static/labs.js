// The web host of the labs, for any page of the site. It turns stills into live labs.
//
//   import { goLive } from "./_static/margins/labs.js";
//   goLive(document.querySelectorAll("figure[data-program]"));
//
// The page needs view.css and figures.css. A figure's data-host goes from "loading" to "live", or to
// "failed", and the figure then gets a `margin-host` event. Its own labs share one Python.

import { recall, remember } from "./memory.js";
import { NoPython, shared } from "./python.js";
import { mount } from "./view.js";

const SILENT = "The lab is not answering. If this lasts, load the page again.";
const NO_PYTHON = "The live lab could not be loaded, so this is a still. Check your connection. ";
const NO_LAB = "This lab could not start in this browser, so this is a still. It works in the notebook. ";

const labs = [];

const wasMet = (name) => recall(`goal:${name}`) !== null;

function announce(lab, state, ...content) {
  lab.figure.dataset.host = state;
  lab.figure.querySelector(".margin-loading").replaceChildren(...content);
  lab.figure.dispatchEvent(new Event("margin-host", { bubbles: true }));
}

function showProgress(lab) {
  const { progress, percent } = shared;
  const bar = document.createElement("progress");
  bar.setAttribute("aria-label", "Loading the live lab");
  if (progress < 1) bar.value = progress;
  const text = progress < 1 ? `Loading the live lab: ${percent}%` : "Starting Python…";
  announce(lab, "loading", bar, text);
}

function showFailure(lab, text) {
  const again = Object.assign(document.createElement("button"), { textContent: "Try again" });
  again.addEventListener("click", () => labs.filter(isIn("failed")).forEach(request));
  announce(lab, "failed", text, again);
}

const isIn = (state) => (lab) => lab.figure.dataset.host === state;

function showFrame(lab, frame) {
  const first = !lab.view;
  const onSlide = Boolean(lab.figure.closest(".reveal")); // which lays the lab out itself
  lab.view ??= mount(lab.figure, {
    send: (events) => ask(lab, "answer", events),
    fit: onSlide ? null : (room) => ask(lab, "fit", room),
    withTable: !onSlide,
    metBefore: wasMet(lab.figure.dataset.lab),
    silent: SILENT,
  });
  if (frame.met && !wasMet(frame.met)) remember(`goal:${frame.met}`, new Date().toISOString());
  lab.view.show(frame);
  if (first) announce(lab, "live");
}

function explain(error) {
  if (error instanceof NoPython) return NO_PYTHON;
  const missing = error.message.match(/ModuleNotFoundError: No module named '(\w+)/);
  return missing ? `This lab needs ${missing[1]}, which this page does not have. ${NO_LAB}` : NO_LAB;
}

async function ask(lab, action, value) {
  try {
    showFrame(lab, await shared.call(`margin_lib.scene.web.${action}`, lab.number, value));
  } catch (error) {
    console.warn(error);
    if (lab.view) return;
    showFailure(lab, explain(error));
  }
}

function request(lab) {
  showProgress(lab);
  ask(lab, "make", lab.figure.dataset.program);
}

shared.addEventListener("progress", () => labs.filter(isIn("loading")).forEach(showProgress));

// Labs start in the order given. A figure that was given before is passed over.
export function goLive(figures) {
  for (const figure of figures) {
    if (figure.dataset.host) continue;
    labs.push({ figure, number: labs.length });
    request(labs.at(-1));
  }
}

// Draws a live lab's panels again, to fill a room of [width, height].
export function fitInto(figure, room) {
  ask(labs.find((lab) => lab.figure === figure), "fit", room);
}
