// The queue of events between the view and its host.

// Numbers the events, and holds them while the host works. Of a drag, only the latest is kept.
// An event is `held` while a pointer or a key is down or Play is running, and a release follows it.
function createInput(send, onChange) {
  let unanswered = [];
  let serial = 0;
  let sent = 0;
  const holds = new Set();
  let lastWasHeld = false;

  function flush() {
    if (!unanswered.length || unanswered[0].serial <= sent) return;
    sent = serial;
    send([...unanswered]);
  }
  function report(event) {
    lastWasHeld = holds.size > 0;
    const numbered = { ...event, serial: ++serial, gesture: event.gesture ?? serial, held: lastWasHeld };
    const last = unanswered.at(-1);
    const absolute = "at" in event || "index" in event;
    if (absolute && last?.gesture === numbered.gesture && last.serial > sent) unanswered.pop();
    unanswered.push(numbered);
    flush();
    onChange();
    return numbered.serial;
  }
  return {
    busy: () => unanswered.length > 0,
    report,
    hold: (what) => holds.add(what),
    letGo(...what) {
      what.forEach((each) => holds.delete(each));
      if (lastWasHeld && !holds.size) report({ kind: "release" });
    },
    acknowledge(answered) {
      serial = Math.max(serial, answered);
      unanswered = unanswered.filter((event) => event.serial > answered);
      flush();
    },
    // The last message may have been lost. The next event takes all the others with it.
    forgetSent: () => (sent = 0),
  };
}

// Tells the input when a pointer or a key is down. Returns a function that stops this.
function watchHolds(root, input) {
  const ending = new AbortController();
  const inLab = (type, listener) => root.addEventListener(type, listener, { capture: true });
  // The pointer or the key may be released anywhere, even in another window.
  const anywhere = (type, listener) => addEventListener(type, listener, { capture: true, signal: ending.signal });

  inLab("pointerdown", ({ button }) => {
    if (button === 0) input.hold("pointer");
  });
  inLab("keydown", ({ key }) => {
    if (key !== "Shift") input.hold("key");
  });
  anywhere("pointerup", () => input.letGo("pointer"));
  anywhere("pointercancel", () => input.letGo("pointer"));
  anywhere("keyup", ({ key }) => {
    if (key !== "Shift") input.letGo("key");
  });
  anywhere("blur", ({ target }) => {
    if (target === window) input.letGo("pointer", "key");
  });
  return () => ending.abort();
}
