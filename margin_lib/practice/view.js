// Shows practice: one question, its reply, and the map. It holds no mathematics and no marking.
//
//   const view = mount(element, { ask, canChoose, adaptLink, onChange });
//   view.open({ mode, lessons }, draft);     a draft, if there is one, is shown at once
//   view.say(text);                          why an answer is slow to come
//
// ask(event) promises a frame. adaptLink(a) makes a link to a notebook work in the host.
// onChange(draft) gets { frame, given } whenever either changes. The page typesets an element that
// sends it a "margin-typeset" event. If it does not, withoutTypesetter(element) is called.

const LEVELS = ["secure", "due", "untried"];
const TYPING = { type: "text", autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
const EXAMPLES = { number: "such as -3/4, 0.125 or sqrt(2)", vector: "a vector, such as (1, -2/3)" };
const SHORT_OPTION = 24; // characters. Shorter options share a line.
const MOST_NAMED = 3; // lessons in a title
const SIGNS = { right: "✓ right", wrong: "✗ not right", queried: "? not marked" };

// A draft lasts as long as its tab, so a reload loses nothing and two tabs keep apart.
export function loadDraft(key) {
  try {
    const draft = JSON.parse(sessionStorage.getItem(`margins:practice:${key}`));
    const { place, question } = draft.frame;
    const isUnanswered = question && !place.marked;
    return isUnanswered || place.day === today() ? draft : null;
  } catch {
    return null;
  }
}

export function saveDraft(key, draft) {
  try {
    sessionStorage.setItem(`margins:practice:${key}`, JSON.stringify(draft));
  } catch {}
}

// The student's own date. A kernel may be in another time zone.
export function today() {
  const now = new Date();
  return new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

function make(parent, tag, attributes = {}, text = "") {
  const node = parent.appendChild(document.createElement(tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function makeButton(parent, label, action, look = "") {
  const button = make(parent, "button", { type: "button", class: look }, label);
  button.addEventListener("click", action);
  return button;
}

function title({ mode, lessons }) {
  if (mode === "review") return "Today’s review";
  if (mode === "prerequisites") return "The check";
  if (lessons.length > MOST_NAMED) return `${lessons.length} lessons`;
  return `${lessons.length > 1 ? "Lessons" : "Lesson"} ${lessons.join(", ")}`;
}

const tally = (levels) => LEVELS.map((level) => [level, levels.filter((each) => each === level).length]);

function makeFields(fieldset, part, id) {
  const fields = make(fieldset, "div", { class: "margin-practice-fields", "data-form": part.form });
  fields.dataset.long = part.options.some(([, html]) => html.length > SHORT_OPTION);
  const type = part.form === "one" ? "radio" : "checkbox";
  for (const [value, html] of part.options) {
    const label = make(fields, "label", { class: "margin-practice-option" });
    make(label, "input", { type, name: id, value });
    make(label, "span").innerHTML = html;
  }
  for (const html of part.labels) {
    const label = make(fields, "label");
    make(label, "span").innerHTML = html;
    make(label, "input", TYPING);
  }
  if (part.form in EXAMPLES) {
    make(fields, "input", { ...TYPING, "aria-labelledby": id, "aria-describedby": `${id}-example` });
    make(fields, "small", { id: `${id}-example` }, EXAMPLES[part.form]);
  }
}

// With a list of `chosen` lessons, each row has a box to tick.
function drawMap(map, rows, chosen) {
  map.replaceChildren();
  make(map, "legend", {}, "Your map");
  const key = make(map, "p", { class: "margin-practice-key" });
  for (const [level, count] of tally(rows.flatMap((row) => row.levels))) {
    const entry = make(key, "span");
    make(entry, "i", { "data-level": level });
    entry.append(` ${count} ${level}`);
  }
  const list = make(map, "div", { class: "margin-practice-rows" });
  for (const row of rows) {
    const line = make(list, chosen ? "label" : "div");
    if (chosen) make(line, "input", { type: "checkbox", value: row.number }).checked = chosen.includes(row.number);
    make(line, "span", {}, row.title);
    const words = tally(row.levels).map(([level, count]) => `${count} ${level}`);
    const dots = make(line, "span", { role: "img", "aria-label": words.join(", "), title: words.join(", ") });
    for (const level of row.levels) make(dots, "i", { "data-level": level });
  }
}

export function mount(element, { ask, canChoose, adaptLink, onChange, withoutTypesetter }) {
  const id = `margin-${Math.random().toString(36).slice(2)}`;
  const root = make(element, "div", { class: "margin-practice" });
  const header = make(root, "div", { class: "margin-practice-header" });
  const heading = make(header, "b");
  const left = make(header, "span", { class: "margin-practice-left" });
  const toMap = makeButton(header, "Choose lessons", goToMap, "margin-practice-quiet");
  const note = make(root, "p", { class: "margin-practice-note", "aria-live": "polite" });
  const form = make(root, "form", { class: "margin-question", "aria-label": "Practice question" });
  const body = make(form, "div", { class: "margin-practice-body", tabindex: -1 });
  const status = make(form, "div", { class: "margin-practice-reply", role: "status", tabindex: -1 });
  const actions = make(form, "div", { class: "margin-practice-actions" });
  const map = make(root, "fieldset", { class: "margin-practice-map", hidden: "" });

  let frame = null;
  let turns = Promise.resolve(); // events go one at a time, each from the place that the last one left
  let acting = ""; // the kind of the student's own event that is waiting for its answer
  let delay = ""; // why Python has not answered yet

  const fieldsets = () => [...body.querySelectorAll("fieldset")];
  const isMarked = () => Boolean(frame.reply) && frame.reply.status !== "queried";
  const ticked = () => [...map.querySelectorAll(":checked")].map((box) => Number(box.value));

  function given() {
    const filled = (fieldset) => [...fieldset.querySelectorAll("[type=text], :checked")];
    return fieldsets().map((fieldset) => filled(fieldset).map((input) => input.value));
  }

  function restore(answers) {
    fieldsets().forEach((fieldset, part) => {
      fieldset.querySelectorAll("input").forEach((input, box) => {
        if (input.type === "text") input.value = answers[part]?.[box] ?? "";
        else input.checked = answers[part]?.includes(input.value);
      });
    });
  }

  function finish(node) {
    node.querySelectorAll("a[href]").forEach(adaptLink);
    typeset(node);
  }

  function typeset(node) {
    if (!node.isConnected) return;
    const isIgnored = node.dispatchEvent(new Event("margin-typeset", { bubbles: true, cancelable: true }));
    if (isIgnored) withoutTypesetter?.(node);
  }

  function reply(html, state) {
    status.dataset.status = state;
    status.innerHTML = html;
    finish(status);
  }

  function say(text) {
    delay = text;
    tell(acting === "check" ? `${text} Your answer is waiting to be marked.` : text);
  }

  function tell(text) {
    if (frame.question && !acting) return; // they can work on, and need not know
    if (!isMarked() && status.dataset.status !== "waiting") reply("", "waiting");
    const line = status.querySelector(".margin-practice-wait") ?? make(status, "p", { class: "margin-practice-wait" });
    line.textContent = text;
  }

  function drawBody({ question, ending, place }) {
    body.replaceChildren();
    form.dataset.template = place.question?.template ?? "";
    form.dataset.seed = place.question?.seed ?? "";
    if (ending) make(body, "div", { class: "margin-practice-ending" }).innerHTML = ending.html;
    if (!question) return finish(body);
    make(body, "p", { class: "margin-practice-source" }, question.source);
    make(body, "p").innerHTML = question.text;
    make(body, "div", { class: "margin-practice-picture" }).innerHTML = question.picture;
    question.parts.forEach((part, index) => {
      const fieldset = make(body, "fieldset");
      const legend = make(fieldset, "legend");
      make(legend, "span", { id: `${id}-${index}` }).innerHTML = part.text;
      makeFields(fieldset, part, `${id}-${index}`);
      make(fieldset.lastChild, "span", { class: "margin-practice-sign" });
    });
    finish(body);
  }

  function drawMarks() {
    fieldsets().forEach((fieldset, part) => {
      const outcome = frame.reply?.parts[part] ?? "";
      fieldset.dataset.outcome = outcome;
      fieldset.querySelector(".margin-practice-sign").textContent = SIGNS[outcome] ?? "";
      for (const input of fieldset.querySelectorAll("input")) {
        input.setAttribute("aria-invalid", outcome === "queried");
        input[input.type === "text" ? "readOnly" : "disabled"] = isMarked();
      }
    });
  }

  function drawActions() {
    const questionStage = isMarked() ? `marked ${frame.left}` : "asked";
    const stage = frame.ending?.more ?? (frame.question && questionStage);
    if (actions.dataset.stage === stage) return; // or a button would lose the focus
    actions.dataset.stage = stage;
    actions.replaceChildren();
    if (frame.ending?.more) makeButton(actions, frame.ending.more, () => act("more"));
    if (!frame.question) return;
    if (isMarked()) {
      makeButton(actions, frame.left ? "Next question" : "Finish", () => act("next"), "margin-practice-main");
      makeButton(actions, "Another like this", () => act("another"));
    } else {
      makeButton(actions, "Check", check, "margin-practice-main");
      makeButton(actions, "Hint", showHint);
      makeButton(actions, "Show the answer", () => act("reveal"), "margin-practice-quiet");
      makeButton(actions, "Skip", () => act("skip"), "margin-practice-quiet");
    }
  }

  function show(next) {
    const differs = (field) => JSON.stringify(field(next)) !== JSON.stringify(frame && field(frame));
    const isNew = differs((each) => [each.place.question, each.ending]);
    const hasNewReply = isNew || differs((each) => each.reply) || status.dataset.status !== "hint";
    const hasNewMap = differs((each) => [each.map, each.place.lessons]);
    const chosen = map.hidden || differs((each) => each.place.lessons) ? next.place.lessons : ticked();
    frame = next;
    delay = "";
    heading.textContent = title(frame.place);
    left.textContent = frame.left ? `${frame.left} to go` : "";
    note.textContent = frame.note ?? "";
    const rows = (frame.map ?? []).filter((row) => canChoose || frame.place.lessons.includes(row.number));
    map.hidden = !rows.length;
    toMap.hidden = !canChoose || map.hidden;
    if (hasNewMap) drawMap(map, rows, canChoose && chosen);
    if (hasNewMap && canChoose) drawChoices();
    drawActions();
    if (isNew) drawBody(frame);
    if (frame.place.marked?.length) restore(frame.place.marked);
    drawMarks();
    if (hasNewReply) reply(frame.reply?.html ?? "", frame.reply?.status ?? "");
    onChange({ frame, given: given() });
  }

  // The event is built when its turn comes. A press counts only for the question that it was made on.
  function send(kind, start) {
    const pressedOn = frame.place.question?.seed;
    async function turn() {
      if (!start && pressedOn !== frame.place.question?.seed) return;
      show(await ask({ kind, place: start ?? frame.place, given: given(), day: today() }));
    }
    form.setAttribute("aria-busy", "true");
    const mine = turns.then(turn).then(() => true, fail);
    turns = mine;
    return mine.finally(() => {
      if (turns === mine) form.setAttribute("aria-busy", "false");
    });
  }

  function fail(error) {
    tell(error.message);
    delay = "";
    if (frame.question || frame.ending) return; // its own buttons try again
    actions.dataset.stage = "failed";
    actions.replaceChildren();
    makeButton(actions, "Try again", () => act("open"));
  }

  async function act(kind, start) {
    if (acting) return;
    acting = kind;
    if (delay) say(delay);
    const isAnswered = await send(kind, start);
    acting = "";
    if (isAnswered) moveFocus();
  }

  function moveFocus() {
    if (!frame.reply) {
      body.focus({ preventScroll: true });
      return header.scrollIntoView({ block: "nearest" });
    }
    const queried = body.querySelector("[aria-invalid=true]");
    const next = frame.reply.status === "correct" ? actions.firstChild : status;
    (queried ?? next).focus({ preventScroll: true });
    actions.scrollIntoView({ block: "nearest" });
    status.scrollIntoView({ block: "nearest" });
  }

  function check() {
    if (!isMarked()) act("check");
  }

  function showHint() {
    if (!acting) reply(frame.question.hint, "hint");
  }

  const choose = (lessons) => act("open", { mode: lessons.length ? "lessons" : "review", lessons });

  function goToMap() {
    map.querySelector("input").focus({ preventScroll: true });
    map.scrollIntoView({ block: "nearest" });
  }

  function drawChoices() {
    function chooseTicked() {
      problem.textContent = ticked().length ? "" : "Tick at least one lesson.";
      if (ticked().length) choose(ticked());
    }
    makeButton(map, "Practise the ticked lessons", chooseTicked);
    if (frame.place.mode !== "review") makeButton(map, "Today’s review", () => choose([]));
    const problem = make(map, "p", { "aria-live": "polite" });
  }

  // Enter goes to the next empty box, and then checks.
  function onEnter(event) {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    const later = [...body.querySelectorAll("input")];
    later.splice(0, later.indexOf(event.target) + 1);
    const isEmpty = (input) => (input.type === "text" ? !input.value : !input.closest("fieldset").querySelector(":checked"));
    const empty = later.find(isEmpty);
    if (empty && !isMarked()) empty.focus();
    else check();
  }

  // JupyterLab would take a key that is pressed here as one of its own commands.
  root.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  form.addEventListener("keydown", onEnter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => onChange({ frame, given: given() }));

  function open(start, draft) {
    try {
      show(draft.frame);
      restore(draft.given);
      onChange(draft);
    } catch {
      frame = null; // there is no draft, or it is damaged
      show({ place: start });
    }
    // Nothing is asked of Python until the question can be seen.
    const watcher = new IntersectionObserver((sightings) => {
      if (!sightings.some((each) => each.isIntersecting)) return;
      watcher.disconnect();
      typeset(form); // a draft may have been shown before the view was on the page
      send("open");
    }, { rootMargin: "200px" });
    watcher.observe(root);
  }

  return { open, say };
}
