// Read typed numbers, and make the score that a key or a typed mark asks for.

export const CORRECT = "correct";

/** 3.5 or 3,5, from 0 to `most`. Anything else gives null. */
export function readPoints(text, most) {
  if (!/^(\d+([.,]\d*)?|[.,]\d+)$/.test(text.trim())) return null;
  const points = Number(text.trim().replace(",", "."));
  return points <= most ? points : null;
}

function rounded(points) {
  return Number(points.toFixed(6));
}

export function signed(points) {
  if (points === 0) return "0";
  return `${points < 0 ? "−" : "+"}${Math.abs(points)}`;
}

export function applied(score, rubric) {
  return rubric.filter((item) => score?.items.includes(item.id));
}

export function deduction(items) {
  return rounded(items.reduce((sum, item) => sum + item.deduction, 0));
}

/** What a typed mark adds to the mark that its items gave when it was typed. */
export function adjustmentOf(score) {
  if (score.typed === null) return 0;
  return rounded(score.typed - Math.max(0, score.out_of - score.deducted));
}

/** For showing a mark that the server has not yet had. Null if the score says nothing. */
export function pointsOf(score, rubric) {
  const items = applied(score, rubric);
  if (!score || (score.typed === null && !items.length)) return null;
  return rounded(Math.max(0, score.out_of - deduction(items)) + adjustmentOf(score));
}

/** The items alone decide the mark again. "Correct" excludes those that take points off. */
export function withItemToggled(score, rubric, toggled, outOf) {
  let items = applied(score, rubric);
  if (items.some((item) => item.id === toggled.id)) {
    items = items.filter((item) => item.id !== toggled.id);
  } else if (toggled.id === CORRECT) {
    items = [...items.filter((item) => !item.deduction), toggled];
  } else {
    items = [...items.filter((item) => item.id !== CORRECT || !toggled.deduction), toggled];
  }
  return scoreOf(items, null, outOf);
}

export function withTypedMark(score, rubric, typed, outOf) {
  const stillHolds = (item) => item.id !== CORRECT || typed === null || typed === outOf;
  return scoreOf(applied(score, rubric).filter(stillHolds), typed, outOf);
}

function scoreOf(items, typed, outOf) {
  if (typed === null && !items.length) return null;
  const deducted = typed === null ? 0 : Math.min(outOf, deduction(items));
  return { out_of: outOf, items: items.map((item) => item.id), typed, deducted };
}
