// The controls. Each kind builds its elements, and returns { show(control, frame) }.

const SLIDER_KEYS = [...Object.keys(ARROWS), "Home", "End", "PageUp", "PageDown"];

function createButton(parent, { label, event }, input) {
  const node = make(parent, "button", { type: "button", textContent: label });
  claim(node, BUTTON_KEYS);
  // The machine ignores what is not allowed. A `disabled` button would drop the focus.
  node.addEventListener("click", () => input.report(event));
  return { show: ({ enabled }) => set(node, { "aria-disabled": !enabled }) };
}

function createChoice(parent, { label, options, event }, input) {
  const group = make(parent, "div", { class: "margin-choice", role: "group", "aria-label": label });
  make(group, "span", { textContent: label });
  const nodes = options.map((textContent, index) => {
    const node = make(group, "button", { type: "button", textContent });
    claim(node, BUTTON_KEYS);
    node.addEventListener("click", () => input.report({ ...event, index }));
    return node;
  });
  return { show: ({ index }) => nodes.forEach((node, i) => set(node, { "aria-pressed": i === index })) };
}

function createSlider(parent, { label, stops, event }, input) {
  const row = make(parent, "label", { class: "margin-slider" });
  make(row, "span", { textContent: label });
  const node = make(row, "input", { type: "range", min: 0, max: stops - 1, "aria-label": label });
  const value = make(row, "span", { class: "margin-value" });
  let serial = 0;
  let gesture;
  let shown;
  let landing = null; // of a finger that may yet scroll the page. The browser moves the thumb at once.

  function report() {
    if (landing) return;
    serial = input.report({ ...event, index: node.valueAsNumber, gesture });
    gesture ??= serial;
  }
  function accept() {
    if (!landing) return;
    landing = null;
    if (node.valueAsNumber !== shown) report();
  }
  claim(node, SLIDER_KEYS);
  node.addEventListener("input", report);
  node.addEventListener("pointerdown", (press) => (landing = press.pointerType === "touch" ? press : null));
  node.addEventListener("pointermove", ({ x, y }) => {
    if (landing && Math.abs(x - landing.x) > Math.abs(y - landing.y)) accept();
  });
  node.addEventListener("pointerup", accept);
  node.addEventListener("pointercancel", () => {
    landing = null;
    node.value = shown;
  });
  for (const start of ["pointerdown", "keydown"]) {
    node.addEventListener(start, ({ repeat }) => {
      if (!repeat) gesture = undefined;
    });
  }
  return {
    show({ index, text }, frame) {
      shown = index;
      if (serial <= frame.answered) node.value = index; // or it is ahead of the frame
      set(node, { "aria-valuetext": text });
      set(value, { textContent: text });
    },
  };
}

// Asks for a step once the frame of the last one has arrived, so steps never pile up.
function createPlay(parent, { label, event, interval }, input) {
  const node = make(parent, "button", { type: "button", class: "margin-play" });
  let run = null;

  function step() {
    const serial = input.report({ ...event, gesture: run.gesture });
    run = { serial, gesture: run.gesture ?? serial, due: performance.now() + interval };
  }
  function pause() {
    clearTimeout(run?.timer);
    run = null;
    input.letGo(node);
    set(node, { textContent: label, "data-playing": false });
  }
  claim(node, BUTTON_KEYS);
  node.addEventListener("click", () => {
    if (run) return pause();
    set(node, { textContent: "Pause", "data-playing": true });
    run = {};
    input.hold(node);
    step();
  });
  pause();
  return {
    pause,
    show({ enabled, finished }, frame) {
      set(node, { "aria-disabled": !enabled });
      if (!run || run.serial > frame.answered) return;
      if (finished || frame.problem || document.hidden) pause();
      else run.timer ??= setTimeout(step, run.due - performance.now());
    },
  };
}

const CONTROLS = { button: createButton, choice: createChoice, slider: createSlider, play: createPlay };
