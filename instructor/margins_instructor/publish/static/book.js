// What the book's pages do besides Sphinx's own scripts.

import { goLive } from "./labs.js";
import "./drawers.js";
import "./progress.js";
import "./scrolling.js";
import "./typeset.js";

// The lab nearest to the screen starts first.
const distance = (figure) => Math.abs(figure.getBoundingClientRect().top);
const labs = [...document.querySelectorAll("figure[data-program]")];
goLive(labs.sort((a, b) => distance(a) - distance(b)));

// Furo's theme may be "auto". The labs and pictures need to be told which one that is.
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
function resolveTheme() {
  const chosen = document.body.dataset.theme;
  const dark = chosen === "dark" || (chosen !== "light" && prefersDark.matches);
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}
new MutationObserver(resolveTheme).observe(document.body, { attributeFilter: ["data-theme"] });
prefersDark.addEventListener("change", resolveTheme);
resolveTheme();

// Paper is light, and cannot be unfolded. Set-up code, hints and outcomes stay as they are.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details:not([open], .margin-code, .margin-hint, .margin-outcome)");
  folded.forEach((details) => (details.open = true));
  const theme = document.body.dataset.theme;
  document.body.dataset.theme = "light";
  document.documentElement.dataset.theme = "light";
  function restore() {
    folded.forEach((details) => (details.open = false));
    document.body.dataset.theme = theme;
  }
  addEventListener("afterprint", restore, { once: true });
});
