// The Jupyter host of answers.js. It needs no kernel, and keeps the answers in the notebook's metadata.

import { FORMS, attach, attachHints, make, refresh } from "./answers.js";

const METADATA = "margins_answers";
const SAVE_AFTER = 1000; // milliseconds without a change

const stores = new WeakMap();

function createStore(panel) {
  const { model, context } = panel;
  const all = () => model.getMetadata(METADATA) ?? {};
  let timer;
  function save() {
    // JupyterLab itself tells the student if this fails.
    if (!context.isDisposed && context.contentsModel?.writable) context.save().catch(console.warn);
  }
  model.metadataChanged.connect(() => refresh(panel.node));
  return {
    read: (key) => all()[key],
    write(key, value) {
      model.setMetadata(METADATA, { ...all(), [key]: value });
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_AFTER);
    },
  };
}

const sourceOf = (cell) => cell?.model.sharedModel.getSource() ?? "";

// The site's Download gives 01_margins.ipynb a name such as web-01_margins-TIME.ipynb.
const lessonName = (file) => file.replace(/^web-(\w+).*/, "$1.ipynb");

// The cells under the heading "## Exercise N" in the solutions beside this notebook, if they are there.
async function solutionCells(app, path, number) {
  let cells;
  try {
    const solutions = path.replace(/[^/:]*$/, (name) => `solutions/${lessonName(name)}`);
    const file = await app.serviceManager.contents.get(solutions, { content: true });
    cells = file.content.cells;
  } catch {
    return [];
  }
  const heading = new RegExp(`^## Exercise ${number}\\b.*`);
  const startsSection = (cell) => cell.cell_type === "markdown" && cell.source.startsWith("## ");
  const start = cells.findIndex((cell) => startsSection(cell) && heading.test(cell.source));
  if (start < 0) return [];
  const end = cells.findIndex((cell, place) => place > start && startsSection(cell));
  cells[start].source = cells[start].source.replace(heading, "");
  return cells.slice(start, end < 0 ? undefined : end);
}

async function renderSolution(panel, cells) {
  const asMarkdown = ({ cell_type, source, outputs = [] }) => {
    if (cell_type !== "code") return source;
    const printed = outputs.map(({ text }) => text ?? "").join("");
    return `~~~python\n${source}\n~~~${printed && `\n\n~~~text\n${printed.trimEnd()}\n~~~`}`;
  };
  const { rendermime } = panel.content;
  const renderer = rendermime.createRenderer("text/markdown");
  await renderer.renderModel(rendermime.createModel({ data: { "text/markdown": cells.map(asMarkdown).join("\n\n") } }));
  setTimeout(() => rendermime.latexTypesetter?.typeset(renderer.node)); // once it is on the page
  return renderer.node;
}

// The hints are in the cell after their exercise. For an older notebook, they are in its output.
function wakeHints(app, panel, hint, store) {
  const cells = panel.content.widgets;
  const above = cells.slice(0, cells.findIndex((cell) => cell.node.contains(hint)) + 1).map(sourceOf).join("\n");
  const check = [...above.matchAll(/\bcheck\.(\w+)\(/g)].at(-1)?.[1];
  const number = [...above.matchAll(/\*\*Exercise (\d+)\b/g)].at(-1)?.[1];
  const bar = make("div", { className: "margin-buttons" });
  const element = make("div", { className: "margin-hints" }, bar);
  const hints = [...hint.parentNode.querySelectorAll(":scope > .margin-hint")];
  hint.before(element);
  element.append(...hints);
  async function findSolution() {
    const solution = await solutionCells(app, panel.context.path, number);
    return solution.length ? () => renderSolution(panel, solution) : null;
  }
  attachHints(element, bar, store, { key: `hints:${check}`, findSolution });
  return element;
}

function isForTheNotebook({ key, ctrlKey, metaKey, shiftKey }) {
  return key === "Escape" || (key === "Enter" && shiftKey) || (key === "s" && (ctrlKey || metaKey));
}

const panelOf = (app, node) => [...app.shell.widgets("main")].find((panel) => panel.node.contains(node));

// Call this whenever a form or a hint comes into the page.
export function wake(app, node) {
  const panel = panelOf(app, node);
  if (!panel?.model?.cells) return;
  if (!stores.has(panel)) stores.set(panel, createStore(panel));
  const live = node.closest(".margin-answer");
  if (live) return refresh(live);

  const store = stores.get(panel);
  const element = node.matches(FORMS) ? node : wakeHints(app, panel, node, store);
  if (element === node) attach(element, store);
  // Or the notebook would take keys for its commands, and a double click as a wish to edit the cell.
  element.addEventListener("keydown", (event) => isForTheNotebook(event) || event.stopPropagation());
  element.addEventListener("dblclick", (event) => event.stopPropagation());
  element.addEventListener("mousedown", (event) => event.target.closest("label, input, textarea, button") && event.stopPropagation());
}

export function typeset(app, element) {
  panelOf(app, element)?.content?.rendermime?.latexTypesetter?.typeset(element);
}
