// The boxes of an exercise that is worked by hand, and the Python that they stand for.
//
// A field is as in margin_lib/exercises/markup.py. What is typed into it is a list of rows of texts.

import { make, makeButton, put } from "./answers.js";

const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;
const READER = "from margin_lib import typed";
const ROWS_AT_FIRST = 2; // of a field that grows
const MOST_ROWS = 60;
const DEPTH = { number: 0, list: 1, rows: 2 };
const KEYS = { "−": "-", "/": "/", "√": "√", "(": "(", ")": ")" }; // hard to find on a phone

function rowCount(field, stored) {
  if (field.ticks) return stored.length;
  if (field.grows) return stored.length || ROWS_AT_FIRST;
  return field.rows.length;
}

// A list that grows has one entry in each row.
function rowsOf(field, typed) {
  const stored = Array.isArray(typed?.[field.name]) ? typed[field.name] : [];
  return Array.from({ length: rowCount(field, stored) }, (_, r) =>
    (field.rows[r] ?? field.rows[0]).map((given, c) => given || String(stored[r]?.[c] ?? "")),
  );
}

function labelOf(field, r, c) {
  const parts = [field.label];
  if (field.depth === DEPTH.rows) parts.push(`row ${r + 1}`);
  if (field.depth === DEPTH.list && field.grows) parts.push(`entry ${r + 1}`);
  else if (field.depth !== DEPTH.number) parts.push(field.columns[c] ?? `entry ${c + 1}`);
  return parts.join(", ");
}

// The label and the text of every box. Tick boxes with no tick count as one empty box.
export function entries(fields, typed) {
  return fields.flatMap((field) => {
    const rows = rowsOf(field, typed);
    if (!rows.length) return [[field.label, ""]];
    return rows.flatMap((row, r) => row.map((text, c) => [labelOf(field, r, c), text]));
  });
}

function asValue(rows, depth) {
  const list = (parts) => `[${parts.join(", ")}]`;
  if (!rows.length) return "[...]";
  if (depth === DEPTH.number) return rows[0][0];
  return list(depth === DEPTH.list ? rows.flat() : rows.map(list));
}

// The exercise's starting code, with the boxes' contents in place of each `...`.
export function asCode({ starter, fields }, typed) {
  const lines = starter.split("\n");
  let needsReader = false;
  function literal(text) {
    if (!text) return "...";
    if (PLAIN_NUMBER.test(text)) return text;
    needsReader = true;
    return `typed.number(${JSON.stringify(text)})`;
  }
  for (const field of fields) {
    const rows = rowsOf(field, typed).map((row) => row.map((text) => literal(text.trim())));
    lines[field.line] = lines[field.line].replace(/=[^#]*/, () => `= ${asValue(rows, field.depth)}  `);
  }
  return (needsReader ? [READER, "", ...lines] : lines).join("\n");
}

function createTicks(field, change) {
  const ticked = () => ticks.filter((tick) => tick.checked).map((tick) => [tick.value]);
  const ticks = Array.from({ length: field.ticks }, (_, place) =>
    make("input", { type: "checkbox", value: place + 1, onchange: () => change(ticked()) }),
  );
  const options = ticks.map((tick) => make("label", { className: "margin-option" }, tick, tick.value));
  const node = make("fieldset", {}, make("legend", {}, field.label), make("div", { className: "margin-ticks" }, ...options));
  const show = (rows) => ticks.forEach((tick) => (tick.checked = rows.flat().includes(tick.value)));
  return { node, show };
}

function createGrid(field, change) {
  const width = field.rows[0].length;
  const grid = make("div", { className: "margin-grid" });
  grid.style.setProperty("--columns", width);
  const node = make("fieldset", {}, make("legend", {}, field.label), grid);
  let boxes = [];
  const typed = () => boxes.map((row) => row.map((box) => box.value));

  if (field.grows) {
    const what = field.depth === DEPTH.rows ? "a row" : "an entry";
    function add() {
      if (boxes.length < MOST_ROWS) change([...typed(), []]);
      boxes.at(-1)[0].focus();
    }
    function remove() {
      if (boxes.length > 1) change(typed().slice(0, -1));
    }
    node.append(make("div", { className: "margin-buttons" }, makeButton(`Add ${what}`, add), makeButton("Remove the last", remove)));
    grid.classList.toggle("margin-list", field.depth === DEPTH.list);
  }

  function createBox(r, c) {
    const readOnly = Boolean(field.rows[r]?.[c]);
    const box = make("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false, readOnly });
    box.setAttribute("autocorrect", "off");
    box.setAttribute("aria-label", labelOf(field, r, c));
    box.oninput = () => change(typed());
    return box;
  }
  function show(rows) {
    if (rows.length !== boxes.length) {
      boxes = rows.map((row, r) => row.map((_, c) => createBox(r, c)));
      const heads = field.columns.map((name) => make("span", { ariaHidden: "true" }, name));
      grid.replaceChildren(...heads, ...boxes.flat());
    }
    rows.forEach((row, r) => row.forEach((text, c) => put(boxes[r][c], "value", text)));
  }
  return { node, show };
}

// Buttons that type into the box that was last used, and leave the phone's keyboard open.
function createKeys(form) {
  let box = null;
  form.addEventListener("focusin", ({ target }) => {
    if (target.type === "text" && !target.readOnly) box = target;
  });
  function type(text) {
    if (!box?.isConnected) box = form.querySelector("input[type=text]:not([readonly])");
    box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
    box.focus();
    box.dispatchEvent(new Event("input"));
  }
  const keys = Object.entries(KEYS).map(([label, text]) => makeButton(label, () => type(text)));
  return make("div", { className: "margin-keys", onmousedown: (event) => event.preventDefault() }, ...keys);
}

// Calls change(name, rows) when something is typed, and submit() on Enter.
export function createBoxes(fields, change, submit) {
  const parts = fields.map((field) => {
    const create = field.ticks ? createTicks : createGrid;
    return create(field, (rows) => change(field.name, rows));
  });
  const node = make("div", { className: "margin-boxes" }, ...parts.map((part) => part.node));
  if (fields.some((field) => !field.ticks)) {
    node.append(createKeys(node), make("p", { className: "margin-note" }, "You may type 3/7, sqrt(2), or a decimal with a point or a comma."));
  }
  node.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Enter" || target.type !== "text") return;
    const empty = [...node.querySelectorAll("input[type=text]")].find((box) => box !== target && !box.value);
    if (empty) empty.focus();
    else submit();
  });
  const show = (typed) => parts.forEach((part, place) => part.show(rowsOf(fields[place], typed)));
  return { node, show };
}
