// Joins the view to its widget. jupyter.py puts this after view.js, plain.js and just_run.js.

const SILENT =
  "The kernel is not answering. Wait for any running cell to finish. If the kernel has stopped " +
  "or restarted, run this cell again: what you typed is kept.";
const ASK_AGAIN_AFTER = 5000; // milliseconds. A message is lost if the connection drops.

// A link in a widget is not one of the notebook's own, so JupyterLab must be told of it.
async function openInJupyter(link, rendermime) {
  if (!rendermime?.linkHandler) return;
  const [file, section] = link.getAttribute("href").split("#");
  const path = decodeURI(await rendermime.resolver.resolveUrl(file));
  rendermime.linkHandler.handleLink(link, path, `#${section}`);
}

function render({ model, el }) {
  const start = JSON.parse(model.get("start"));
  const key = `jupyter:${start.mode}:${start.lessons}`;
  let waiting = null; // the view sends one event at a time

  function ask(event) {
    const id = String(Math.random()); // other views of this widget hear the answer too
    function send() {
      try {
        model.send({ id, event });
      } catch {
        // The kernel has gone. No answer will come, and the view will say so.
      }
    }
    return new Promise((resolve, reject) => {
      const timer = setInterval(() => {
        view.say(SILENT);
        send();
      }, ASK_AGAIN_AFTER);
      waiting = { id, timer, resolve, reject };
      send();
    });
  }

  function receive({ id, frame, error }) {
    if (id !== waiting?.id) return;
    const { timer, resolve, reject } = waiting;
    waiting = null;
    clearInterval(timer);
    if (error) reject(new Error(`Something went wrong in the kernel. ${error}`));
    else resolve(JSON.parse(frame));
  }

  let isEmpty = true;
  function onChange(draft) {
    saveDraft(key, draft);
    if (!isEmpty || !draft.frame.question) return;
    isEmpty = false;
    revealIfJustRun(el, "start");
  }

  el.classList.add("margin-practice-host");
  model.on("msg:custom", receive);
  const view = mount(el, {
    ask,
    withoutTypesetter: writePlainly,
    canChoose: start.mode === "review",
    adaptLink: (link) => openInJupyter(link, model.widget_manager?.rendermime),
    onChange,
  });
  view.open(start, loadDraft(key));
  return () => {
    clearInterval(waiting?.timer);
    model.off("msg:custom", receive);
  };
}

export default { render };
