// Fits a lab to a phone.

const UPRIGHT_PHONE = "screen and (max-width: 500px) and (min-height: 481px)";
const SHORT_SCREEN = "screen and (min-width: 501px) and (max-height: 480px)";
const PHONE_SCALE = 0.87; // of a panel on a small screen, whose smallest text is then 10 pixels

// On a small screen view.css gives the panels a room beside the controls and the readout. Enlarge
// gives them their own size again. In a frame, the screen's height may follow the lab's own.
function createFitter(root, stage, fit) {
  const screens = { upright: matchMedia(UPRIGHT_PHONE), short: matchMedia(SHORT_SCREEN) };
  const observer = new ResizeObserver(() => requestAnimationFrame(refit));
  let isEnlarged = false;
  let asked = "";

  function refit() {
    const screen = Object.keys(screens).find((name) => window === top && screens[name].matches) ?? "large";
    const isFitted = screen !== "large" && !isEnlarged;
    set(root, { "data-screen": screen, "data-fitted": isFitted });
    if (!stage.clientWidth) return;
    const height = parseFloat(getComputedStyle(stage).maxHeight) || stage.clientHeight;
    const room = isFitted ? [stage.clientWidth, height].map((side) => Math.round(side / PHONE_SCALE)) : [];
    if (room.join() !== asked) fit(room);
    asked = room.join();
  }
  observer.observe(stage);
  Object.values(screens).forEach((screen) => (screen.onchange = refit));
  return {
    addButton(parent) {
      const node = make(parent, "button", { type: "button", class: "margin-enlarge", textContent: "Enlarge" });
      set(node, { "aria-pressed": false });
      claim(node, BUTTON_KEYS);
      node.addEventListener("click", () => {
        isEnlarged = !isEnlarged;
        set(node, { "aria-pressed": isEnlarged });
        refit();
      });
    },
    stop() {
      observer.disconnect();
      Object.values(screens).forEach((screen) => (screen.onchange = null));
    },
  };
}
