// Starts a deck. It is no module, so a deck that is opened as a file still works, with stills.

const TEXT_SIZES = [32, 30, 28, 26, 24]; // pixels, of the slide's 720

// Fonts differ between computers, so a full slide takes the largest size at which it fits.
function fit() {
  for (const content of document.querySelectorAll(".sheet:not(.lab) .content")) {
    if (!content.clientHeight) continue; // reveal.js lays out only the nearby slides
    const boxes = [content, ...content.querySelectorAll(".prose")];
    for (const size of TEXT_SIZES) {
      content.style.fontSize = `${size}px`;
      const fits = (box) => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth;
      if (boxes.every(fits)) break;
    }
  }
}

Reveal.on("slidechanged", () => {
  document.activeElement.blur(); // or a lab on the slide before would keep the arrow keys
  fit();
});
Reveal.on("ready", fit);
Reveal.on("pdf-ready", fit);
document.fonts.addEventListener("loadingdone", fit);

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 4,
  center: false,
  controls: false,
  defaultTiming: 120, // turns on the speaker's pacing clock, which reads each slide's data-timing
  hash: true,
  pdfSeparateFragments: false,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  plugins: [RevealNotes],
}).then(async () => {
  // Each preview in the speaker's window would load a Python of its own.
  if (Reveal.isSpeakerNotes() || Reveal.isPrintView() || location.protocol === "file:") return;
  const { goLive } = await import("./labs.js");
  goLive(document.querySelectorAll("figure[data-program]"));
});
