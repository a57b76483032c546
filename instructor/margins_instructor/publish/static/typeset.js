// Formulas that are not known when the site is built. KaTeX is loaded when the first is needed.
//
//   element.dispatchEvent(new Event("margin-typeset", { bubbles: true }));
//
// typesets each $...$ and $$...$$ in the element's text, here as in JupyterLab.

const OPTIONS = {
  delimiters: [
    { left: "$$", right: "$$", display: true },
    { left: "$", right: "$", display: false },
    { left: "\\[", right: "\\]", display: true },
    { left: "\\(", right: "\\)", display: false },
  ],
  throwOnError: false,
  strict: false,
  maxSize: 20,
};

async function loadKatex() {
  const packed = await fetch(new URL("../katex/scripts.bin", import.meta.url));
  const text = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(Object.assign(document.createElement("script"), { text }));
}

let loading = null;

document.addEventListener("margin-typeset", async (event) => {
  event.preventDefault();
  const element = event.target;
  if (!OPTIONS.delimiters.some(({ left }) => element.textContent.includes(left))) return;
  try {
    loading ??= loadKatex();
    await loading;
  } catch {
    loading = null; // the TeX stays as it is, and the next formula tries again
    return;
  }
  window.renderMathInElement(element, OPTIONS);
  for (const formula of element.querySelectorAll(".katex")) formula.translate = false;
});
