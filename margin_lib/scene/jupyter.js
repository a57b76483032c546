// Joins the view to its widget. jupyter.py puts this after view.js and just_run.js.

const SILENT =
  "The kernel is not answering. Wait for any running cell to finish. If the kernel has stopped " +
  "or restarted, choose Run ▸ Run All Above Selected Cell, and then run this cell.";
const ASK_AGAIN_AFTER = 5000; // milliseconds. A message is lost if the connection drops.

function render({ model, el }) {
  let asked = 0;
  let timer;
  function send(events) {
    asked = events.at(-1).serial;
    clearTimeout(timer);
    timer = setTimeout(send, ASK_AGAIN_AFTER, events);
    post({ events });
  }
  function post(message) {
    try {
      model.send(message);
    } catch {
      // The kernel has gone. No answer will come, and the view will say so.
    }
  }
  const fit = (room) => post({ room });
  function show() {
    const frame = JSON.parse(model.get("frame"));
    if (frame.answered >= asked) clearTimeout(timer);
    view.show(frame);
  }
  el.classList.add("margin-host");
  const view = mount(el, { send, fit, silent: SILENT, metBefore: model.get("met_before") });
  model.on("change:frame", show);
  show();
  revealIfJustRun(el, "nearest");
  return () => {
    clearTimeout(timer);
    view.destroy();
  };
}

export default { render };
