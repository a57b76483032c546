// The view of a lab, for any host. It shows frames and reports events, and holds no mathematics.
//
//   const view = mount(element, { send, fit, metBefore, silent, withTable });
//   view.show(lab.frame);
//
// The view calls send(events), and the host answers with view.show(lab.answer(events)). It sends
// nothing more until then, so a host needs no queue. `metBefore` says that the host remembers this
// lab's goal as met, and `silent` is what to say if the host stops answering. view.destroy() takes
// the view away. The page needs the styles that view_files.py gives.
//
// If the host gives `fit`, the lab fits a small screen: the view calls fit(room), and the host answers
// with view.show(lab.fit(room)). The room is [width, height], or [] for the panels' own size.
// `withTable: false` leaves out the table of points and values.
//
// view_files.py puts this file after those of view_parts/, and serves them as one module.

const FADE_AFTER = 400; // milliseconds without an answer before the picture fades
const GIVE_UP_AFTER = 4000; // and before it is taken down

export function mount(element, { send, fit, metBefore = false, silent = "The lab is not answering.", withTable = true }) {
  const root = make(element, "div", { class: "margin-lab" });
  const plane = make(root, "div", { class: "margin-plane" });
  const heading = make(plane, "div", { class: "margin-heading" });
  const goal = make(heading, "span", { class: "margin-goal" });
  const earlier = make(heading, "span", { class: "margin-earlier" });
  const bar = make(plane, "div", { class: "margin-controls" });
  const stage = make(plane, "div", { class: "margin-stage", role: "group", tabindex: -1 });
  const notice = make(stage, "div", { class: "margin-notice", role: "alert" });
  const status = make(plane, "div", { class: "margin-status", role: "status", "aria-live": "off" });
  const readout = make(status, "div", { class: "margin-readout" });
  const success = make(status, "div", { class: "margin-success" });
  const input = createInput(send, watchHost);
  const tables = withTable ? createTables(root, input) : null;
  const fitter = fit ? createFitter(root, stage, fit) : null;
  const speak = createVoice(root);
  const panels = [];
  const controls = [];
  let timers = [];

  const pause = () => controls.forEach((control) => control.pause?.());
  const visibility = new IntersectionObserver((seen) => {
    if (!seen.at(-1).isIntersecting) pause();
  });
  visibility.observe(root);

  const stopWatchingHolds = watchHolds(root, input);

  root.addEventListener("keydown", (event) => {
    if (event.key?.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    pause();
    input.report({ kind: "undo" });
  });

  // Escape hands the keys back to whatever holds the lab, such as its notebook cell.
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.target.blur();
    root.closest("[tabindex]")?.focus({ preventScroll: true });
  });

  function announce(state, textContent = "") {
    set(plane, { "data-state": state });
    set(notice, { textContent, "aria-hidden": state === "waiting" }); // a slow drag would say it again and again
  }

  function watchHost() {
    set(plane, { "aria-busy": input.busy() });
    if (timers.length || !input.busy()) return;
    const giveUp = () => {
      announce("failed", silent);
      input.forgetSent();
      timers = [];
    };
    timers = [setTimeout(giveUp, GIVE_UP_AFTER)];
    if (plane.dataset.state === "live") timers.push(setTimeout(announce, FADE_AFTER, "waiting", "Working…"));
  }

  function createControls(frame) {
    for (const control of frame.controls) controls.push(CONTROLS[control.type](bar, control, input));
    const editing = make(bar, "div", { class: "margin-editing" });
    const report = (event) => {
      if (event.kind === "undo" || event.kind === "reset") pause();
      input.report(event);
    };
    for (const button of frame.buttons) controls.push(createButton(editing, button, { report }));
    tables?.addButton(editing);
    fitter?.addButton(editing);
  }

  function show(frame) {
    input.acknowledge(frame.answered); // first, so that the host works while the page is painted
    if (!controls.length) createControls(frame);
    [...frame.controls, ...frame.buttons].forEach((control, i) => controls[i].show(control, frame));
    frame.panels.forEach((panel, i) => (panels[i] ??= createPanel(stage, input)).show(panel, frame));
    panels.splice(frame.panels.length).forEach((panel) => panel.svg.remove());
    metBefore ||= Boolean(frame.success) && !frame.held;
    set(stage, { "aria-label": frame.description });
    set(goal, { textContent: frame.goal });
    set(earlier, { textContent: frame.goal && "✓ Met before", "data-shown": metBefore && !frame.success });
    set(readout, { textContent: frame.readout });
    set(success, { textContent: frame.success });
    tables?.show(frame);
    speak(frame);
    timers.splice(0).forEach(clearTimeout);
    // A slow lab that is still behind its controls stays faded.
    const behind = plane.dataset.state === "waiting" && input.busy();
    if (frame.problem) announce("failed", frame.problem);
    else if (!behind) announce("live");
    watchHost();
  }

  function destroy() {
    pause();
    stopWatchingHolds();
    timers.forEach(clearTimeout);
    visibility.disconnect();
    fitter?.stop();
    root.remove();
  }
  return { show, destroy };
}
