// What a screen reader is told.

const NEWS_LASTS = 10000; // then it goes, or someone who reads the page would meet it twice

// Tells a screen reader what a move has changed. The readout changes with every frame, so it is silent.
function createVoice(root) {
  const node = make(root, "div", { class: "margin-spoken", "aria-live": "polite" });
  let answered;
  let queried;
  let timer;

  return function speak(frame) {
    const isAnswer = answered !== undefined && frame.answered > answered;
    answered = frame.answered;
    if (!isAnswer || frame.held) return;
    // A handle or a slider that has the focus says its own value.
    const focused = document.activeElement;
    const ownSubject = focused?.type === "range" ? focused.ariaLabel : focused?.dataset.handle;
    const sentences = frame.news.filter(([subject]) => subject !== ownSubject).map(([, sentence]) => sentence);
    if (frame.query && frame.query.serial !== queried) sentences.push(frame.query.text);
    queried = frame.query?.serial;
    if (!sentences.length) return;
    node.replaceChildren();
    make(node, "div", { textContent: sentences.join("\n") });
    clearTimeout(timer);
    timer = setTimeout(() => node.replaceChildren(), NEWS_LASTS);
  };
}
