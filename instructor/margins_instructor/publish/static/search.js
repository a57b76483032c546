// The search page. search.py writes what it looks in.

import MiniSearch from "../minisearch/es/index.js";
import { words, wordsAsWritten } from "./words.js";

const MOST_RESULTS = 30;
const EXTRACT = { before: 10, length: 36 }; // in words
const SLIPS = 0.2; // the share of a word's letters that may be wrong
const FIELDS = { term: 4, heading: 3, text: 1 }; // with their weights

const query = new URLSearchParams(location.search).get("q") ?? "";
const wanted = words(query);
const status = document.querySelector(".margin-search [role=status]");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// The only markup in a text is <sub> and <sup>, which may be nested.
function typeset(text) {
  const whole = element("span");
  let open = whole;
  for (const part of text.split(/(<\/?su[bp]>)/)) {
    if (/^<su[bp]>$/.test(part)) open = open.appendChild(element(part.slice(1, -1)));
    else if (/^<\/su[bp]>$/.test(part)) open = open.parentElement ?? whole;
    else open.append(part);
  }
  return whole;
}

// The definition of the ℓp norm is also that of its special cases.
const names = (term = "") => term.replace("ℓp", "ℓp ℓ1 ℓ2 ℓ∞");

// Most of the time would go to indexing words that cannot match.
function search(entries, mayMatch, options) {
  const index = new MiniSearch({ fields: Object.keys(FIELDS), tokenize: words, processTerm: (word) => mayMatch(word) && word });
  index.addAll(entries.map((entry, id) => ({ ...entry, id, term: names(entry.term) })));
  return index.search(query, { combineWith: "AND", boost: FIELDS, ...options });
}

function find(entries) {
  let found = search(entries, (word) => wanted.includes(word));
  // Perhaps a word is unfinished, or has a slip in it.
  if (!found.length) found = search(entries, () => true, { prefix: true, fuzzy: SLIPS });
  const results = found.map(({ id, terms }) => ({ ...entries[id], terms }));
  const ranks = new Map(results.map((result) => [result, rank(result)]));
  return results.sort((a, b) => ranks.get(a) - ranks.get(b));
}

// "Hard-SVM" is found by "support vector", but does not have that phrase.
function hasPhrase(text) {
  const phrase = (list) => ` ${list.join(" ")} `;
  const written = phrase(wordsAsWritten(text));
  return [wanted, wordsAsWritten(query)].some((list) => written.includes(phrase(list)));
}

// The term that was asked for, the terms that contain it, the texts with the phrase, then the rest.
function rank({ term, terms, heading = "", text }) {
  const own = words(names(term));
  if (!terms.every((word) => own.includes(word))) return hasPhrase(`${heading} ${text}`) ? 2 : 3;
  return own.length === terms.length ? 0 : 1;
}

function extract({ text, term, terms }) {
  const pieces = text.split(" ");
  const found = pieces.map((piece) => words(piece).filter((word) => terms.includes(word)));
  // The first place where the most of the words stand together.
  const wordsFrom = (k) => new Set(found.slice(k, k + 2 * terms.length).flat()).size;
  const together = found.map((own, k) => (own.length ? wordsFrom(k) : 0));
  const best = together.indexOf(Math.max(...together));
  const start = term ? 0 : Math.max(0, best - EXTRACT.before); // a definition is shown whole
  const end = term ? pieces.length : start + EXTRACT.length;
  const marked = (piece, k) => (found[start + k].length ? element("mark", typeset(piece)) : typeset(piece));
  const shown = pieces.slice(start, end).flatMap((piece, k) => [marked(piece, k), " "]);
  return element("p", start ? "… " : "", ...shown, end < pieces.length ? "…" : "");
}

function show(result) {
  const link = element("a", typeset(result.term ?? result.heading));
  link.href = result.address;
  return element("li", link, element("small", typeset(result.place)), extract(result));
}

function summary(count) {
  if (count > MOST_RESULTS) return `The first ${MOST_RESULTS} of ${count} results.`;
  if (count) return count === 1 ? "1 result." : `${count} results.`;
  return "Nothing was found. Try fewer words, or look in the glossary.";
}

for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
status.textContent = wanted.length ? "Searching…" : "Type a term, such as margin.";
if (wanted.length) {
  try {
    const response = await fetch("search.json", { cache: "no-cache" });
    const results = find(await response.json());
    document.querySelector(".margin-search ol").append(...results.slice(0, MOST_RESULTS).map(show));
    status.textContent = summary(results.length);
  } catch {
    status.textContent = "The search could not be loaded. Check your connection, and load this page again.";
  }
}
