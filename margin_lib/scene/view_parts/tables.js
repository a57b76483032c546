// The tables in which a student can type what others drag.

// A number in a table. If it can be changed it is a field, and Enter or leaving the field sends it.
function createCell(row, before, { event }, input, typing) {
  const node = row.insertBefore(make(row, "td"), before);
  if (!event) return { node, show: ({ text }) => set(node, { textContent: text }) };
  const field = make(node, "input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const query = make(node, "div", { class: "margin-query", id: `margin-${Math.random().toString(36).slice(2)}` });
  set(field, { "aria-describedby": query.id });
  let cell;
  let serial = 0;
  let isDraft = false;

  function submit() {
    if (!isDraft) return;
    isDraft = false;
    serial = input.report({ ...cell.event, text: field.value });
  }
  field.addEventListener("input", () => (isDraft = true));
  field.addEventListener("blur", submit);
  field.addEventListener("keydown", (key) => {
    if (key.key === "Escape") {
      isDraft = false;
      field.value = cell.text;
      return;
    }
    if (key.key === "Enter") submit();
    const isUndoOfLab = withCommandKey(key) && !isDraft;
    if (!isUndoOfLab) key.stopPropagation(); // a notebook has a shortcut for nearly every key
  });
  return {
    node,
    show(next) {
      cell = next;
      const { answered, query: asked } = typing.frame;
      const isQueried = asked?.serial === serial;
      set(field, { "aria-label": cell.label, "aria-invalid": isQueried });
      set(query, { textContent: isQueried ? asked.text : "" });
      const isAhead = isDraft || serial > answered;
      if (!isAhead && !isQueried && field.value !== cell.text) field.value = cell.text;
    },
  };
}

function createRowButton(parent, input) {
  const node = make(parent, "button", { type: "button" });
  let event;
  claim(node, BUTTON_KEYS);
  node.addEventListener("click", () => {
    // The next point takes over this row, and must not go with the next press.
    if (event.kind === "remove") node.closest("table").focus({ preventScroll: true });
    input.report(event);
  });
  return {
    node,
    show(button) {
      event = button.event;
      set(node, { textContent: button.text, "aria-label": button.label });
    },
  };
}

function createRow(body, input, typing) {
  const node = make(body, "tr");
  const name = make(node, "th", { scope: "row" });
  const last = make(node, "td");
  const notes = make(last, "div");
  const cells = [];
  const buttons = [];
  let fields;
  return {
    node,
    show(row) {
      const nowFields = row.cells.map((cell) => "event" in cell).join();
      if (nowFields !== fields) keepInStep(cells, []);
      fields = nowFields;
      set(name, { textContent: row.name });
      set(notes, { textContent: row.notes });
      keepInStep(cells, row.cells, (cell) => createCell(node, last, cell, input, typing));
      keepInStep(buttons, row.buttons, () => createRowButton(last, input));
    },
  };
}

function createTable(parent, input, typing) {
  const node = make(parent, "table", { tabindex: -1 });
  const caption = make(node, "caption");
  const title = make(caption, "span");
  const help = make(caption, "span", { class: "margin-help" });
  const head = make(make(node, "thead"), "tr");
  const body = make(node, "tbody");
  const columns = [];
  const rows = [];

  function createColumn() {
    const column = make(head, "th", { scope: "col" });
    return { node: column, show: (textContent) => set(column, { textContent }) };
  }
  return {
    node,
    show(table) {
      set(title, { textContent: table.caption });
      set(help, { textContent: table.help ? ` ${table.help}` : "" });
      keepInStep(columns, table.columns, createColumn);
      keepInStep(rows, table.rows, () => createRow(body, input, typing));
    },
  };
}

// The points and values, for a student who cannot see or cannot drag. They are sent only while open.
function createTables(root, input) {
  const region = make(root, "div", { class: "margin-tables", role: "group", "aria-label": "Points and values", tabindex: 0 });
  region.hidden = true;
  const tables = [];
  const typing = {}; // holds the frame, from which a field learns whether its text was taken

  return {
    addButton(parent) {
      const node = make(parent, "button", { type: "button", textContent: "Table", "aria-expanded": false });
      set(node, { "aria-label": "Table of points and values" });
      claim(node, BUTTON_KEYS);
      node.addEventListener("click", () => {
        region.hidden = !region.hidden;
        set(node, { "aria-expanded": !region.hidden });
        input.report({ kind: "table", open: !region.hidden });
        if (!region.hidden) region.focus(); // past all the handles
      });
    },
    show(frame) {
      if (region.hidden || !frame.tables) return;
      const isFirst = !tables.length;
      typing.frame = frame;
      keepInStep(tables, frame.tables, () => createTable(region, input, typing));
      if (isFirst) region.scrollIntoView({ block: "nearest" });
    },
  };
}
