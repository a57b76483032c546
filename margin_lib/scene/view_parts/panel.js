// One panel of the picture, and the dragging of its handles.

const EDITS = { Delete: "remove", Backspace: "remove", Enter: "relabel" };
const LONG_STRIDE = 5; // steps for an arrow key with Shift

function createPanel(stage, input) {
  const svg = make(stage, "svg", { role: "group" });
  const axes = make(svg, "g", { "aria-hidden": "true" });
  const content = make(svg, "svg", { class: "margin-content", "aria-hidden": "true" });
  const handles = new Map();
  let panel;
  let editable;

  function toPixels([x, y]) {
    const [left, top, width, height] = panel.box;
    const [[x0, x1], [y0, y1]] = panel.limits;
    return [left + (width * (x - x0)) / (x1 - x0), top + (height * (y1 - y)) / (y1 - y0)];
  }

  function pointer(event) {
    const [left, top, width, height] = panel.box;
    const [[x0, x1], [y0, y1]] = panel.limits;
    const p = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x0 + ((x1 - x0) * (p.x - left)) / width, y1 - ((y1 - y0) * (p.y - top)) / height];
  }

  function snap(value, axis) {
    const [low, high] = panel.limits[axis];
    const snapped = Number((Math.round(value / panel.step) * panel.step).toPrecision(15));
    return Math.min(high, Math.max(low, snapped));
  }

  function place(handle, at) {
    handle.at = at;
    const [x, y] = toPixels(at);
    set(handle.node, { transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` });
  }

  function rename(handle) {
    const values = handle.at.map((value, i) =>
      panel.logarithmic.includes("xy"[i]) ? (10 ** value).toPrecision(3) : value.toPrecision(6),
    );
    const where = values.filter((_, i) => handle.moves.includes("xy"[i])).map(Number).join(", ");
    set(handle.node, { "aria-label": `${handle.description}, at ${where}. The arrow keys move it.` });
  }

  function move(handle, to) {
    const at = to.map((value, i) => (handle.moves.includes("xy"[i]) ? snap(value, i) : handle.at[i]));
    if (at.every((value, i) => value === handle.at[i])) return;
    place(handle, at);
    handle.serial = input.report({ kind: "move", handle: handle.name, at, gesture: handle.gesture });
    handle.gesture ??= handle.serial;
  }

  // A press may be within reach of several handles. In a tie, the one that it hit is on top.
  function nearest(event, hit) {
    const pressed = toPixels(pointer(event));
    const distance = ({ at }) => Math.hypot(...toPixels(at).map((value, i) => value - pressed[i]));
    return [...handles.values()].reduce((best, other) => (distance(other) < distance(best) ? other : best), hit);
  }

  function createHandle(name) {
    const node = make(svg, "g", { "data-handle": name, tabindex: 0, role: "application" });
    make(node, "circle", { r: 17, fill: "transparent", class: "margin-reach" });
    make(node, "circle", { r: 15.5, class: "margin-focus" });
    const handle = { name, node, serial: 0, look: make(node, "g") };
    const isPoint = editable && name.startsWith("point-");
    let grip = null;

    handle.grab = (event) => {
      grip = pointer(event).map((value, i) => handle.at[i] - value);
      handle.gesture = undefined;
      node.setPointerCapture(event.pointerId);
      node.focus({ preventScroll: true });
    };
    node.addEventListener("pointerdown", (event) => {
      if (event.button === 0) nearest(event, handle).grab(event);
    });
    node.addEventListener("pointermove", (event) => {
      if (grip) move(handle, pointer(event).map((value, i) => value + grip[i]));
    });
    node.addEventListener("lostpointercapture", () => (grip = null));
    // A notebook would move the focus to the cell, and a phone would scroll.
    node.addEventListener("mousedown", (event) => event.preventDefault());
    node.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    node.addEventListener("keydown", (event) => {
      if (withCommandKey(event)) return;
      const arrow = ARROWS[event.key];
      const edit = isPoint && !event.shiftKey && EDITS[event.key];
      if (!arrow && !edit) return;
      event.preventDefault();
      event.stopPropagation();
      if (arrow) {
        if (!event.repeat) handle.gesture = undefined;
        const stride = panel.step * (event.shiftKey ? LONG_STRIDE : 1);
        move(handle, handle.at.map((value, i) => value + stride * arrow[i]));
      } else if (!event.repeat) {
        input.report({ kind: edit, handle: name });
        // The next point takes over this handle, and must not go with the next press.
        if (edit === "remove") stage.focus({ preventScroll: true });
      }
    });
    if (isPoint) {
      node.addEventListener("focus", () => input.report({ kind: "select", handle: name }));
      node.addEventListener("dblclick", (event) => {
        event.stopPropagation();
        input.report({ kind: "relabel", handle: name });
      });
    }
    handles.set(name, handle);
    return handle;
  }

  svg.addEventListener("dblclick", (event) => {
    const at = pointer(event);
    const inside = at.every((v, i) => panel.limits[i][0] <= v && v <= panel.limits[i][1]);
    if (editable && handles.has("point-0") && inside) {
      input.report({ kind: "add", at: at.map(snap) });
    }
  });

  function show(next, frame) {
    panel = next;
    editable = frame.editable;
    const [x, y, width, height] = panel.box;
    set(svg, { class: "margin-panel", viewBox: `0 0 ${panel.size.join(" ")}`, width: panel.size[0] });
    set(svg, { style: `--width: ${panel.size[0]}` }); // for a page that enlarges the panel
    set(axes, { innerHTML: panel.frame });
    set(content, { x, y, width, height, viewBox: panel.box.join(" "), innerHTML: panel.content });
    const gone = new Set(handles.keys());
    for (const [name, at, look, moves, description] of panel.handles) {
      const handle = Object.assign(handles.get(name) ?? createHandle(name), { moves, description });
      const selected = editable && name === frame.selected;
      set(handle.node, { "data-selected": selected, "data-moves": moves });
      set(handle.look, { innerHTML: panel.looks[look] });
      if (handle.serial <= frame.answered) place(handle, at); // or it is ahead of the frame
      // A screen reader says each new name of what has the focus, so the name waits for the move to end.
      if (!frame.held || !handle.node.ariaLabel) rename(handle);
      gone.delete(name);
    }
    for (const name of gone) {
      handles.get(name).node.remove();
      handles.delete(name);
    }
  }
  return { svg, show };
}
