// Turn a text into the words that search compares. A page and a query go through the same steps.

import { stemmer } from "../stemmer/index.js";

const SHORT_FORMS = {
  svm: "support vector machine",
  gd: "gradient descent",
  sgd: "stochastic gradient descent",
  ntk: "neural tangent kernel",
  psd: "positive semidefinite",
  qp: "quadratic program",
  loo: "leave one out",
  rbf: "gaussian",
  max: "maximum",
  min: "minimum",
};
// Each pair of spellings becomes one. It need not be a word.
const SPELLINGS = [
  [/(?<before>..[iy])s(?<after>e|es|ed|er|ers|ing|ation|ations|able)$/, "$<before>z$<after>"],
  [/(...)our/, "$1or"],
  [/tre(s?)$/, "ter$1"],
  [/ll(ed|ing)$/, "l$1"],
  [/^programme/, "program"],
  [/^grey/, "gray"],
  [/^hoelder/, "holder"],
  [/^matrices$/, "matrix"],
  [/^hypotheses$/, "hypothesis"],
  [/^(max|min)ima$/, "$1imum"],
  [/^radii$/, "radius"],
];
const SMALL_WORDS = new Set("a an and are does how in is of the to what".split(" "));

const stems = new Map(); // most words of the book come many times

function stem(word) {
  if (!stems.has(word)) stems.set(word, stemmer(SPELLINGS.reduce((spelt, [from, to]) => spelt.replace(from, to), word)));
  return stems.get(word);
}

// "Hölder’s" gives "holder", and "ℓ₂" and "L-2" give "l2".
function split(text) {
  return text
    .replace(/<sub>/g, "_")
    .replace(/<\/?su[bp]>/g, " ")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/['’]s\b/g, "")
    .replace(/\bi\.i\.d\b/g, "iid")
    .replace(/\b(?:l|ell)[-_ ]?(?:∞|inf(?:inity|ty)?\b)/g, "linf ")
    .replace(/\b(?:l|ell)[-_ ]?([12p])\b/g, "l$1")
    .replace(/\b(multi|semi|over|under|hyper|pseudo)-/g, "$1")
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word && !SMALL_WORDS.has(word));
}

function inFull(word) {
  const singular = word.replace(/s$/, "");
  return Object.hasOwn(SHORT_FORMS, singular) ? SHORT_FORMS[singular].split(" ") : word;
}

export const words = (text) => split(text).flatMap(inFull).map(stem);
export const wordsAsWritten = (text) => split(text).map(stem);
