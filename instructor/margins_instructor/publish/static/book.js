// What the book's pages do besides Sphinx's own scripts.

import { goLive, wasMet } from "./labs.js";
import { ROOT, recall, remember } from "./memory.js";

// The lab nearest to the screen starts first.
const distance = (figure) => Math.abs(figure.getBoundingClientRect().top);
goLive([...document.querySelectorAll("figure[data-program]")].sort((a, b) => distance(a) - distance(b)));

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

function countGoals() {
  for (const counter of document.querySelectorAll("[data-goals]")) {
    const goals = counter.dataset.goals.split(" ");
    const met = goals.filter(wasMet).length;
    counter.textContent = met ? `✓ Goals met: ${met} of ${goals.length}` : "";
  }
}
addEventListener("pageshow", countGoals); // also after Back, which runs no script again
countGoals();

// A lesson notes the section at which it was left, and the front page offers to go on there.
const lesson = location.pathname.slice(ROOT.length).match(/^(?!00)\d\d_\w+/)?.[0];
function notePlace() {
  const isReached = (heading) => heading.getBoundingClientRect().top < innerHeight / 2;
  const heading = [...document.querySelectorAll("article h2")].findLast(isReached);
  const [section, title] = [heading?.parentNode.id, heading?.firstChild.textContent];
  remember("place", JSON.stringify({ lesson, section, title }));
}
if (lesson) {
  addEventListener("pagehide", notePlace);
  document.addEventListener("visibilitychange", notePlace); // a phone may close a hidden page unheard
}

function offerPlace() {
  const { lesson, section = "", title = "" } = JSON.parse(recall("place") ?? "{}");
  const card = [...document.querySelectorAll(".margin-cards a")].find((a) => a.pathname === `${ROOT}${lesson}.html`);
  if (!card) return;
  const offer = document.querySelector(".margin-resume");
  offer.querySelector("b").textContent = `Go on with ${card.querySelector("b").textContent}`;
  offer.querySelector("span").textContent = title;
  Object.assign(offer, { href: `${card.href}#${section}`, hidden: false });
}
addEventListener("pageshow", offerPlace);
offerPlace();

// Paper is light, and cannot be unfolded. Set-up code stays folded, and is left out.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details:not([open], .margin-code)");
  folded.forEach((details) => (details.open = true));
  const theme = document.body.dataset.theme;
  document.body.dataset.theme = document.documentElement.dataset.theme = "light";
  function restore() {
    folded.forEach((details) => (details.open = false));
    document.body.dataset.theme = theme;
  }
  addEventListener("afterprint", restore, { once: true });
});

// An extract in the search results would show each formula three times, and a lab's status.
if (typeof Search !== "undefined") {
  const toText = Search.htmlToText;
  const unwanted = /<math.*?<\/math>|<div class="margin-(bar|loading)">.*?<\/div>/gs;
  Search.htmlToText = (html, anchor) => toText(html.replace(unwanted, ""), anchor);
}
